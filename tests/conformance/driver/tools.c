/* Random numbers, threads, captured output and the size of the process. */
#include "conformance.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

rq_index random_below(uint64_t *state, rq_index limit)
{
    return (rq_index)(next_random(state) % (uint64_t)limit);
}

typedef struct test_thread {
    pthread_t handle;
    pthread_barrier_t *start;
    void (*work)(int thread);
    int number;
} test_thread;

static void *run_thread(void *data)
{
    const test_thread *thread = data;
    pthread_barrier_wait(thread->start);
    thread->work(thread->number);
    return NULL;
}

void run_on_threads(int count, void (*work)(int thread))
{
    test_thread *threads = host_array(test_thread, count);
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, (unsigned)count), 0);
    for (int k = 0; k < count; k++) {
        threads[k] = (test_thread){.start = &start, .work = work, .number = k};
        assert_int_equal(pthread_create(&threads[k].handle, NULL, run_thread, &threads[k]), 0);
    }
    for (int k = 0; k < count; k++) {
        assert_int_equal(pthread_join(threads[k].handle, NULL), 0);
    }
    pthread_barrier_destroy(&start);
}

static struct {
    int descriptor, original, file;
} capture;

void begin_capture(int descriptor)
{
    fflush(NULL);
    capture.descriptor = descriptor;
    capture.original = dup(descriptor);
    capture.file = memfd_create("capture", 0);
    expect(capture.original >= 0 && capture.file >= 0 && dup2(capture.file, descriptor) >= 0, "cannot capture output");
}

const char *end_capture(void)
{
    fflush(NULL);
    expect(dup2(capture.original, capture.descriptor) >= 0, "cannot restore output");
    const off_t size = lseek(capture.file, 0, SEEK_END);
    char *captured = host_array(char, size + 1);
    expect(pread(capture.file, captured, (size_t)size, 0) == size, "cannot read the captured output");
    close(capture.original);
    close(capture.file);
    return captured;
}

bool under_sanitizer(void)
{
    return dlsym(RTLD_DEFAULT, "__asan_init") || dlsym(RTLD_DEFAULT, "__tsan_init");
}

size_t process_size(bool resident)
{
    size_t all = 0, in_ram = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    expect(file && fscanf(file, "%zu %zu", &all, &in_ram) == 2, "cannot read /proc/self/statm");
    fclose(file);
    return (resident ? in_ram : all) * (size_t)sysconf(_SC_PAGESIZE);
}
