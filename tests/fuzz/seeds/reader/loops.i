# 1 "dir\\a \"b\"/cell.h" 1
#define N 4
#pragma pack(push, 1)
typedef struct cell { float x[2]; unsigned flag : 1; union { int a; void *p; }; } cell;
#pragma pack(pop)
enum way { UP = 'u', DOWN };
struct grid { cell corners[2][3]; enum way way; char name[4]; _Alignas(16) short n; struct opaque *more; };
# 2 "k.rq.c" 2
static const double table[] = {1e-3, 0x1p4, [3] = 2.F};
static int *cast(void *p, enum way w) { return p; }
RQ_KERNEL void k(rq_index i, const double x[static restrict 1], int (*new)[DOWN], cell c, rq_sum_f64 *total)
{
#pragma unroll N
    for (int j = 0; j < 4; j++) rq_combine(total, sqrt(x[i]) + (cell){.x = {1}}.x[0] + *cast(c.p, 0) + table[j]);
}
RQ_KERNEL void two(rq_index i, rq_index j, struct grid *g, enum way w, _Bool b, float _Complex z, rq_minloc_f32 *least)
{
    rq_combine_at(least, g->corners[i][j].x[b] + w, i);
}
