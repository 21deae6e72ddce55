/* The arithmetic of an item, for the rows where runq's kernel and the baselines differ only in how they run it. */
#ifndef RUNQ_BENCH_FORMULAS_H
#define RUNQ_BENCH_FORMULAS_H

#include <math.h>
#include <stdint.h>

#ifdef __CUDACC__
#define BENCH_FORMULA static __host__ __device__ __forceinline__
#else
#define BENCH_FORMULA static inline
#endif

/* ---- The rows of graphs ---- */

/* A step of diffusion along a line, which has a fixed item beyond each end. */
BENCH_FORMULA double bench_smoothed(const double *item)
{
    return 0.5 * item[0] + 0.25 * (item[-1] + item[1]);
}

/* Where textbook CG keeps its dot products among the scalars. An iteration reads one r.r, and writes the other. */
enum {
    BENCH_R_DOT_R = 0,
    BENCH_P_DOT_AP = 2,
    BENCH_CG_SCALARS
};

/* Row i of the 7-point Poisson matrix on a cube of that edge, times p. */
BENCH_FORMULA double bench_laplacian(int64_t i, uint32_t edge, const double *p)
{
    const uint32_t at = (uint32_t)i, x = at % edge, y = at / edge % edge, plane = edge * edge;
    return 6 * p[i] - (x > 0 ? p[i - 1] : 0) - (x < edge - 1 ? p[i + 1] : 0) - (y > 0 ? p[i - edge] : 0) -
           (y < edge - 1 ? p[i + edge] : 0) - (at >= plane ? p[i - plane] : 0) -
           (at < plane * (edge - 1) ? p[i + plane] : 0);
}

/* ---- Particles ---- */

/* Docking tries probes at many places among a protein's atoms. All lie in a cube of edge 1. */
typedef struct __attribute__((aligned(16))) bench_atom {
    float x, y, z, charge;
} bench_atom;

/* A clash at contact, then a Coulomb term out to a cutoff. The pieces meet, so rounding may pick either. */
BENCH_FORMULA float bench_docking_energy(float x, float y, float z, float charge, const bench_atom *atom)
{
    const float contact = 0.25f, cutoff = 0.75f, hardness = 38.0f;
    const float dx = x - atom->x, dy = y - atom->y, dz = z - atom->z, charges = charge * atom->charge;
    const float distance = sqrtf(dx * dx + dy * dy + dz * dz);
    if (distance < contact) {
        return charges * (1 / contact - 1 / cutoff) + hardness * (contact - distance);
    }
    if (distance < cutoff) {
        return charges * (1 / distance - 1 / cutoff);
    }
    return 0;
}

typedef struct bench_vector {
    double x, y, z;
} bench_vector;

/* Beyond this distance, in units of sigma, the Lennard-Jones potential is taken for zero. */
#define BENCH_CUTOFF 2.5

/* One atom's half of a pair's energy, and the force on it over the distance. */
typedef struct bench_pair {
    double energy, force;
} bench_pair;

BENCH_FORMULA bench_pair bench_lennard_jones(double squared_distance)
{
    const double inverse2 = 1 / squared_distance, inverse6 = inverse2 * inverse2 * inverse2;
    const bench_pair pair = {2 * inverse6 * (inverse6 - 1), 48 * inverse6 * (inverse6 - 0.5) * inverse2};
    return pair;
}

/* Adds the force on an atom from the `count` that its list names, and gives its energy. */
BENCH_FORMULA double bench_add_forces(bench_vector atom, const bench_vector *atoms, const int32_t *list, int32_t count,
                                      int64_t stride, bench_vector *force)
{
    double energy = 0;
    for (int32_t k = 0; k < count; k++) {
        const bench_vector other = atoms[list[k * stride]];
        const double dx = atom.x - other.x, dy = atom.y - other.y, dz = atom.z - other.z;
        const double squared_distance = dx * dx + dy * dy + dz * dz;
        if (squared_distance < BENCH_CUTOFF * BENCH_CUTOFF) {
            const bench_pair pair = bench_lennard_jones(squared_distance);
            force->x += pair.force * dx;
            force->y += pair.force * dy;
            force->z += pair.force * dz;
            energy += pair.energy;
        }
    }
    return energy;
}

/* The mesh of a deposit. */
enum {
    BENCH_MESH_EDGE = 64,
    BENCH_CELLS = BENCH_MESH_EDGE * BENCH_MESH_EDGE
};

