typedef struct pair { int x, y; } pair;
static pair swapped(pair p) { return (pair){p.y, p.x}; }
static pair read_volatile(const volatile pair *p) { return *p; }
typedef struct shape {
    int kind;
    union {
        struct { short width, height; };
        struct { char red, green; union { char blue; signed char alpha; }; };
        int all;
    };
    const struct { int fixed; };
    struct { pair at; unsigned flag : 1; };
} shape;
static pair crossed(const pair *p) { pair r; r.x = p->y; r.y = p->x; return r; }
static uint64_t f(int64_t seed)
{
    shape a = {1, {{seed, 3}}, {4}}, b = {.green = seed, 7, .at.y = 2, 1, .fixed = 9}, c = {1, 2, seed, 4, 5, 6}, *p = &a;
    union { struct { float x, y; }; float v[2]; } vector = {.y = seed};
    p->height += b.alpha;
    return (uint64_t[]){a.all, a.fixed, b.red, b.green, b.blue, b.flag, b.fixed, c.height, c.at.y, __builtin_offsetof (shape, alpha), sizeof(shape), (uint64_t)(vector.v[1])}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
