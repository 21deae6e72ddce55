/* Structs and unions: their values, qualifiers and layout. */
#include <stdalign.h>
#include <stddef.h>
#include <string.h>

typedef struct pair { int x, y; } pair;
typedef struct boxed { short items[4]; } boxed;

static pair swapped(pair p) { return (pair){p.y, p.x}; }
static boxed counted_from(int first) { boxed b = {{first, first + 1, first + 2, first + 3}}; return b; }
static int spoil(boxed b) { return b.items[0] = 99; }
static int second_of(const short *items) { return items[1]; }

CASE(structs_are_values)
{
    pair a = {seed, 2}, b, c;
    boxed box = counted_from(seed);
    c = b = swapped(a), a = swapped(a), a = a;
    spoil(box);
    const int assigned = (b = swapped(c)).y;
    return ALL(a.x, assigned, c.y, box.items[0], (seed & 1 ? a : b).x, (0, c).y, swapped(swapped(c)).x);
}

CASE(a_returned_struct_has_arrays)
{
    const boxed a = counted_from(1), b = counted_from(5);
    return ALL(counted_from(seed).items[seed & 3], *counted_from(seed).items, second_of(counted_from(seed).items),
               sizeof counted_from(0).items, (seed & 1 ? a : b).items[2]);
}

typedef struct locked { const int key; int value; const char name[3]; } locked;
static locked lock(int key) { locked made = {key, 1, "ab"}; return made; }
static int open_lock(locked l) { return l.key + l.name[1]; }

CASE(structs_may_have_const_members)
{
    locked blank, made = lock(seed), several[3] = {made, [2] = {.value = 4}};
    struct { locked inner; int after; } outer = {.after = 2}, unset;
    union { const int fixed; int free; } either;
    blank.value = unset.after = either.free = seed;
    return ALL(blank.value, unset.after, either.free, open_lock(made), open_lock(seed & 1 ? made : several[2]), several[1].key,
               outer.inner.key, open_lock((locked){.key = seed}), open_lock(({ lock(3); })));
}

static pair read_volatile(const volatile pair *p) { return *p; }

CASE(volatile_structs_are_copied)
{
    volatile pair a = {seed, 2}, b = a, row[2];
    const volatile boxed box = counted_from(seed);
    struct { volatile pair inner; volatile int count; } outer = {a, 1}, copy;
    volatile union { int whole; char low; } one = {seed}, other;
    pair plain = b;
    row[seed & 1] = plain, a = swapped(row[seed & 1]), b = a, copy = outer, other = one;
    plain = seed & 1 ? a : plain;
    (void)a, b;
    return ALL(plain.x, b.y, read_volatile(&a).x, spoil(box), box.items[1], copy.inner.x, other.low);
}

CASE(bit_fields_wrap)
{
    struct { unsigned u : 3; int s : 4; signed one : 1; _Bool b : 1; unsigned char c : 7; short h : 9; } f = {seed, seed, seed, seed};
    const int stored = f.c = seed, stepped = f.u++, grown = (f.s += 9), lowered = --f.h;
    f.u <<= 1, f.s /= 2, f.h *= 2.5, f.b ^= 1;
    return ALL(stored, stepped, grown, lowered, f.u, f.s, f.one, f.b, f.c, f.h, sizeof f);
}

CASE(bit_fields_promote_by_their_width)
{
    struct { unsigned narrow : 31, full : 32; unsigned long small : 5; } f = {seed, seed, seed};
    return ALL(f.narrow - 2000 < 0, f.full - 2000 < 0, f.small - 40 < 0, -f.narrow, ~f.small, TYPE_OF(+f.narrow), TYPE_OF(+f.full),
               TYPE_OF(f.small + 0), (seed & 1 ? f.narrow : -1) < 0, f.narrow / -3, bits(f.narrow - 5), f.small << 4);
}

CASE(an_updated_bit_field_promotes_too)
{
    struct { unsigned a : 3, b : 3, c : 3; } f = {seed, seed, seed};
    const int assigned = (f.a = seed) - 9 < 0, added = (f.b += 1) - 9 < 0, stepped = ++f.c - 9 < 0;
    f.a /= -1;
    return ALL(assigned, added, stepped, f.a);
}

CASE_GIVING(a_wide_bit_field_computes_in_its_declared_type,
            ALL(0xffffffffffULL + (seed & 7) + 1, 0xffffffffffULL << 8, ~0xffffffffffULL, -0xffffffffffULL, 8,
                0x7ffffffffLL * 4, 0, 0ULL - 1))
{
    struct { unsigned long long u : 40, wrapped : 33, zero : 63; long s : 36; } f = {-1, -1, 0, 0x7ffffffff};
    f.wrapped++;
    return ALL(f.u + (seed & 7) + 1, f.u << 8, ~f.u, -f.u, sizeof(f.u + 0), (int64_t)((uint64_t)f.s * 4), f.wrapped, f.zero - 1);
}

