# A histogram with no atomics gives the page's finding, apart from the address and the two iterations.
cat >count.rq.c <<'EOF'
#include <runq/kernel.h>

RQ_KERNEL void count(rq_index i, int *bins)
{
    bins[i % 8]++;
}
EOF
build_app count <<'EOF'
    int *bins = rq_alloc(runner, RQ_MEMORY_DEVICE, 8 * sizeof *bins);
    RQ_CHECK(count_launch(queue, rq_range1(1000), bins));
    RQ_CHECK(rq_queue_barrier(queue));
EOF
without_particulars() {
    sed -E 's/0x[0-9a-f]+/ADDRESS/; s/iteration [0-9]+/iteration N/g'
}
take 'has a race' | without_particulars >session
errors_of bash -c "$(sed -n 's/^\$ //p' session)" | without_particulars | expect_part "$(sed 1d session)"
