#include <runq/kernel.h>
#include <stdio.h>

RQ_KERNEL void add_singles(rq_index i, rq_sum_f32 *total)
{
    rq_combine(total, (float)i * 0.5F);
}

RQ_KERNEL void add_doubles(rq_index i, rq_sum_f64 *total)
{
    rq_combine(total, (double)i * 0.5);
}

RQ_KERNEL void greet(rq_index i, int64_t large, float part)
{
    printf("%d: %lld, %5.2f, %s, %#x, %c%%\n", (int)i, (long long)large, part, "a \"text\"", 255U, 'x');
}

RQ_KERNEL void chatter(rq_index i)
{
    printf("%d\n", (int)i);
}
