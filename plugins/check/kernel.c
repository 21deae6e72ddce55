#include "kernel.h"

#include "arguments.h"
#include "cooperative.h"
#include "fault.h"
#include "finding.h"

#include <runq/host_stop.h>

#include <errno.h>

/* How far apart in a chunk's lanes two iterations run that are neighbours in the range. */
#define LANE_SCRAMBLE 11

/* Past this many iterations only the chunks are scrambled, which leaves their loops vectorised. */
#define MOST_SCRAMBLED_ITERATIONS ((rq_index)1 << 26)

/* The most pieces that a loop with no reducers or hooks is cut into. */
#define MOST_PIECES 4096

/* The number whose product with `factor` is 1 modulo `count`, by Euclid's algorithm, or 0 if there is none. */
static rq_index modular_inverse(rq_index factor, rq_index count)
{
    rq_index a = count, b = factor, a_times = 0, b_times = 1;
    while (b) {
        const rq_index remainder = a % b, remainder_times = a_times - a / b * b_times;
        a = b;
        a_times = b_times;
        b = remainder;
        b_times = remainder_times;
    }
    return a == 1 ? (a_times + count) % count : 0;
}

/* Neighbours run the golden section of the count apart, so either of the two is often first. */
scrambled_order kernel_scramble(rq_index count)
{
    scrambled_order order = {count, 0};
    for (rq_index distance = count * 618 / 1000; count > 1 && order.stride == 0; distance++) {
        order.stride = modular_inverse(distance, count);
    }
    return order;
}

rq_index kernel_scrambled(scrambled_order order, rq_index step)
{
    return order.count - 1 - step * order.stride % order.count;
}

static void poison_shared_memory(const kernel_worker *worker)
{
    if (worker->shared_memory.bytes) {
        memset(worker->shared_memory.start, FENCE_POISON, worker->shared_memory.bytes);
    }
}

/* The host backend's chunks, each with its workers' iterations in their usual order, give that backend's bits. */
static void run_chunks(kernel_worker *worker)
{
    const rq_launch *launch = worker->launch;
    const scrambled_order order = kernel_scramble(launch->grid.blocks);
    for (rq_index step = 0; step < order.count; step++) {
        const int32_t chunk = (int32_t)kernel_scrambled(order, step);
        poison_shared_memory(worker);
        rq_host_run_chunks(&launch->kernel->code, launch, &worker->chunk, chunk, chunk + 1);
    }
}

/* With no reducers or hooks nothing can tell the workers apart, so blocks, and a short loop's iterations, go singly. */
static void run_pieces(kernel_worker *worker)
{
    const rq_launch *launch = worker->launch;
    const rq_index size = launch->info->rank == 0 ? 1 : (launch->count - 1) / MOST_PIECES + 1;
    const scrambled_order order = kernel_scramble(launch->count > 0 ? (launch->count - 1) / size + 1 : 0);
    for (rq_index step = 0; step < order.count; step++) {
        const rq_index first = kernel_scrambled(order, step) * size;
        worker->chunk.first = first;
        worker->chunk.last = launch->count - first < size ? launch->count : first + size;
        poison_shared_memory(worker);
        launch->kernel->code.run(&worker->chunk);
    }
}

static void deliver_results(kernel_worker *worker)
{
    watch_start_round(worker->own.whole);
    actor_pass_barrier(&worker->own.self);
    rq_host_deliver_results(&worker->launch->kernel->code, worker->launch);
}

static void run_whole_launch(kernel_worker *worker)
{
    const rq_kernel_info *info = worker->launch->info;
    if (info->value_size == 0 && !(info->flags & RQ_KERNEL_HAS_HOOKS)) {
        run_pieces(worker);
    } else {
        run_chunks(worker);
        deliver_results(worker);
    }
}

static void report_shared_memory(const kernel_worker *worker, const char *verb, const void *address)
{
    finding_fail_device("kernel '%s' %s %s", worker->launch->info->name, verb,
                        memory_describe_shared(&worker->shared_memory, address).text);
}

static void report_fault(const kernel_worker *worker, const fault *happened)
{
    if (worker->shared_memory.pages && fence_compare(&worker->shared_memory, happened->address) == 0) {
        report_shared_memory(worker, happened->verb, happened->address);
    } else {
        finding_fail_device("kernel '%s' %s%s", worker->launch->info->name, fault_describe(happened).text,
                            arguments_name(worker->launch, happened->address).text);
    }
}

