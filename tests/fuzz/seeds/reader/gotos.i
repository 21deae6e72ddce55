typedef struct pair { int x, y; } pair;
static pair first_or_default(int n)
{
    const pair made = {1, ({ if (n < 0) return (pair){8, 9}; n; })};
    return made;
}
static uint64_t f(int64_t seed)
{
    int total = 0;
    if (seed & 1) goto after;
    int plain = 1, *pointer = &plain;
    const int fixed = 2;
    pair both = {3, 4};
    int counted[] = {5, 6, 7};
    char text[] = "text";
    struct { const int key; int value; } locked = {8, 9};
    __attribute__((aligned(32), unused)) int attributed = 10;
    const pair fixed_row[2] = {{11}, {12}};
    __auto_type deduced = 13L;
    volatile pair shaky = both;
    int *literal = (int[]){14};
    total = *pointer + fixed + both.y + counted[2] + text[1] + locked.key + attributed + fixed_row[1].x + deduced + shaky.x + *literal;
after:
    plain = counted[1] = locked.value = seed;
    return (uint64_t[]){total, plain, counted[1], locked.value, sizeof counted, sizeof text, sizeof deduced, _Generic((&fixed),int:1,double:2,default:0)}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
