/* The rows of particle codes: docking, forces over neighbour lists, and deposits on a mesh. */
#include "applications.h"
#include "baselines/formulas.h"
#include "data.h"
#include "docking.rq.h"
#include "particles.rq.h"

/* ---- Docking ---- */

/* Each probe meets 1,000 atoms, with a sqrtf and two branches. Both sides have fast math. */

static rq_status step_docking(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return dock_launch(queue, rq_range1(on->size), on->x, on->width, on->y, on->out);
}

static bench_atom random_atom(uint64_t seed, rq_index i)
{
    return (bench_atom){(float)bench_value(seed, 4 * i), (float)bench_value(seed, 4 * i + 1),
                        (float)bench_value(seed, 4 * i + 2), (float)bench_value(seed, 4 * i + 3)};
}

static double predict_docking(const void *context, rq_index i)
{
    const bench_operands *on = context;
    const bench_atom probe = random_atom(BENCH_SEED_X, i);
    double energy = 0;
    for (rq_index k = 0; k < on->width; k++) {
        const bench_atom atom = random_atom(BENCH_SEED_Y, k);
        energy += bench_docking_energy(probe.x, probe.y, probe.z, probe.charge, &atom);
    }
    return energy;
}

void bench_docking(bench_trial *trial)
{
    const rq_index atoms = trial->quick ? 50 : 1000;
    bench_work work = {.step = step_docking, .baseline = "docking"};
    work.operands.size = trial->size;
    work.operands.width = (int32_t)atoms;
    work.operands.x = bench_input_f32(trial, BENCH_SEED_X, 4 * trial->size);
    work.operands.y = bench_input_f32(trial, BENCH_SEED_Y, 4 * atoms);
    bench_answer answer = {.count = trial->size, .is_f32 = true, .samples = 1 << 11, .tolerance = 2e-5};
    answer.item = predict_docking;
    answer.context = &work.operands;
    bench_compare_with_answer(trial, &work, answer);
}

/* ---- Lennard-Jones ---- */

/*
 * Forces from lists of up to 80 neighbours, and the energy to the host. On a GPU the sum in a fixed order brings the
 * kernel to 48 registers, against the baseline's 40. On the host the baseline reassociates the inner sum and loads a
 * list as one vector, where runq's lanes are atoms, which load in turn.
 */

/* Atoms lie about the sites of a cubic lattice. In units of sigma: */
#define SPACING 1.1
#define JITTER 0.2      /* The edge of the cube that an atom may be in. */
#define LIST_RADIUS 2.8 /* The cutoff and a skin. */

/* So these hold for the atoms in a list. */
enum {
    REACH = 2, /* In sites, along each axis. */
    MOST_NEIGHBOURS = 80
};

/* The problem and its answer, on the host. */
typedef struct crystal {
    rq_index edge, item_stride, list_stride;
    bench_vector *atoms, *forces;
    int32_t *counts, *neighbours;
    double energy;
} crystal;

static double coordinate(rq_index site, rq_index draw)
{
    return SPACING * (double)site + JITTER * bench_value(BENCH_SEED_X, draw);
}

/* Lists atom j for atom i if it is near enough, and adds its part of the answer. */
static void meet(crystal *solid, rq_index i, rq_index j)
{
    const bench_vector *atom = &solid->atoms[i], *other = &solid->atoms[j];
    const double dx = atom->x - other->x, dy = atom->y - other->y, dz = atom->z - other->z;
    const double squared = dx * dx + dy * dy + dz * dz, sixth = squared * squared * squared;
    if (j == i || squared >= LIST_RADIUS * LIST_RADIUS) {
        return;
    }
    solid->neighbours[i * solid->item_stride + solid->counts[i]++ * solid->list_stride] = (int32_t)j;
    if (squared < BENCH_CUTOFF * BENCH_CUTOFF) {
        const double force = 24 * (2 - sixth) / (sixth * sixth * squared);
        solid->forces[i].x += force * dx;
        solid->forces[i].y += force * dy;
        solid->forces[i].z += force * dz;
        solid->energy += 2 * (1 - sixth) / (sixth * sixth);
    }
}

static rq_index lowest_near(rq_index site)
{
    return site > REACH ? site - REACH : 0;
}

static void meet_neighbours(crystal *solid, rq_index i)
{
    const rq_index edge = solid->edge, x = i % edge, y = i / edge % edge, z = i / edge / edge;
    for (rq_index plane = lowest_near(z); plane <= z + REACH && plane < edge; plane++) {
        for (rq_index row = lowest_near(y); row <= y + REACH && row < edge; row++) {
            for (rq_index column = lowest_near(x); column <= x + REACH && column < edge; column++) {
                meet(solid, i, (plane * edge + row) * edge + column);
            }
        }
    }
}

