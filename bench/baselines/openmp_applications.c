/* Applications' kernels in OpenMP, each as one would write it for a CPU. */
#include "formulas.h"
#include "openmp.h"

#include <stdbool.h>
#include <string.h>

/* The iterations that a thread takes at a time, on a dynamic schedule. */
#define CHUNK 128

/* ---- Particles. Each atom's list of neighbours is in one piece. ---- */

const char *openmp_lennard_jones(bench_operands *on)
{
    const bench_vector *atoms = on->x;
    bench_vector *forces = on->out;
    double energy = 0;
#pragma omp parallel for schedule(dynamic, CHUNK) reduction(+ : energy) TEAM(on)
    for (int64_t i = 0; i < on->size; i++) {
        bench_vector force = {0, 0, 0};
        energy += bench_add_forces(atoms[i], atoms, &on->indices[i * on->item_stride], on->extents[i], 1, &force);
        forces[i] = force;
    }
    on->result = energy;
    return NULL;
}

static double find_force_in_lanes(const bench_operands *on, int64_t i)
{
    const double *coordinates = on->x;
    const bench_vector atom = ((const bench_vector *)on->x)[i];
    const int32_t *list = &on->indices[i * on->item_stride], count = on->extents[i];
    double x = 0, y = 0, z = 0, energy = 0;
#pragma omp simd reduction(+ : x, y, z, energy)
    for (int32_t k = 0; k < count; k++) {
        const int32_t at = 3 * list[k];
        const double dx = atom.x - coordinates[at], dy = atom.y - coordinates[at + 1],
                     dz = atom.z - coordinates[at + 2];
        const double squared_distance = dx * dx + dy * dy + dz * dz;
        const bench_pair pair = bench_lennard_jones(squared_distance);
        const bool is_near = squared_distance < BENCH_CUTOFF * BENCH_CUTOFF;
        const double force = is_near ? pair.force : 0;
        x += force * dx;
        y += force * dy;
        z += force * dz;
        energy += is_near ? pair.energy : 0;
    }
    ((bench_vector *)on->out)[i] = (bench_vector){x, y, z};
    return energy;
}

const char *openmp_lennard_jones_simd(bench_operands *on)
{
    double energy = 0;
#pragma omp parallel for schedule(dynamic, CHUNK) reduction(+ : energy) TEAM(on)
    for (int64_t i = 0; i < on->size; i++) {
        energy += find_force_in_lanes(on, i);
    }
    on->result = energy;
    return NULL;
}

const char *openmp_deposit(bench_operands *on)
{
    const double *x = on->x, *y = on->y, charge = on->scalar;
    const int64_t n = on->size;
    double *mesh = memset(on->out, 0, BENCH_CELLS * sizeof *mesh);
#pragma omp parallel for schedule(static) reduction(+ : mesh[:BENCH_CELLS]) TEAM(on) firstprivate(x, y, charge)
    for (int64_t p = 0; p < n; p++) {
        mesh[bench_cell(x[p], y[p])] += charge;
    }
    return NULL;
}

/* ---- Sparse matrices ---- */

static inline void multiply_row(const bench_operands *on, int64_t row, bool in_lanes)
{
    const double *values = on->x, *x = on->y;
    const int32_t *columns = on->indices, first = on->extents[row], last = on->extents[row + 1];
    double sum = 0;
    if (in_lanes) {
#pragma omp simd reduction(+ : sum)
        for (int32_t k = first; k < last; k++) {
            sum += values[k] * x[columns[k]];
        }
    } else {
        for (int32_t k = first; k < last; k++) {
            sum += values[k] * x[columns[k]];
        }
    }
    ((double *)on->out)[row] = sum;
}

static const char *multiply_rows(bench_operands *on, omp_sched_t schedule, bool in_lanes)
{
    omp_set_schedule(schedule, schedule == omp_sched_dynamic ? CHUNK : 0);
#pragma omp parallel for schedule(runtime) TEAM(on)
    for (int64_t row = 0; row < on->size; row++) {
        multiply_row(on, row, in_lanes);
    }
    return NULL;
}

const char *openmp_csr(bench_operands *on)
{
    return multiply_rows(on, omp_sched_static, false);
}

const char *openmp_csr_simd(bench_operands *on)
{
    return multiply_rows(on, omp_sched_static, true);
}

const char *openmp_csr_dynamic(bench_operands *on)
{
    return multiply_rows(on, omp_sched_dynamic, false);
}

const char *openmp_csr_dynamic_simd(bench_operands *on)
{
    return multiply_rows(on, omp_sched_dynamic, true);
}

/* ---- SGEMM ---- */

/* A tile of c is TILE_ROWS x TILE_VECTORS registers, which leaves just enough for a row of b and an item of a. */
#if defined __AVX512F__
#define VECTOR_BYTES 64
#define TILE_VECTORS 4
#elif defined __AVX__
#define VECTOR_BYTES 32
#define TILE_VECTORS 2
#else
#define VECTOR_BYTES 16
#define TILE_VECTORS 2
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

