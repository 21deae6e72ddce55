/*
 * Random programs over several queues. The model does each step at once on the host. Before a queue touches a buffer
 * that another used last, the program orders the two by just one of the means that should be enough.
 */
#define AREA "programs"
#include "common.h"

enum {
    QUEUES = 3,
    PINNED = 2,  /* The first buffers, which host calls may use. */
    LASTING = 4, /* Those that graphs may use. The others come and go through the pool. */
    BUFFERS = 7,
    GRAPHS = 3,
    GRAPH_STEPS = 6,
    ITEMS = 1500
};

typedef enum action {
    LAUNCH,
    COPY,
    COPY_COLUMN,
    FILL,
    REDUCE,
    CALL,
    ACTIONS
} action;

/* A command that can run or be recorded. It writes `to` from the item `first` on, and reads `from`, another buffer. */
typedef struct step {
    action action;
    int to, from;
    rq_index first, count;
    uint64_t operand;
} step;

typedef struct program {
    uint64_t seed;
    rq_queue *queues[QUEUES];
    rq_event *events[QUEUES];
    int64_t *buffers[BUFFERS];
    int last_user[BUFFERS];
    uint64_t model[BUFFERS][ITEMS];
    rq_graph *graphs[GRAPHS];
    step recorded[GRAPHS][GRAPH_STEPS];
} program;

static int pick(program *p, int choices)
{
    return (int)random_below(&p->seed, choices);
}

static step random_step(program *p, int buffers)
{
    step s = {.action = (action)pick(p, ACTIONS), .operand = next_random(&p->seed)};
    s.to = pick(p, s.action == CALL ? PINNED : buffers);
    s.from = (s.to + 1 + pick(p, buffers - 1)) % buffers;
    s.first = pick(p, ITEMS / 2);
    s.count = pick(p, ITEMS / 2 + 1);
    return s;
}

static void stir(void *data)
{
    uint64_t *x = data;
    for (int i = 1; i < ITEMS; i++) {
        x[i] += x[i - 1] + 1;
    }
}

static rq_status issue(const program *p, rq_queue *on, step s)
{
    int64_t *to = p->buffers[s.to] + s.first;
    const int64_t *from = p->buffers[s.from];
    const size_t count = (size_t)s.count;
    switch (s.action) {
    case LAUNCH:
        return affine_launch(on, rq_range1(s.count), s.operand | 1, s.operand, from, to);
    case COPY:
        return rq_copy_async(on, to, from, count * sizeof *to);
    case COPY_COLUMN:
        return rq_copy_2d_async(on, to, sizeof *to, from, 2 * sizeof *to, sizeof *to, count);
    case FILL:
        return rq_fill_async(on, to, (uint8_t)s.operand, count / 8 * sizeof *to);
    case REDUCE:
        return add_up_launch(on, rq_range1(2 * s.count), from, to);
    default:
        return rq_queue_call(on, stir, p->buffers[s.to]);
    }
}

static uint64_t sum_of(const uint64_t *x, rq_index count)
{
    uint64_t sum = 0;
    for (rq_index i = 0; i < count; i++) {
        sum += x[i];
    }
    return sum;
}

static void model(program *p, step s)
{
    uint64_t *to = p->model[s.to] + s.first;
    const uint64_t *from = p->model[s.from];
    if (s.action == FILL) {
        memset(to, (uint8_t)s.operand, (size_t)s.count / 8 * sizeof *to);
    } else if (s.action == REDUCE) {
        *to = sum_of(from, 2 * s.count);
    } else if (s.action == CALL) {
        stir(p->model[s.to]);
    } else {
        for (rq_index i = 0; i < s.count; i++) {
            to[i] = s.action == LAUNCH ? (s.operand | 1) * from[i] + s.operand : from[s.action == COPY ? i : 2 * i];
        }
    }
}

static void claim(program *p, int user, int buffer)
{
    const int last = p->last_user[buffer], means = pick(p, 12);
    p->last_user[buffer] = user;
    if (last == user) {
        return;
    }
    if (means == 0) {
        assert_ok(rq_queue_barrier(p->queues[last]));
        return;
    }
    rq_event *event = p->events[pick(p, QUEUES)];
    assert_ok(rq_event_record(event, p->queues[last]));
    assert_ok(means == 1 ? rq_event_wait(event) : rq_queue_wait(p->queues[user], event));
}

static void prepare(program *p, int user, step s)
{
    claim(p, user, s.to);
    claim(p, user, s.from);
    model(p, s);
}

