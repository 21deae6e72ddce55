#ifndef RQ_DATA
#define RQ_DATA
#endif
#ifndef RQ_CHECK_STACK
#define RQ_CHECK_STACK(message)
#endif
struct rq_tag_link;
struct rq_tag_link {
    const struct rq_tag_link *next;
    const char *name;
    double *fixed;
};

RQ_KERNEL void rq_name_delete(rq_index, int *);
static int length(const struct rq_tag_link *, int);
static void rq_link(void);
#line 2 "k.rq.c"
static RQ_DATA struct rq_tag_link first = {0, (char *)"first"}; static RQ_DATA struct rq_tag_link second = {&first, (char *)"second", 0};

RQ_KERNEL void rq_name_delete(rq_index i, int *x) { rq_link(); int rq_value = length(&first, (int)i); x[i] = rq_value; }
#line 3
static int length(const struct rq_tag_link *at, int n) { RQ_CHECK_STACK("k.rq.c:3: length"); return n ? 1 + length(at->next, n - 1) : (int)*at->name; }
#line 2
static void rq_link(void) { if (*(const struct rq_tag_link **)&first.next != &second) { *(const struct rq_tag_link **)&first.next = &second; } if (*(double **)&second.fixed != (double *)4096UL) { *(double **)&second.fixed = (double *)4096UL; } }

typedef int *rq_type_0_0;
#define RQ_PARAMETERS_0(VALUE, LOCAL, REDUCER, HOOKS) \
    VALUE(rq_type_0_0, rq_argument_x, 8, 8)
#define RQ_STOPS_delete 1
#define RQ_RECURSES_delete 1
#line 4 "k.rq.c"
RQ_LOOP_KERNEL(delete, rq_name_delete, 1, RQ_PARAMETERS_0)
