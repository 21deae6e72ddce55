# Two such kernels give the page's report.
[[ $(uname -m) == x86_64 ]] || skip "only on x86-64 does host code have vector rounds"
cat >forces.rq.c <<'EOF'
/* The report names lines 4, 15 and 20. */
#include <runq/kernel.h>

RQ_KERNEL void dock(rq_index i, int n, const float *restrict atoms, const float *restrict x, float *restrict energy)
{
    float sum = 0;
    for (int k = 0; k < n; k++) {
        const float distance = x[i] - atoms[k];
        sum += 1 / (distance * distance + 1);
    }
    energy[i] = sum;
}

/* Each iteration walks a row of its own. */
RQ_KERNEL void by_rows(rq_index i, int n, const float *restrict x, float *restrict energy)
{
    float sum = 0;
    const rq_index row = i * n;
    for (int k = 0; k < n; k++) {
        sum += x[row + k];
    }
    energy[i] = sum;
}
EOF
compile_kernels forces --report | expect "$(take 'is not vectorised')"