/* The cell of a particle, whose coordinates are from 1 up to 2. */
BENCH_FORMULA int bench_cell(double x, double y)
{
    return (int)((y - 1) * BENCH_MESH_EDGE) * BENCH_MESH_EDGE + (int)((x - 1) * BENCH_MESH_EDGE);
}

/* ---- Matrices ---- */

/* In SGEMM a block makes a square tile from slices of some depth, and each thread makes a square patch of that. */
enum {
    BENCH_TILE = 128,
    BENCH_SLICE = 8,
    BENCH_PATCH = 8,
    BENCH_PATCHES_ACROSS = BENCH_TILE / BENCH_PATCH,
    BENCH_TILE_THREADS = BENCH_PATCHES_ACROSS * BENCH_PATCHES_ACROSS
};

/* The slices of a and b in shared memory. That of a is transposed, and padded to spread its stores over the banks. */
typedef struct __attribute__((aligned(16))) bench_slices {
    float a[BENCH_SLICE][BENCH_TILE + 4], b[BENCH_SLICE][BENCH_TILE];
} bench_slices;

typedef struct bench_patch {
    float items[BENCH_PATCH][BENCH_PATCH];
} bench_patch;

/* Thread t's part in loading the slices that start at `a`, whose rows have `depth` items, and `b`, whose have n. */
BENCH_FORMULA void bench_load_slices(int t, const float *a, int depth, const float *b, int n, bench_slices *slices)
{
    for (int first = 0; first < BENCH_SLICE * BENCH_TILE; first += BENCH_TILE_THREADS) {
        const int at = first + t;
        slices->a[at % BENCH_SLICE][at / BENCH_SLICE] = a[at / BENCH_SLICE * depth + at % BENCH_SLICE];
        slices->b[at / BENCH_TILE][at % BENCH_TILE] = b[at / BENCH_TILE * n + at % BENCH_TILE];
    }
}

/* Adds the product of the slices to thread t's patch. */
BENCH_FORMULA void bench_multiply_slices(int t, const bench_slices *slices, bench_patch *patch)
{
    const int top = t / BENCH_PATCHES_ACROSS * BENCH_PATCH, left = t % BENCH_PATCHES_ACROSS * BENCH_PATCH;
    for (int k = 0; k < BENCH_SLICE; k++) {
        for (int i = 0; i < BENCH_PATCH; i++) {
            for (int j = 0; j < BENCH_PATCH; j++) {
                patch->items[i][j] += slices->a[k][top + i] * slices->b[k][left + j];
            }
        }
    }
}

/* Stores thread t's patch in the tile that starts at `c`, whose rows have n items. */
BENCH_FORMULA void bench_store_patch(int t, const bench_patch *patch, float *c, int n)
{
    const int top = t / BENCH_PATCHES_ACROSS * BENCH_PATCH, left = t % BENCH_PATCHES_ACROSS * BENCH_PATCH;
    for (int i = 0; i < BENCH_PATCH; i++) {
        for (int j = 0; j < BENCH_PATCH; j++) {
            c[(top + i) * n + left + j] = patch->items[i][j];
        }
    }
}

/* The largest order of an element's matrices. */
#define BENCH_MOST_ORDER 8

/* c = a b, for square matrices of that order. */
BENCH_FORMULA void bench_small_product(int order, const double *a, const double *b, double *c)
{
    for (int i = 0; i < order; i++) {
        for (int j = 0; j < order; j++) {
            double sum = 0;
            for (int k = 0; k < order; k++) {
                sum += a[i * order + k] * b[k * order + j];
            }
            c[i * order + j] = sum;
        }
    }
}

/* ---- Searches ---- */

/* A look-up searches from one to this many tables. */
#define BENCH_TABLES 8

/* How many items, over the first `count` sorted tables of that length, are at most the key. */
BENCH_FORMULA int32_t bench_look_up(double key, const double *tables, int32_t count, int32_t length)
{
    int32_t found = 0;
    for (int32_t k = 0; k < count; k++) {
        const double *table = &tables[(int64_t)k * length];
        int32_t low = 0, high = length;
        while (low < high) {
            const int32_t middle = low + (high - low) / 2;
            if (table[middle] <= key) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        found += low;
    }
    return found;
}

#endif