/* The lists are interleaved for a GPU, whose threads read theirs side by side, and lie one after another for a CPU. */
static crystal make_crystal(rq_index edge, bench_place place)
{
    const rq_index count = edge * edge * edge;
    crystal solid = {.edge = edge};
    solid.item_stride = place == BENCH_GPU ? 1 : MOST_NEIGHBOURS;
    solid.list_stride = place == BENCH_GPU ? count : 1;
    solid.atoms = bench_alloc_on_host((size_t)count * sizeof *solid.atoms);
    solid.forces = bench_alloc_on_host((size_t)count * sizeof *solid.forces);
    solid.counts = bench_alloc_on_host((size_t)count * sizeof *solid.counts);
    solid.neighbours = bench_alloc_on_host((size_t)count * MOST_NEIGHBOURS * sizeof *solid.neighbours);
    for (rq_index i = 0; i < count; i++) {
        solid.atoms[i] = (bench_vector){coordinate(i % edge, 3 * i), coordinate(i / edge % edge, 3 * i + 1),
                                        coordinate(i / edge / edge, 3 * i + 2)};
    }
    for (rq_index i = 0; i < count; i++) {
        meet_neighbours(&solid, i);
    }
    return solid;
}

static rq_status step_forces(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    return find_forces_launch(queue, rq_range1(on->size), on->x, on->extents, on->indices, on->item_stride,
                              on->list_stride, on->out, &on->result);
}

void bench_forces(bench_trial *trial)
{
    const crystal solid = make_crystal(trial->size, trial->row->place);
    const rq_index count = solid.edge * solid.edge * solid.edge;
    bench_work work = {.step = step_forces, .baseline = "lennard-jones"};
    work.operands.size = count;
    work.operands.x = bench_upload(trial, solid.atoms, (size_t)count * sizeof *solid.atoms);
    work.operands.extents = bench_upload(trial, solid.counts, (size_t)count * sizeof *solid.counts);
    work.operands.indices = bench_upload(trial, solid.neighbours, (size_t)count * MOST_NEIGHBOURS * sizeof(int32_t));
    work.operands.item_stride = solid.item_stride;
    work.operands.list_stride = solid.list_stride;
    bench_answer answer = {.count = 3 * count, .tolerance = 1e-9, .item = bench_item_of, .context = solid.forces};
    answer.result = &solid.energy;
    bench_compare_with_answer(trial, &work, answer);
}

/* ---- Deposits ---- */

/*
 * A step clears 64 x 64 cells, and adds each particle to one. On a GPU an addition in shared memory is a loop that no
 * load passes, so the baseline is unrolled by hand to load first, as runq does for an array sum.
 */

/* Its multiples are exact, so the order of the additions does not show. */
#define CHARGE 0.75

/* The block kernel's launch. */
enum {
    THREADS = 512,
    BLOCKS_PER_MULTIPROCESSOR = 4
};

static rq_status step_deposit(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    bench_require(rq_fill_async(queue, on->out, 0, work->out_bytes));
    return deposit_launch(queue, rq_range1(on->size), on->scalar, on->x, on->y, on->out, BENCH_CELLS);
}

static rq_status step_deposit_locally(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const rq_index *share = work->state;
    const rq_launch_args blocks = rq_blocks((int32_t)((on->size - 1) / *share + 1), THREADS);
    bench_require(rq_fill_async(queue, on->out, 0, work->out_bytes));
    return deposit_locally_launch(queue, blocks, on->size, *share, on->scalar, on->x, on->y, on->out);
}

static void compare_deposit(const bench_trial *trial, bench_work *work)
{
    double *mesh = bench_alloc_on_host(BENCH_CELLS * sizeof *mesh);
    for (rq_index p = 0; p < trial->size && p < BENCH_PERIOD; p++) {
        const rq_index repeats = (trial->size - 1 - p) / BENCH_PERIOD + 1;
        mesh[bench_cell(bench_value(BENCH_SEED_X, p), bench_value(BENCH_SEED_Y, p))] += (double)repeats * CHARGE;
    }
    work->baseline = "deposit";
    work->operands.size = trial->size;
    work->operands.scalar = CHARGE;
    work->operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work->operands.y = bench_input(trial, BENCH_SEED_Y, trial->size);
    work->bytes_moved = 2.0 * (double)trial->size * sizeof(double);
    bench_compare_with_answer(trial, work,
                              (bench_answer){.count = BENCH_CELLS, .item = bench_item_of, .context = mesh});
}

void bench_deposit(bench_trial *trial)
{
    compare_deposit(trial, &(bench_work){.step = step_deposit});
}

void bench_deposit_locally(bench_trial *trial)
{
    const rq_index blocks = (rq_index)BLOCKS_PER_MULTIPROCESSOR * rq_runner_device(trial->runner)->multiprocessors;
    rq_index share = ((trial->size - 1) / (blocks * THREADS) + 1) * THREADS;
    compare_deposit(trial, &(bench_work){.step = step_deposit_locally, .state = &share});
}