/* What kernel_work passes through fault_try. */
typedef struct job {
    void (*work)(kernel_worker *worker);
    kernel_worker *worker;
} job;

static void run_job(void *data)
{
    const job *task = data;
    task->work(task->worker);
}

typedef struct worker_guard {
    rq_host_guard base;
    const char *message;
} worker_guard;

static void stop_worker(rq_host_guard *guard, const char *message)
{
    ((worker_guard *)guard)->message = message;
    fault_abandon();
}

const char *kernel_work(watch *watched, rq_host_traps traps, rq_host_barrier *barrier,
                        void (*work)(kernel_worker *worker))
{
    const rq_launch *launch = watched->launch;
    kernel_worker worker = {.launch = launch, .chunk = rq_host_chunk_of(launch)};
    const bool has_shared_memory = launch->shared_memory_size > 0;
    if (has_shared_memory &&
        !fence_create((size_t)launch->shared_memory_size, RQ_MAX_ALIGNMENT, 0, &worker.shared_memory)) {
        finding_fail_device("kernel '%s': cannot map its shared memory: %s", launch->info->name, strerror(errno));
        return NULL;
    }
    worker.chunk.shared_memory = worker.shared_memory.start;
    worker.chunk.barrier = barrier;
    worker.chunk.scramble = launch->count <= MOST_SCRAMBLED_ITERATIONS ? LANE_SCRAMBLE : 0;

    fault happened;
    worker_guard guard = {{stop_worker, rq_host_stack_floor(&launch->kernel->info)}, NULL};
    rq_host_set_guard(&launch->kernel->code, launch->info, &guard.base);
    const rq_host_float_mode mode = rq_host_enter_float_mode();
    rq_host_set_traps(traps);
    if (watch_enter(&worker.own, watched, &worker.chunk, &worker.shared_memory) &&
        !fault_try(run_job, &(job){work, &worker}, &happened) && happened.signal) {
        report_fault(&worker, &happened);
    }
    watch_leave(&worker.own);
    rq_host_set_traps(0);
    rq_host_leave_float_mode(mode);
    rq_host_set_guard(&launch->kernel->code, launch->info, NULL);

    if (has_shared_memory) {
        const void *damage = fence_find_damage(&worker.shared_memory);
        if (damage) {
            report_shared_memory(&worker, "wrote", damage);
        }
        fence_destroy(&worker.shared_memory);
    }
    return guard.message;
}

/* What run_with_partials passes through rq_host_call_with_stack. */
typedef struct lone_work {
    watch *watched;
    rq_host_traps traps;
    void (*work)(kernel_worker *worker);
    const char *stop;
} lone_work;

/* A new thread inherits its creator's right to device memory. */
static void *work_alone(void *data)
{
    lone_work *task = data;
    task->stop = kernel_work(task->watched, task->traps, NULL, task->work);
    return NULL;
}

static const char *run_with_partials(watch *watched, rq_host_traps traps)
{
    const rq_launch *launch = watched->launch;
    lone_work task = {watched, traps, run_whole_launch, NULL};
    if (launch->cooperative && launch->count > 0) {
        const char *stop = cooperative_run(watched, traps);
        if (stop || finding_device_status(NULL) != RQ_OK) {
            return stop;
        }
        task.work = deliver_results;
    }
    rq_error error;
    if (rq_host_call_with_stack(launch->info, launch->kernel->stack_need, work_alone, &task, &error) != RQ_OK) {
        finding_fail_device("%s", error.message);
    }
    return task.stop;
}

const char *kernel_run(const rq_launch *launch, rq_host_traps traps)
{
    if (!arguments_are_whole(launch, false)) {
        return NULL;
    }
    /* Partials of its own spare an earlier launch from running just because the queue's buffer has to grow. */
    rq_launch own = *launch;
    const size_t bytes = (size_t)launch->grid.blocks * launch->info->value_size;
    own.grid_memory.partials = NULL;
    if (bytes && posix_memalign(&own.grid_memory.partials, RQ_MAX_ALIGNMENT, bytes) != 0) {
        finding_fail_device("kernel '%s': no memory for %zu bytes of partial results", launch->info->name, bytes);
        return NULL;
    }
    watch watched;
    const char *stop = watch_begin(&watched, &own, launch->kernel->watched) ? run_with_partials(&watched, traps) : NULL;
    watch_end(&watched);
    free(own.grid_memory.partials);
    if (finding_device_status(NULL) == RQ_OK) {
        arguments_are_whole(launch, true);
    }
    return stop;
}
