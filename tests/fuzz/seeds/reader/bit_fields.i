static uint64_t f(int64_t seed)
{
    enum level { LOW, HIGH = 3 };
    typedef struct { char a : 3; int : 0; short b : 9, : 2, c : 7; long d : 40; enum level e : 2; char after; } fields;
    union { fields f; unsigned char bytes[sizeof(fields)]; } u;
    const fields skipped = {1, 2, 3, 4, HIGH, 5};
    memset(&u, 0, sizeof u);
    u.f.a = seed, u.f.b = seed, u.f.c = seed * 3, u.f.d = seed * 1000003, u.f.e = HIGH;
    uint64_t hash = (uint64_t[]){sizeof u, __builtin_offsetof (fields, after), u.f.d, u.f.e, skipped.c, skipped.after, sizeof(struct { char c; int : 3; }), _Alignof(struct { char c; long : 0; char d; })}[0];
    for (size_t k = 0; k < sizeof u; k++) {
        hash = ((hash)^(u.bytes[k]));
    }
    return hash;
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
