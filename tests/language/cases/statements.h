/* Jumps, switches, loops and statement expressions. */
typedef struct pair { int x, y; } pair;

CASE(a_goto_passes_initializers)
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
    return ALL(total, plain, counted[1], locked.value, sizeof counted, sizeof text, sizeof deduced, TYPE_OF(&fixed));
}

CASE(a_case_passes_initializers)
{
    int total = 0;
    switch (seed & 3) {
        int before = 50;
        static const int table[] = {3, 4};
        typedef short own;
    case 0:;
        const int first = seed + 1;
        pair p = {first, 2};
        total += p.x;
    case 1:
        before = 7;
        own row[] = {1, seed};
        total += row[1] + before;
        break;
    default:
        p.y = table[seed & 1];
        total = p.y + sizeof row;
    }
    return total;
}

CASE(a_passed_variable_hides_nothing_early)
{
    int x = seed, total = 0;
    {
        if (seed == 3) goto end;
        total += x;
        int x = 5;
        typedef char later;
        later y = x;
        total += x + y;
    end:
        x = 1;
    }
    return ALL(total, x);
}

CASE(a_goto_backwards_initializes_again)
{
    int rounds = 0, total = 0;
again:;
    int fresh = seed, row[3] = {rounds};
    const int fixed = rounds * 2;
    fresh += rounds, row[2] += fresh;
    total += row[2] + fixed;
    if (++rounds < 3) goto again;
    return total;
}

CASE(a_goto_enters_loops_and_branches)
{
    int k = 0, total = 0;
    switch (seed & 3) {
    case 0: goto in_for;
    case 1: goto in_else;
    case 2: goto in_do;
    }
    for (k = 1; k < 4; k++) {
        int step = 2;
        total += step;
    in_for:
        total += k;
    }
    if (total > 100) {
        total = 0;
    } else {
        total += 5;
    in_else:
        total *= 2;
    }
    do {
        total += 7;
    in_do:
        k++;
    } while (k < 3);
    if (seed & 4) goto declared;
    for (int j = 0, limit = 2; j < limit; j++) {
        total++;
        if (0) {
        declared:
            j = limit = 5;
        }
    }
    return ALL(k, total);
}

CASE(duffs_device_copies)
{
    short from[20], to[20] = {0}, *in = from, *out = to;
    const int count = (seed & 15) + 1;
    int rounds = (count + 3) / 4;
    for (int k = 0; k < 20; k++) from[k] = seed + k;
    switch (count % 4) {
    case 0: do { *out++ = *in++;
    case 3:      *out++ = *in++;
    case 2:      *out++ = *in++;
    case 1:      *out++ = *in++;
            } while (--rounds > 0);
    }
    return ALL(to[0], to[count - 1], to[count], out - to);
}

static int resume(int *state, int *k)
{
    switch (*state) {
    case 0:
        for (*k = 0; *k < 3; ++*k) {
            *state = 1;
            return *k;
        case 1:
            if (*k & 1) {
                *state = 2;
                return 10;
            case 2:;
            }
        }
    }
    return -1;
}

CASE(a_switch_resumes_a_loop)
{
    int state = 0, k = 0;
    uint64_t hash = seed;
    for (int value; (value = resume(&state, &k)) >= 0;) hash = mix(hash, value);
    return hash;
}

CASE(switches_take_any_shape)
{
    int total = 0;
    switch (seed) {}
    switch (total++, seed);
    switch (seed) default: total += 2;
    switch (seed) case 1: case 2: total += 4;
    switch (seed & 3) { default: total += 8; case 1: total += 16; __attribute__((fallthrough)); case 2: break; }
    switch (seed & 1) { total = 0; case 0: switch (seed & 2) { case 0: total += 32; break; } total += 64; }
    switch (seed & 1) if (0) case 0: total += 128; else case 1: total += 256;
    for (int k = 0; k < 4; k++) {
        switch (k) { case 1: continue; case 2: break; default: total += k; }
        total += 512;
    }
    return total;
}

CASE(case_labels_convert_to_the_promoted_type)
{
    int total = 0;
    switch ((unsigned)seed) { case -1: total += 1; break; case 2L: total += 2; }
    switch ((signed char)seed) { case 255: total += 4; break; case -1: total += 8; }
    switch (seed * 0x100000000) { case 0x100000000: total += 16; break; case 0: total += 32; }
    switch ((int)seed) { case 0xfffffffe: total += 64; break; case 'a' - 'Z': case sizeof(int): total += 128; }
    switch ((_Bool)seed) { case 1: total += 256; break; case 2: total = 0; }
    switch (seed < 2) { case 0: total += 512; }
    return total;
}

