typedef struct pair { int x, y; } pair;
static int note(int64_t *log, int digit) { *log = *log * 10 + digit; return digit; }
static pair noted_pair(int64_t *log, int digit) { return (pair){note(log, digit), 0}; }
static uint64_t f(int64_t seed)
{
    pair pairs[9];
    struct { unsigned field : 4; _Bool flag; double _Complex z; } items[9] = {0};
    pairs[note(&seed, 2)] = noted_pair(&seed, 1);
    items[note(&seed, 4)].field |= note(&seed, 3);
    (items + note(&seed, 6))->flag = note(&seed, 5);
    items[note(&seed, 8)].z *= note(&seed, 7);
    return seed;
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
