/*
 * Fuzzes the front end, and runq-cc's writers that follow it. The input is a kernel file after preprocessing, or a
 * module's source if it starts as those do.
 */
#include "build.h"
#include "fuzz.h"
#include "json_check.h"
#include "opencl/opencl.h"
#include "signatures.h"
#include "watch/watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char opening[] =
    "# 1 \"<built-in>\"\n#define __STDC_VERSION__ 201112L\n# 1 \"<stdin>\"\n# 1 \"k.rq.c\" 1\n";

/* A run makes thousands of allocations, and frees them all in one place. */
const char *__asan_default_options(void)
{
    return "malloc_context_size=0:quarantine_size_mb=8:allocator_release_to_os_interval_ms=-1";
}

/* The files that an input names do not exist, so every folder is taken for the same one. */
char *__wrap_realpath(const char *path, char *resolved)
{
    (void)path;
    return resolved ? memcpy(resolved, "/folder", sizeof "/folder") : strdup("/folder");
}

/* No compiler has run. */
long predefined_number(build *state, const char *name)
{
    (void)state, (void)name;
    return 0;
}

/* The build puts these two in the place of pthread's. A thread is slow to start, and short inputs need no deep stack.
 */
int run_without_thread(pthread_t *thread, const pthread_attr_t *wishes, void *(*work)(void *), void *data)
{
    (void)wishes;
    *thread = pthread_self();
    work(data);
    return 0;
}

int join_no_thread(pthread_t thread, void **result)
{
    (void)thread, (void)result;
    return 0;
}

static void check_name(const unit *source, const symbol *named)
{
    const char *name = named->name->text;
    REQUIRE(named->place >= source->tokens.items && named->place < source->tokens.items + source->tokens.count);
    REQUIRE(name[0] && strlen(name) <= MAX_NAME_BYTES && !strpbrk(name, " \t\n\"'(){}[],;#/*"));
}

static void check_kernels(const unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *read = &source->kernels.items[k];
        check_name(source, read->function);
        REQUIRE(read->rank >= 0 && read->rank <= RQ_MAX_RANK);
        for (size_t a = 0; a < read->arguments.count; a++) {
            const argument *next = &read->arguments.items[a];
            check_name(source, next->parameter);
            REQUIRE(next->kind != RQ_PARAMETER_LOCAL || read->rank == 0);
            REQUIRE((next->reads != EXTENT_OWN && next->writes != EXTENT_OWN) || read->rank == 1);
            REQUIRE(!next->has_atomics || (next->reads && next->writes));
        }
    }
}

/* The opencl and check plugins read it so, and each then rewrites it. The input's size picks one of them. */
static void check_reads_back(const unit *source, const char *printed)
{
    unit again = {.run = source->run, .text = printed, .size = strlen(printed), .is_for_opencl = source->size % 2};
    again.lacks_double = source->size % 4 == 3;
    if (!read_unit(&again)) {
        fuzz_fail(format(source->run, "a module's source reads back: %s", source->run->message), __FILE__, __LINE__);
    }
    REQUIRE(same(describe_signatures(source), describe_signatures(&again)));
    if (again.is_for_opencl) {
        rewrite_for_opencl(&again);
    } else {
        watch_unit(&again);
    }
    REQUIRE(print_unit(&again, again.is_for_opencl ? FOR_OPENCL : FOR_HOST)[0]);
}

static void write_launchers(build *state)
{
    context *run = state->run;
    state->options = (options){.input = "k.rq.c", .name = "k", .prefix = "", .header = "/k.rq.h"};
    state->symbol = "rq_module_k";
    lay_out_kernels(state);
    REQUIRE(json_is_valid(describe_for_bindings(state)));
    const char *header = launcher_header(state).bytes;
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        REQUIRE(strstr(header, format(run, " %s_launch(", state->kernels[k].name)));
    }
    text fortran = fortran_types_module(state);
    put(&fortran, "%s", fortran_module(state).bytes);
    REQUIRE(strspn(fortran.bytes, NAME_CHARACTERS " \n!\"&()*,-.:=>") == fortran.size);
}

static void compile_input(void *data)
{
    build *state = data;
    unit *source = &state->source;
    text whole = new_text(state->run);
    if (source->size < 3 || (memcmp(source->text, "#if", 3) != 0 && memcmp(source->text, "\n#l", 3) != 0)) {
        source->stub_folder = "stubs/";
        put(&whole, "%s", opening);
    }
    put_bytes(&whole, source->text, source->size);
    source->text = duplicate(state->run, whole.bytes, whole.size + 1); /* With no room to spare. */
    source->size = whole.size;
    if (!read_unit(source)) {
        fail_again(state->run);
    }
    if (source->kernels.count == 0) {
        return;
    }

    check_kernels(source);
    print_unit(source, FOR_HOST);
    check_reads_back(source, print_unit(source, FOR_DEVICE));
    if (source->stub_folder) {
        write_launchers(state);
        add_vector_rounds(state, false);
        print_unit(source, FOR_HOST);
    }
}

/* A file's name may hold anything, so some ": error: " must come after a line's number, and before a reason. */
static bool has_place_and_reason(const char *message)
{
    static const char mark[] = ": error: ";
    for (const char *at = message; (at = strstr(at, mark)); at++) {
        if (at > message && at[-1] >= '0' && at[-1] <= '9' && !strchr("\n", at[strlen(mark)])) {
            return true;
        }
    }
    return starts_with(message, TOOL_NAME ": error: C cannot include '"); /* There the file is the place. */
}

size_t LLVMFuzzerMutate(uint8_t *input, size_t size, size_t room);

/* Where the next piece of the input starts, at or after `at`: that is after one of the `marks`. */
static size_t piece_start(const uint8_t *input, size_t size, size_t at, const char *marks)
{
    while (at < size && at > 0 && !strchr(marks, input[at - 1])) {
        at++;
    }
    return at < size ? at : size;
}

/* Few changes of single bytes leave C that parses. So half the time, words or statements take the place of others. */
size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t size, size_t room, unsigned seed)
{
    if (size == 0 || rand_r(&seed) % 2) {
        return LLVMFuzzerMutate(input, size, room);
    }
    static const char *const kinds[] = {" \n", " \n()[]*", ",(", ";{}"};
    const char *marks = kinds[rand_r(&seed) % 4];
    const size_t from = piece_start(input, size, rand_r(&seed) % size, marks);
    const size_t to = piece_start(input, size, rand_r(&seed) % size, marks);
    const size_t added = piece_start(input, size, from + rand_r(&seed) % 4, marks) - from;
    const size_t removed = piece_start(input, size, to + rand_r(&seed) % 2, marks) - to;
    if (size + added - removed > room) {
        return size;
    }
    uint8_t *piece = exact_copy(input + from, added);
    memmove(input + to + added, input + to + removed, size - to - removed);
    memcpy(input + to, piece, added);
    free(piece);
    return size + added - removed;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    context run = {0};
    build state = {.run = &run, .source = {.run = &run, .text = (const char *)input, .size = size}};
    REQUIRE(attempt(&run, compile_input, &state) || has_place_and_reason(run.message));
    context_release(&run);
    return 0;
}