CASE(cases_may_be_ranges)
{
    int total = 0;
    switch (seed) { case -1000 ... -2: total = 1; break; case 1 ... 3: total = 2; case 4 ... 4: total += 3; break; case 41 ... 1L << 40: total = 9; }
    switch ((uint64_t)seed) { case 0 ... 5: total += 10; break; case 1UL << 63 ... UINT64_MAX: total += 20; break; default: total += 30; }
    switch ((char)seed) { case '!' ... '/': for (int k = 0; k < 2; k++) total += 100; }
    return total;
}

CASE(an_else_belongs_to_the_nearest_if)
{
    int total = 0;
    if (seed & 1) if (seed & 2) total = 1; else total = 2;
    if (seed & 1) { if (seed & 4) total += 10; } else total += 20;
    if (seed & 2) while (total < 5) if (total & 1) total += 3; else total++; else;
    if (seed & 4) label: total += 100; else total += 200;
    return total;
}

CASE(continue_runs_the_step_and_the_test)
{
    int total = 0, k = 0, tests = 0;
    do { if (k & 1) continue; total += k; } while (tests++, ++k < 5);
    for (k = 0; (pair){k, tests++}.x < 5; k += (int[]){1, 2}[seed & 1]) { if (k == 2) continue; total += 10; }
    while (({ tests++; k--; })) { if (k & 1) continue; total += 100; }
    for (;;) if (++k > 3) break;
    do continue; while (0);
    return ALL(total, tests, k);
}

#define LARGER(a, b) ({ __typeof__(a) left = (a); __auto_type right = (b); left > right ? left : right; })

CASE(statement_expressions_have_values)
{
    int k = seed, row[3] = {1, 2, 3};
    const int larger = LARGER(k++, 2), nested = LARGER(1.5, ({ int k = 4; k * 2; }));
    ({ k++; });
    ({ if (k) k++; });
    (void)({});
    const pair p = ({ pair made = {k, 1}; made.y++; made; });
    return ALL(larger, nested, k, p.y, ({ row; })[1], sizeof({ row; }), sizeof({ (char)k; }), sizeof({ k < 1; }),
               ({ struct own { int a; } o = {k}; o; }).a, ({ static const int fixed[] = {7, 8}; fixed; })[seed & 1],
               ({ int n = 0; again: n++; if (n < 3) goto again; n; }), ({ goto last; last: 5; }));
}

static int checked_half(int n)
{
    return 100 + ({ if (n & 1) return -1; n / 2; });
}

static pair first_or_default(int n)
{
    const pair made = {1, ({ if (n < 0) return (pair){8, 9}; n; })};
    return made;
}

CASE(statement_expressions_jump_out)
{
    int total = 0;
    for (int k = 0; k < 9; k++) {
        total += ({ if (k == (seed & 3)) continue; if (k == 6) break; k; });
    }
    switch (seed & 1) { case 0: total += ({ if (seed & 2) break; 50; }); }
    total = total * 2 + ({ if (seed > 5) goto out; 1000; });
    total++;
out:
    return ALL(total, checked_half(seed), first_or_default(seed).y);
}

CASE(statement_expressions_run_only_where_reached)
{
    int runs = 0;
    const int a = seed & 1 ? ({ runs += 1; 5; }) : ({ runs += 10; 6; });
    const int b = seed & 2 && ({ runs += 100; 1; }), c = seed & 4 || ({ runs += 1000; 0; });
    const int d = seed ?: ({ runs += 10000; 7; }), before = runs, e = ({ runs++; }), after = runs;
    if (seed > 3) runs++; else if (({ runs *= 2; seed < 0; })) runs--;
    for (int k = ({ runs++; 0; }); k < 2; ({ k++; runs++; })) {}
    return ALL(a, b, c, d, before, e, after, sizeof({ runs++; }), runs);
}

#define FIND(row, wanted) ({ __label__ found; int at; for (at = 0; at < 3; at++) if (row[at] == (wanted)) goto found; at = -1; found: at; })

CASE(local_labels_may_repeat)
{
    const int row[] = {1, 2, 7};
    return ALL(FIND(row, seed), FIND(row, seed + 1));
}

CASE(pragmas_that_only_advise_change_nothing)
{
    int total = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC unroll 2
    for (int k = 0; k < 5; k++) total += k * seed;
#pragma GCC diagnostic pop
    if (seed & 1)
#pragma unroll
        for (int k = 0; k < 3; k++) total++;
    return total;
}

static int count_steps(int n)
{
    int steps = 0;
    while (1) {
        if (n <= 1) return steps;
        n = n & 1 ? 3 * n + 1 : n / 2, steps++;
    }
}

CASE(a_function_may_end_in_an_endless_loop)
{
    return count_steps(seed);
}
