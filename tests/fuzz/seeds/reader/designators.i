typedef struct pair { int x, y; } pair;
typedef struct nest { char tag; pair corners[2]; double weight; char name[4]; } nest;
static uint64_t of_ints(const int *items, size_t count)
{
    uint64_t hash = count;
    while (count--) {
        hash = ((hash)^(*items++));
    }
    return hash;
}
static uint64_t of_nest(nest n)
{
    return (uint64_t[]){n.tag, of_ints((const int *)(n.corners), sizeof(n.corners) / sizeof(int)), (uint64_t)(n.weight), n.name[0], n.name[1], n.name[2], n.name[3]}[0];
}
static const nest fixed_nest = {.corners[1] = {3, 4}, .name = "fix"};
static const void *const anything = &fixed_nest;
static const pair never_given_pair;
static pair origin = {3, 4}, *origin_pointer = &origin;
static const pair *const literal_pair = &(const pair){.y = 9};
static uint64_t f(int64_t seed)
{
    nest n = {.name[2] = 'z', .weight = seed, .corners[1].y = 4, .tag = 7, .corners[0] = {.y = 1, .x = seed}};
    pair old_style = {y: 3, x: seed};
    return (uint64_t[]){of_nest(n), old_style.x, old_style.y}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