static void record(program *p, int user, int graph)
{
    rq_graph_destroy(p->graphs[graph]);
    assert_ok(rq_graph_begin(p->queues[user]));
    for (int k = 0; k < GRAPH_STEPS; k++) {
        p->recorded[graph][k] = random_step(p, LASTING);
        assert_ok(issue(p, p->queues[user], p->recorded[graph][k]));
    }
    assert_ok(rq_graph_end(p->queues[user], &p->graphs[graph]));
}

static void replay(program *p, int user, int graph)
{
    for (int k = 0; k < GRAPH_STEPS; k++) {
        prepare(p, user, p->recorded[graph][k]);
    }
    assert_ok(rq_graph_launch(p->graphs[graph], p->queues[user]));
}

/* Nothing but the pool orders the new block's first use after the old one's last. */
static void renew(program *p, int user, int buffer)
{
    assert_ok(rq_free_async(p->queues[p->last_user[buffer]], p->buffers[buffer]));
    const rq_memory_kind kind = buffer < PINNED ? RQ_MEMORY_PINNED : RQ_MEMORY_DEVICE;
    p->buffers[buffer] = rq_alloc_async(p->queues[user], kind, sizeof p->model[buffer]);
    p->last_user[buffer] = user;
    expect(p->buffers[buffer], "%s", rq_last_error());

    const int first = pick(p, 1000000);
    assert_ok(ramp_launch(p->queues[user], rq_range1(ITEMS), first, p->buffers[buffer]));
    for (int i = 0; i < ITEMS; i++) {
        p->model[buffer][i] = (uint64_t)first + (uint64_t)i;
    }
}

static bool agrees(program *p, int user, int buffer, bool by_sum)
{
    int64_t got[ITEMS];
    claim(p, user, buffer);
    if (by_sum) {
        assert_ok(add_up_launch(p->queues[user], rq_range1(ITEMS), p->buffers[buffer], got));
        return (uint64_t)got[0] == sum_of(p->model[buffer], ITEMS);
    }
    assert_ok(rq_copy(p->queues[user], got, p->buffers[buffer], sizeof got));
    return memcmp(got, p->model[buffer], sizeof got) == 0;
}

/* Returns false if a check finds that the device has left the model. */
static bool advance(program *p)
{
    const int user = pick(p, QUEUES), choice = pick(p, 100);
    if (choice < 65) {
        const step s = random_step(p, BUFFERS);
        prepare(p, user, s);
        assert_ok(issue(p, p->queues[user], s));
    } else if (choice < 73) {
        replay(p, user, pick(p, GRAPHS));
    } else if (choice < 84) {
        renew(p, user, LASTING + pick(p, BUFFERS - LASTING));
    } else if (choice < 92) {
        assert_ok(spin_launch(p->queues[user], rq_range1(1), pick(p, 5000), NULL));
    } else if (choice == 92) {
        record(p, user, pick(p, GRAPHS));
    } else if (choice == 93) {
        assert_ok(pick(p, 2) ? rq_pool_trim(runner) : rq_pool_set_limit(runner, (size_t)pick(p, 4) * 16384));
    } else {
        return agrees(p, user, pick(p, BUFFERS), choice % 2);
    }
    return true;
}

static void run_program(int seed)
{
    program *p = host_array(program, 1);
    p->seed = (uint64_t)seed;
    for (int k = 0; k < QUEUES; k++) {
        assert_ok(rq_queue_create(runner, pick(p, 3) - 1, &p->queues[k]));
        p->events[k] = new_event();
    }
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        renew(p, pick(p, QUEUES), buffer);
    }
    for (int graph = 0; graph < GRAPHS; graph++) {
        record(p, pick(p, QUEUES), graph);
    }
    for (int k = 0; k < 400; k++) {
        expect(advance(p), "program %d has left the model by step %d", seed, k);
    }
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        expect(agrees(p, 0, buffer, false), "program %d ends with buffer %d unlike the model's", seed, buffer);
        assert_ok(rq_free_async(p->queues[0], p->buffers[buffer]));
    }
    for (int graph = 0; graph < GRAPHS; graph++) {
        rq_graph_destroy(p->graphs[graph]);
    }
    for (int k = 0; k < QUEUES; k++) {
        rq_queue_destroy(p->queues[k]);
    }
}

TEST(random_programs_agree_with_a_serial_model)
{
    for (int seed = 100; seed < (quick ? 104 : 125); seed++) {
        run_program(seed);
    }
    assert_int_equal(memory_usage().allocated, 0);
}

TEST(random_programs_on_eight_threads_share_a_runner)
{
    run_on_threads(8, run_program);
    assert_int_equal(memory_usage().allocated, 0);
}
