typedef struct link { const struct link *next; const char *name; double *fixed; } link;
static const link second, first = {&second, "first"}, second = {&first, "second", (double *)4096};
static int length(const link *at, int n) { return n ? 1 + length(at->next, n - 1) : *at->name; }
RQ_KERNEL void delete(rq_index i, int *x) { x[i] = length(&first, i); }