enum {
    TILE_ROWS = 6,
    VECTOR_ITEMS = VECTOR_BYTES / sizeof(float),
    TILE_COLUMNS = TILE_VECTORS * VECTOR_ITEMS,
    BANDS = 4, /* Of rows, so that there are tasks enough for the threads. */
    MOST_DEPTH = 1536
};

static void multiply_tile(const float *a, int64_t depth, const vector *panel, float *c, int64_t n)
{
    vector sums[TILE_ROWS][TILE_VECTORS] = {0};
    for (int64_t k = 0; k < depth; k++) {
#pragma GCC unroll 6
        for (int i = 0; i < TILE_ROWS; i++) {
            for (int j = 0; j < TILE_VECTORS; j++) {
                sums[i][j] += a[i * depth + k] * panel[k * TILE_VECTORS + j];
            }
        }
    }
#pragma GCC unroll 6
    for (int64_t i = 0; i < TILE_ROWS; i++) {
        for (int64_t j = 0; j < TILE_VECTORS; j++) {
            const vector sum = sums[i][j];
            memcpy(&c[i * n + j * VECTOR_ITEMS], &sum, sizeof sum);
        }
    }
}

/* A task packs a panel of b, which stays in the cache, for a band of rows. A band's last tile may overlap another. */
const char *openmp_sgemm(bench_operands *on)
{
    const float *a = on->x, *b = on->y;
    float *c = on->out;
    const int64_t n = on->size, depth = on->width, band = n / BANDS;
    if (depth > MOST_DEPTH) {
        return "its panel has no room for this size";
    }
#pragma omp parallel for collapse(2) schedule(dynamic) TEAM(on)
    for (int64_t top = 0; top < n; top += band) {
        for (int64_t left = 0; left < n; left += TILE_COLUMNS) {
            vector panel[MOST_DEPTH * TILE_VECTORS];
            for (int64_t k = 0; k < depth; k++) {
                memcpy(&panel[k * TILE_VECTORS], &b[k * n + left], TILE_COLUMNS * sizeof *b);
            }
            for (int64_t next = 0; next < band; next += TILE_ROWS) {
                const int64_t row = top + (next + TILE_ROWS < band ? next : band - TILE_ROWS);
                multiply_tile(&a[row * depth], depth, panel, &c[row * n + left], n);
            }
        }
    }
    return NULL;
}

/* ---- Small matrices ---- */

enum {
    ORDER = 4,
    ELEMENT_ITEMS = ORDER * ORDER
};

/* c = a b, with each row of c in a vector's lanes. */
TEMPLATE void multiply_in_lanes(const double *restrict a, const double *restrict b, double *restrict c)
{
    for (int i = 0; i < ORDER; i++) {
#pragma omp simd
        for (int j = 0; j < ORDER; j++) {
            double sum = 0;
#pragma GCC unroll 4
            for (int k = 0; k < ORDER; k++) {
                sum += a[i * ORDER + k] * b[k * ORDER + j];
            }
            c[i * ORDER + j] = sum;
        }
    }
}

TEMPLATE void transform_share(bool in_lanes, const double *restrict d, const double *restrict u, double *restrict v,
                              share mine)
{
    for (int64_t at = mine.first * ELEMENT_ITEMS; at < mine.last * ELEMENT_ITEMS; at += ELEMENT_ITEMS) {
        double half[ELEMENT_ITEMS];
        if (in_lanes) {
            multiply_in_lanes(d, &u[at], half);
            multiply_in_lanes(half, d, &v[at]);
        } else {
            bench_small_product(ORDER, d, &u[at], half);
            bench_small_product(ORDER, half, d, &v[at]);
        }
    }
}

const char *openmp_elements(bench_operands *on)
{
#pragma omp parallel TEAM(on)
    transform_share(false, on->x, on->y, on->out, my_share(0, on->size));
    return NULL;
}

const char *openmp_elements_simd(bench_operands *on)
{
#pragma omp parallel TEAM(on)
    transform_share(true, on->x, on->y, on->out, my_share(0, on->size));
    return NULL;
}

/* ---- Functions ---- */

const char *openmp_search(bench_operands *on)
{
    const double *keys = on->x;
    double total = 0;
#pragma omp parallel for schedule(dynamic, CHUNK) reduction(+ : total) TEAM(on)
    for (int64_t i = 0; i < on->size; i++) {
        total += bench_look_up(keys[i], on->y, on->extents[i], on->width);
    }
    on->result = total;
    return NULL;
}

static const char *call_for_each(bench_operands *on, double (*function)(double))
{
    const double *x = on->x, scale = on->scalar;
    double *out = on->out;
#pragma omp parallel for schedule(static) TEAM(on)
    for (int64_t i = 0; i < on->size; i++) {
        out[i] = function(scale * x[i]);
    }
    return NULL;
}

const char *openmp_exp(bench_operands *on)
{
    return call_for_each(on, exp);
}

const char *openmp_sin(bench_operands *on)
{
    return call_for_each(on, sin);
}