CASE(bit_fields_have_the_hosts_layout)
{
    enum level { LOW, HIGH = 3 };
    typedef struct { char a : 3; int : 0; short b : 9, : 2, c : 7; long d : 40; enum level e : 2; char after; } fields;
    union { fields f; unsigned char bytes[sizeof(fields)]; } u;
    const fields skipped = {1, 2, 3, 4, HIGH, 5};
    memset(&u, 0, sizeof u);
    u.f.a = seed, u.f.b = seed, u.f.c = seed * 3, u.f.d = seed * 1000003, u.f.e = HIGH;
    uint64_t hash = ALL(sizeof u, offsetof(fields, after), u.f.d, u.f.e, skipped.c, skipped.after,
                        sizeof(struct { char c; int : 3; }), alignof(struct { char c; long : 0; char d; }));
    for (size_t k = 0; k < sizeof u; k++) {
        hash = mix(hash, u.bytes[k]);
    }
    return hash;
}

struct __attribute__((packed)) packed_before { char c; int i; double d; short row[2]; pair p; };
struct packed_after { char c; long l; unsigned a : 5, b : 30; } __attribute__((__packed__));
typedef struct { char c; int i __attribute__((packed)); short s; } packed_member;

CASE(packed_members_are_read_and_written)
{
    struct packed_before row[2] = {[1] = {1, seed, 2.5, {3, 4}, {5, 6}}}, *p = &row[1];
    struct packed_after after[2] = {{1, seed, 3, seed}};
    packed_member member = {1, seed, 2};
    p->i += 3, p->d *= seed, p->row[seed & 1]++, p->p = swapped(p->p), row[0] = *p, after[1] = after[0], after[1].b += 5;
    after[seed & 1].l--, member.i -= 2;
    return ALL(sizeof row, sizeof after, sizeof member, alignof(packed_member), row->i, bits(row->d), row->row[1], row->p.x,
               after[1].b, after[1].l, member.i, offsetof(struct packed_before, p.y));
}

#pragma pack(push, 2)
struct by_two { char c; double d; int i; };
#pragma pack(push)
#pragma pack(1)
struct by_one { char c; struct by_two inner; unsigned a : 7, b : 28; struct { char c; int i; } own; };
#pragma pack(pop)
union two_again { char c[3]; long l; };
#pragma pack(pop)
struct natural { char c; double d; };
_Pragma("pack(4)") struct by_four { char c; long l; }; _Pragma("pack()")

CASE(pragma_pack_holds_until_it_is_undone)
{
    struct by_one row[2] = {[1] = {1, {2, seed, 3}, 4, seed, {5, seed}}};
#pragma pack(push, 1)
    struct local { char c; long l; } local[2] = {{1, 2}, {3, seed}};
#pragma pack(pop)
    row[seed & 1].inner.d += 0.5;
    return ALL(sizeof(struct by_two), sizeof row, alignof(union two_again), sizeof(struct natural), sizeof(struct by_four),
               sizeof local, bits(row[1].inner.d), row[1].b, row[1].own.i, local[seed & 1].l, sizeof row->own);
}

typedef struct { char c; alignas(16) int i; alignas(double) char d; } spaced;
typedef struct __attribute__((aligned(32))) { char c; } roomy;
typedef int aligned_int __attribute__((aligned(16)));
struct packed_and_aligned { char c; int i __attribute__((aligned(2))); } __attribute__((packed, aligned(8)));
static const alignas(64) char aligned_table[3] = {1, 2, 3};

CASE(alignments_are_kept)
{
    char before = seed;
    alignas(32) char buffer[5] = {before};
    int __attribute__((aligned(64))) lone = seed;
    roomy row[2] = {{1}, {seed}};
    struct { char c; aligned_int i; } holder = {1, seed};
    struct { char c __attribute__((aligned)); } most;
    volatile uintptr_t places[] = {(uintptr_t)buffer, (uintptr_t)&lone, (uintptr_t)&row[1], (uintptr_t)aligned_table};
    return ALL(sizeof(spaced), offsetof(spaced, d), sizeof row, sizeof holder, alignof(aligned_int), sizeof(aligned_int),
               offsetof(struct packed_and_aligned, i), sizeof(struct packed_and_aligned), places[0] % 32, places[1] % 64,
               places[2] % 32, places[3] % 64, __alignof__(lone), __alignof__(holder.i), row[1].c, holder.i, sizeof most);
}

