# 1 "t.h" 1
typedef enum { LOW = -1, HIGH } level; typedef struct node node; typedef const float row[3];
struct pair { int (*call)(int, ...); level l; }; union bits { unsigned long long u; signed char c[8]; };
# 2 "k.rq.c" 2
enum own { A }; typedef void *handle; typedef rq_sum_f64 sum; typedef int step(void); extern const int far;
RQ_KERNEL void a(rq_index i, rq_index j, level l, node *n, row r, union bits b, enum own o, sum *s);
RQ_KERNEL void a(rq_index i, rq_index j, level l, node *n, row r, union bits b, enum own o, sum *s) {}
RQ_KERNEL void b(rq_index i, _Bool class, handle h, volatile float Class, struct other *const *status, int m[][2])
{
    auto int *p = h, q[2] = {sizeof(i < 1 ? 1 : 2), L'x'};
    while (*p) if (q<:0:>) p = h; else if (q[1]++) continue; else return;
}
