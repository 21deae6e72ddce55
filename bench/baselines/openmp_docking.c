/* Docking in OpenMP, vectorised by hand across the probes. This file alone is built with fast math. */
#include "formulas.h"
#include "openmp.h"

#include <string.h>

#define MOST_LANES 64

TEMPLATE void dock_group(const bench_operands *on, int64_t first, int lanes)
{
    const bench_atom *probes = (const bench_atom *)on->x + first, *atoms = on->y;
    float x[MOST_LANES], y[MOST_LANES], z[MOST_LANES], charge[MOST_LANES], energies[MOST_LANES];
    for (int lane = 0; lane < lanes; lane++) {
        x[lane] = probes[lane].x;
        y[lane] = probes[lane].y;
        z[lane] = probes[lane].z;
        charge[lane] = probes[lane].charge;
        energies[lane] = 0;
    }
    for (int32_t k = 0; k < on->width; k++) {
        float terms[MOST_LANES]; /* If one loop also adds them, gcc may leave it scalar. */
#pragma omp simd
        for (int lane = 0; lane < lanes; lane++) {
            terms[lane] = bench_docking_energy(x[lane], y[lane], z[lane], charge[lane], &atoms[k]);
        }
#pragma omp simd
        for (int lane = 0; lane < lanes; lane++) {
            energies[lane] += terms[lane];
        }
    }
    memcpy((float *)on->out + first, energies, (size_t)lanes * sizeof *energies);
}

/* The number of probes is a multiple of MOST_LANES. */
const char *openmp_dock_16(bench_operands *on)
{
#pragma omp parallel for schedule(static) TEAM(on)
    for (int64_t first = 0; first < on->size; first += 16) {
        dock_group(on, first, 16);
    }
    return NULL;
}

const char *openmp_dock_64(bench_operands *on)
{
#pragma omp parallel for schedule(static) TEAM(on)
    for (int64_t first = 0; first < on->size; first += MOST_LANES) {
        dock_group(on, first, MOST_LANES);
    }
    return NULL;
}