typedef uint32_t loose_word __attribute__((aligned(1), may_alias));
typedef __attribute__((aligned(2), may_alias)) double loose_double;
static uint32_t load_word(const void *from) { return *(const loose_word *)from; }
static void add_to_word(loose_word *word, int by) { *word += by; }

CASE(an_under_aligned_typedef_reads_anywhere)
{
    alignas(8) unsigned char bytes[24] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    struct { char c; loose_word w; } holder = {1, seed};
    loose_double *real = (loose_double *)(bytes + 14);
    loose_word *words = (loose_word *)(bytes + (seed & 3));
    *real = seed, *real += 0.5, words[1]++, add_to_word(words, seed);
    return ALL(load_word(bytes + (seed & 7)), words[0], bits(*real), sizeof holder, holder.w, alignof(loose_double),
               ((const struct __attribute__((packed, may_alias)) { uint64_t v; } *)(bytes + 1))->v);
}

typedef uint32_t __attribute__((__may_alias__)) any_word;
__attribute__((noinline)) static float flip(float *real, any_word *word) { *real = 2; *word ^= 1U << 31; return *real; }
__attribute__((noinline)) static int poke(int *whole, unsigned char *byte) { *whole = 1; *byte = 7; return *whole; }

CASE(may_alias_and_char_reach_any_object)
{
    float x = seed, y = 0;
    int whole;
    return ALL(bits(flip(&x, (any_word *)(seed & 1 ? &x : &y))), poke(&whole, (unsigned char *)&whole + (seed & 3)));
}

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

CASE(anonymous_members_are_reached_by_name)
{
    shape a = {1, {{seed, 3}}, {4}}, b = {.green = seed, 7, .at.y = 2, 1, .fixed = 9}, c = {1, 2, seed, 4, 5, 6}, *p = &a;
    union { struct { float x, y; }; float v[2]; } vector = {.y = seed};
    p->height += b.alpha;
    return ALL(a.all, a.fixed, b.red, b.green, b.blue, b.flag, b.fixed, c.height, c.at.y, offsetof(shape, alpha), sizeof(shape),
               bits(vector.v[1]));
}

CASE(unions_pun)
{
    union { double real; uint64_t whole; uint32_t halves[2]; unsigned char bytes[8]; struct { uint64_t low : 52, exponent : 11; }; } u, copy;
    u.real = seed + 0.25;
    const uint64_t whole = u.whole, exponent = u.exponent;
    u.halves[1] ^= 1U << 31, u.bytes[seed & 3] = 1, copy = u;
    return ALL(whole, exponent, bits(copy.real), sizeof(union { char c[5]; int i; }));
}

typedef struct message { short count; double items[]; } message;
struct old_message { int count; char items[0]; };

CASE(flexible_arrays_use_what_follows)
{
    union { message m; struct old_message old; char room[sizeof(message) + 4 * sizeof(double)]; } storage;
    message *m = &storage.m, head;
    m->count = 4;
    for (int k = 0; k < m->count; k++) {
        m->items[k] = seed * k;
    }
    head = *m;
    return ALL(sizeof(message), offsetof(message, items[2]), bits(m->items[seed & 3]), head.count, sizeof storage.old,
               sizeof storage.old.items, storage.old.items - storage.room);
}

CASE(a_member_leads_back_to_its_struct)
{
    struct item { char c; pair links[3]; } item = {seed};
    pair *link = &item.links[seed & 1];
    struct item *found = (struct item *)((char *)link - offsetof(struct item, links[seed & 1]));
    return ALL(found->c, *(char *)&item, (&item)->links - link);
}

struct big { int items[70]; };
static struct big doubled(struct big b) { for (int k = 0; k < 70; k++) b.items[k] *= 2; return b; }
static pair crossed(const pair *p) { pair r; r.x = p->y; r.y = p->x; return r; }

CASE(a_result_does_not_overlap_the_arguments)
{
    struct big b = {{seed, [69] = 3}};
    pair p = {seed, 1}, q = {seed, 2};
    b = doubled(doubled(b)), p = crossed(&p), q = (pair){q.y, q.x};
    return ALL(b.items[0], b.items[69], p.x, p.y, q.x, q.y);
}

#pragma pack(push, 1)
struct straddling {
    int first : 29, second : 30;
    unsigned char narrow : 7;
    unsigned third : 31;
    long wide : 63;
};
#pragma pack(pop)

CASE(a_packed_bit_field_may_cover_more_bytes_than_its_type_has)
{
    struct straddling s[2] = {{-3, (int)seed, 100, 1U << 30, -seed}, {1, -2, 3, 4, 5}};
    s[seed & 1].second -= 77;
    s[0].third++;
    return ALL(sizeof s, s[0].first, s[0].second, s[0].narrow, s[0].third, s[0].wide, s[1].second, s[1].wide);
}
