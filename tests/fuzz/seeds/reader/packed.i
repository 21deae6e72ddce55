typedef struct pair { int x, y; } pair;
static pair swapped(pair p) { return (pair){p.y, p.x}; }
static pair read_volatile(const volatile pair *p) { return *p; }
struct __attribute__((packed)) packed_before { char c; int i; double d; short row[2]; pair p; };
struct packed_after { char c; long l; unsigned a : 5, b : 30; } __attribute__((__packed__));
typedef struct { char c; int i __attribute__((packed)); short s; } packed_member;
typedef struct __attribute__((aligned(32))) { char c; } roomy;
typedef int aligned_int __attribute__((aligned(16)));
struct packed_and_aligned { char c; int i __attribute__((aligned(2))); } __attribute__((packed, aligned(8)));
typedef uint32_t loose_word __attribute__((aligned(1), may_alias));
typedef __attribute__((aligned(2), may_alias)) double loose_double;
static uint32_t load_word(const void *from) { return *(const loose_word *)from; }
typedef uint32_t __attribute__((__may_alias__)) any_word;
static pair crossed(const pair *p) { pair r; r.x = p->y; r.y = p->x; return r; }
static uint64_t f(int64_t seed)
{
    struct packed_before row[2] = {[1] = {1, seed, 2.5, {3, 4}, {5, 6}}}, *p = &row[1];
    struct packed_after after[2] = {{1, seed, 3, seed}};
    packed_member member = {1, seed, 2};
    p->i += 3, p->d *= seed, p->row[seed & 1]++, p->p = swapped(p->p), row[0] = *p, after[1] = after[0], after[1].b += 5;
    after[seed & 1].l--, member.i -= 2;
    return (uint64_t[]){sizeof row, sizeof after, sizeof member, _Alignof(packed_member), row->i, (uint64_t)(row->d), row->row[1], row->p.x, after[1].b, after[1].l, member.i, __builtin_offsetof (struct packed_before, p.y)}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
