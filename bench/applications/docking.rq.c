/* The kernel that is built with --fp=fast. */
#include "../baselines/formulas.h"

#include <runq/kernel.h>

RQ_KERNEL void dock(rq_index i, const bench_atom *restrict probes, int32_t count, const bench_atom *restrict atoms,
                    float *restrict energies)
{
    const bench_atom probe = probes[i];
    float energy = 0;
    for (int32_t k = 0; k < count; k++) {
        energy += bench_docking_energy(probe.x, probe.y, probe.z, probe.charge, &atoms[k]);
    }
    energies[i] = energy;
}
