# With the page's line, the example plugin runs a kernel that may stop, and refuses its neighbour that has a fence.
take '.features' >fragment
sed -e '/\.features =/{r fragment' -e 'd}' "$SOURCE/examples/plugin/plugin.c" >plugin.c
cc -shared -fPIC -D_GNU_SOURCE -I"$PREFIX/include" plugin.c -o librunq_example.so -lm

cat >needs.rq.c <<'EOF'
#include <assert.h>
#include <runq/kernel.h>

RQ_KERNEL void may_stop(rq_index i, rq_sum_i64 *total)
{
    assert(i < 5);
    rq_combine(total, i);
}

RQ_KERNEL void fenced(rq_index i, int *x)
{
    x[i] = 1;
    rq_fence();
}
EOF
build_app needs <<'EOF'
    ARRAY(int, x, 0);
    int64_t total;
    if (fenced_launch(queue, rq_range1(1), x) != RQ_OK) {
        puts(rq_last_error());
    }
    RQ_CHECK(may_stop_launch(queue, rq_range1(5), &total));
    printf("%d\n", (int)total);
EOF
RUNQ_PLUGIN_PATH=$PWD RUNQ_BACKEND=example ./app >output
head -n 1 output | expect_part 'needs the feature "fence"'
tail -n 1 output | expect 10
