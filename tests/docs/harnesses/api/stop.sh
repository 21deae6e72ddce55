# A failed assertion gives the page's message. `host` stands in for `cuda`.
cat >gather.rq.c <<'EOF'
#include <assert.h>
#include <runq/kernel.h>

RQ_KERNEL void gather(rq_index i, int64_t n, const int *index, const double *in, double *out)
{
    /* The message names the next line. */
    assert(index[i] < n);
    out[i] = in[index[i]];
}
EOF
build_app gather <<'EOF'
    ARRAY(int, index, 1, 2);
    ARRAY(double, in, 0, 0);
    ARRAY(double, out, 0, 0);
    RQ_CHECK(gather_launch(queue, rq_range1(2), 2, index, in, out));
    RQ_CHECK(rq_queue_barrier(queue));
EOF
errors_of ./app | expect_part "$(take 'assertion failed' | sed 's/^cuda:/host:/')"
