/*
 * What a kernel is said to touch. Whoever reorders or joins launches relies on it, so to claim too little is a wrong
 * result, and most rows try to hide an access. reading.h explains the notation.
 */
#include "reading.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char shared[] = "typedef struct view { int count; double *items; } view;\n"
                             "typedef struct cell { double a, row[4]; unsigned flag : 1; char last[1]; } cell;\n"
                             "typedef union pun { double *pointer; uintptr_t bits; } pun;\n"
                             "static void set(double *p) { *p = 1; }\n"
                             "static double get(double *p) { return *p; }\n"
                             "static void set_at(double *p, rq_index j) { p[j] = 1; }\n"
                             "static double *same(double *p) { return p; }\n"
                             "static double *item(double *p, int64_t j) { return p + j; }\n"
                             "static void point(double **at, double *to) { *at = to; }\n"
                             "static view view_of(double *p) { return (view){1, p}; }\n";

#define PARAMETERS \
    "double *x, double *y, int64_t n, int *counts, cell *cells, double **table, view v, char *name, uintptr_t address"
#define LOOP(body) "RQ_KERNEL void k(rq_index i, " PARAMETERS ") {\n" body "\n}"
#define BLOCK(body) "RQ_KERNEL void k(rq_block block, " PARAMETERS ", RQ_LOCAL double *tile) {\n" body "\n}"

typedef struct row {
    const char *code, *effects;
} row;

// clang-format off
static const row own_items[] = {
    {LOOP(""), ""},
    {LOOP("y[i] = x[i];"), "x:r y:w"},
    {LOOP("i[x] += *(y + i), counts[i]++;"), "x:rw y:r counts:rw"},
    {LOOP("const uint64_t j = i; double *p = &x[j]; *p = (p + 1)[-1];"), "x:rw"},
    {LOOP("cells[i].a = cells[i].row[n] + cells[i].row[3], cells[i].flag = 1;"), "cells:rw"},
    {LOOP("cell c = cells[i]; cells[i] = c;"), "cells:rw"},
    {LOOP("((char *)(x + i))[7] = ((int64_t *)y)[i];"), "x:w y:r"},
    {LOOP("memcpy(x + i, y + i, 8), frexp(1.0, counts + i);"), "x:w y:r counts:w"},
    {LOOP("set(x + i), set_at(x, i), *item(x, i) = get(same(y) + i);"), "x:w y:r"},
    {LOOP("*(n ? x + i : y + i) = 1;"), "x:w y:w"},
    {LOOP("y[i] = sizeof x[0]++ + (&x[n] - x) + (cells->row != 0) + _Generic(*counts = 1, default: 1);"), "y:w"},
    {"RQ_KERNEL void k(rq_index i, double (*rows)[3]) { rows[i][0] = rows[i][2]; }", "rows:rw"},
    {"RQ_KERNEL void k(rq_index i, double _Complex *z) { __imag__ z[i] = 1, z[i] *= z[i]; }", "z:rw"},
};

static const row other_items[] = {
    {LOOP("x[i] = x[i + 1] + y[0];"), "x:Rw y:R"},
    {LOOP("x[i] = 1, x[n] = 2, (y + i)[1] = (y + i)[-1];"), "x:W y:RW"},
    {LOOP("x[counts[i]] = *(y - i);"), "x:W y:R counts:r"},
    {LOOP("x[(int)i] = y[(uint32_t)i], counts[(int64_t)(double)i] = 1;"), "x:W y:R counts:W"},
    {LOOP("(x + i)[i] = y[-i];"), "x:W y:R"},
    {LOOP("x[i] = 1; i++;"), "x:W"},
    {LOOP("rq_index *p = &i; *p = 0; x[i] = 1;"), "x:W"},
    {LOOP("rq_index j = i; again: x[j] = 1; if (j--) goto again;"), "x:W"},
    {LOOP("{ rq_index i = n; x[i] = 1; }"), "x:W"},
    {LOOP("x++, y = y + n; x[i] = y[i];"), "x:W y:R"},
    {LOOP("for (double *p = x + i; n--; p = p + 1) *p = 1;"), "x:W"},
    {LOOP("double *p = x + i; point(&p, x); *p = 1;"), "x:W"},
    {LOOP("*(n ? x + i : x) = 1;"), "x:W"},
    {LOOP("((float *)x)[i] = ((char *)y)[i];"), "x:W y:R"},
    {LOOP("*(double *)(counts + i) = ((char *)(x + i))[8];"), "x:R counts:W"},
    {LOOP("((cell *)(x + i))->flag = 1;"), "x:W"},
    {LOOP("cells[i].last[n] = 1;"), "cells:W"},
    {LOOP("cells->row[i] = 1;"), "cells:W"},
    {LOOP("((cell *)(x + i))->row[n] = 1;"), "x:W"},
    {LOOP("memset(x + i, 0, 16), memcpy(y + i, counts + i, n);"), "x:W y:W counts:R"},
    {LOOP("memmove(x + i, y + i, 16), counts[i] = strlen(name + i);"), "x:W y:R counts:w name:R"},
    {LOOP("modf(1.0, (double *)(counts + i)), x[i] = nan(name + i);"), "x:w counts:W name:R"},
    {LOOP("set_at(x, n), set_at(y + 1, i), *item(x + i, i) = 1;"), "x:W y:W"},
    {LOOP("set_at(x, (int)i), set_at(y + i, i);"), "x:W y:W"},
    {"static void swapped(rq_index a, rq_index b, double *p) { p[a] = 1; }" LOOP("swapped(n, i, x);"), "x:W"},
    {"static void next(double *p, rq_index j) { p[++j] = 1; }" LOOP("next(x, i);"), "x:W"},
    {"static void narrow(double *p, int j) { p[j] = 1; }" LOOP("narrow(x, i);"), "x:W"},
    {"RQ_KERNEL void inner(rq_index j, double *p) { p[j] = 1; }" LOOP("inner(n, x), inner(i, y);"), "x:W y:w"},
    {"RQ_KERNEL void k(rq_index i, rq_index j, double *x, double *y) { x[i] = y[j]; }", "x:W y:R"},
    {"RQ_KERNEL void k(rq_index i, int n, double a[][n]) { a[i][0] = ((double *)a)[i]; }", "a:RW"},
    {"RQ_KERNEL void k(rq_index i, int n, double a[][n]) { ((double *)a)[i] = 1; }", "a:W"},
    {"RQ_KERNEL void k(rq_index i, double (*rows)[3], int64_t n) { rows[i][n] = rows[i][3]; }", "rows:RW"},
    {"RQ_KERNEL void k(rq_index i, void *p) { ((char *)p)[i] = 1; }", "p:W"},
    {BLOCK("RQ_EACH_THREAD(block, t) tile[t] = x[t]; RQ_ONCE(block) y[block.index] = *tile;"), "x:R y:W"},
};

static const row hidden_places[] = {
    {LOOP("double (*rows)[counts[0]++] = 0;"), "counts:RW"},
    {LOOP("y[i] = sizeof(char[counts[i]]);"), "y:w counts:r"},
    {LOOP("typedef char row[(int)*x];"), "x:R"},
    {"RQ_KERNEL void k(rq_index i, int *n, double a[][*n]) {}", "n:R"},
    {LOOP("(void)(view){.count = counts[i]++}; double own[2] = {[1] = *x};"), "x:R counts:rw"},
    {LOOP("for (n = *x; *y; ++*counts) switch (*name) { default: do {} while (cells->a); }"), "x:R y:R counts:RW cells:R name:R"},
    {LOOP("*({ *y = 1; x; }) = 2;"), "x:W y:W"},
    {LOOP("*(y[i] = 0, x ?: y) = 1;"), "x:W y:W"},
    {LOOP("if (rq_on_device()) *x = 1; else *y = 1;"), "x:W y:W"},
    {LOOP("if (0) { inside: *x = 1; } else goto inside;"), "x:W"},
    {LOOP("*(volatile double *)x;"), "x:R"},
    {LOOP("__builtin_add_overflow(n, 1, counts + i), sincos(1, x + i, y);"), "x:w y:W counts:w"},
    {LOOP("*(double *)__builtin_assume_aligned(x, 8) = *(double *)memset(y, 0, 1);"), "x:W y:RW"},
    {LOOP("*strchr(name, 'a') = 1;"), "name:RW"},
    {"RQ_KERNEL void k(rq_index i, rq_exact *sums) { rq_exact_add(sums + i, 1); }", "sums:rw"},
    {BLOCK("RQ_EACH_INDEX(block, j, *counts, (rq_index)*x) {}"), "x:R counts:R"},
    {BLOCK("RQ_PRIVATE(double *, p); RQ_EACH_THREAD(block, t) RQ_MINE(p, t) = x; RQ_EACH_THREAD(block, t) *RQ_MINE(p, t) = 1;"), "x:W"},
};

static const row carried_pointers[] = {
    {LOOP("view w = {1, x}, copy; copy = w; *copy.items = 1;"), "x:W"},
    {LOOP("*view_of(x).items = *(view){.items = y}.items;"), "x:W y:R"},
    {LOOP("double *both[] = {x, y}; *both[n] = 1;"), "x:W y:W"},
    {LOOP("double *p = 0, *q = 0; while (n--) { if (p) *p = 1; p = q; q = x; }"), "x:W"},
    {LOOP("double *p, **q = &p, ***r = &q; **r = x; *p = 1;"), "x:W"},
    {LOOP("double *p, *q; *(p = q = x) = 1, p = y, *p++ = 2;"), "x:W y:W"},
    {"static void through(view w) { *w.items = 1; }" LOOP("through(view_of(x));"), "x:W"},
    /* These claim more than happens, since a callee cannot tell what lies beyond its parameters. */
    {"static void deep(view **w) { *(*w)->items = 1; }" LOOP("view w = {1, x}, *p = &w; deep(&p);"), "x:RW reads-elsewhere writes-elsewhere"},
    {"static void aliased(double **a, double **b, double *p) { *a = p, **b = 1; }" LOOP("double *p; aliased(&p, &p, x);"), "x:W writes-elsewhere"},
    {"static void swap(double **a, double **b) { double *t = *a; *a = *b, *b = t; }" LOOP("double *p = x, *q = 0; swap(&p, &q); *q = 1;"), "x:W writes-elsewhere"},
    {"static void link(double ***a, double *p) { **a = p; }" LOOP("double *p, **q = &p; link(&q, x); y[i] = *p;"), "x:RW y:w writes-elsewhere"},
};

static const row elsewhere[] = {
    {LOOP("y[i] = v.items[i];"), "y:w reads-elsewhere"},
    {LOOP("set(v.items), y[i] = v.count;"), "y:w writes-elsewhere"},
    {LOOP("table[i][i] = 1;"), "table:r writes-elsewhere"},
    {LOOP("table[i] = x;"), "table:w"},
    {LOOP("table[0] = x, *table[1] = 1;"), "x:W table:RW writes-elsewhere"},
    {LOOP("*(double *)address = *(double *)4096;"), "reads-elsewhere writes-elsewhere"},
    {LOOP("*(double *)((uintptr_t)(x + i) + 8) = 1;"), "x:W writes-elsewhere"},
    {LOOP("**(double **)x = 1;"), "x:R writes-elsewhere"},
    {LOOP("pun both = {.bits = address}; *both.pointer = 1;"), "writes-elsewhere"},
    {LOOP("y[i] = *(pun){.bits = address}.pointer;"), "y:w reads-elsewhere"},
    {LOOP("double *p; memcpy(&p, &address, 8); *p = 1;"), "writes-elsewhere"},
    {LOOP("view from = {1, x}, to; memcpy(&to, &from, sizeof to); *to.items = 1;"), "x:W writes-elsewhere"},
    {LOOP("double *p; for (int k = 0; k < 8; k++) ((char *)&p)[k] = ((char *)&x)[k]; *p = 1;"), "x:W writes-elsewhere"},
    {"static double *pointer_in(void *p) { return *(double **)p; }" LOOP("*pointer_in(&address) = 1;"), "writes-elsewhere"},
    {"RQ_KERNEL void k(rq_index i, view *all) { rq_atomic_add(all->items, 1); }", "all:R reads-elsewhere writes-elsewhere"},
    {"RQ_KERNEL void k(rq_block b, RQ_LOCAL double **tile) { RQ_ONCE(b) **tile = 1; }", "writes-elsewhere"},
    {LOOP("static double *const fixed = (double *)4096; *fixed = 1;"), "writes-elsewhere"},
    {"static const view fixed = {1, (double *)4096}, *const to = &fixed; static double peek(void) { return *to->items; }" LOOP("n = peek();"), "reads-elsewhere"},
    /* A variable whose address became an integer may be given any pointer. */
    {LOOP("double *p = 0; *(double **)(uintptr_t)&p = x; n = *p;"), "x:RW reads-elsewhere writes-elsewhere"},
    {LOOP("double *p = 0; *(uintptr_t *)(uintptr_t)&p = address; n = *p;"), "reads-elsewhere writes-elsewhere"},
    {LOOP("double *p = 0, **q = &p, **r; memcpy(&r, &q, 8); *r = x; n = *p;"), "x:RW reads-elsewhere writes-elsewhere"},
    {"static void poke(uintptr_t at, double *p) { *(double **)at = p; }" LOOP("double *p = 0; poke((uintptr_t)&p, x); n = *p;"), "x:RW reads-elsewhere writes-elsewhere"},
};

static const row atomics[] = {
    {LOOP("rq_atomic_add(counts + n, 1), rq_atomic_max(x + i, *y);"), "x:rwA y:R counts:RWA"},
    {LOOP("rq_atomic_exchange(counts, 1), rq_atomic_compare_exchange(counts, 1, *x);"), "x:R counts:RWA"},
    {"static void count(int *p) { rq_atomic_min(p, 1); }" LOOP("void (*f)(int *) = count; f(counts);"), "counts:RWA"},
    {LOOP("#pragma omp atomic\nx[n] *= 2;"), "x:RWA"},
    {LOOP("#pragma omp atomic write\nx[n] = 2;"), "x:RWA"},
    {LOOP("#pragma omp atomic capture\ny[i] = counts[n]++;"), "y:w counts:RWA"},
};

static const row calls[] = {
    {LOOP("void (*f)(double *) = set; f(x + i);"), "x:w"},
    {LOOP("void (*f)() = set_at; f(x, i), f(y, n);"), "x:w y:W"},
    {LOOP("static const struct { double *(*f)(double *); } all[] = {{same}}; *all[n].f(x) = 1;"), "x:W"},
    {LOOP("void *(*f)(void *, int, size_t) = memset; f(x + i, 0, 9);"), "x:W"},
    {LOOP("double (*f)(double, double *) = modf; f(1, x);"), "x:W"},
    {"static void apply(void f(double *), double *p) { f(p); }" LOOP("apply(set, x);"), "x:W"},
    {"static void late();" LOOP("late(x, n);") "static void late(p, j) double *p; int64_t j; { p[j] = 1; }", "x:W"},
    {"static void down(double *p, rq_index j) { p[j] = 1; if (j) down(p, j - 1); }" LOOP("down(x, i);"), "x:W recurses"},
    {"static void on(double *p, int m) { *p = 1; if (m) on(p + 1, m - 1); }" LOOP("on(x + i, n);"), "x:W recurses"},
    {"static void turn(double *a, double *b, double *c, int m) { if (m) turn(b, c, a, m - 1); else *a = 1; }" LOOP("turn(x, y, cells->row, n);"), "x:W y:W cells:W recurses"},
    {"static void turn(double *p, rq_index a, rq_index b) { p[a] = 1; if (a) turn(p, b, a); }" LOOP("turn(x, i, n);"), "x:W recurses"},
    {"static void odd(double *, int); static void even(double *p, int m) { if (m) odd(p, m - 1); }"
     "static void odd(double *p, int m) { even(p, m - 1), *p = 1, puts(\"\"); }" LOOP("even(x, n);"), "x:W prints recurses"},
    {"static void again(int m) { void (*f)(int) = again; if (m) f(m - 1); }" LOOP("again(n);"), "recurses"},
};

static const row prints_and_stops[] = {
    {LOOP("printf(\"%g\", x[i]);"), "x:r prints"},
    {LOOP("printf(\"%s\", name + i);"), "name:R prints"},
    {LOOP("printf(\"%-*.*s\", *counts, 2, name);"), "counts:R name:R reads-elsewhere prints"},
    {LOOP("puts(name);"), "name:R prints"},
    {LOOP("putchar(name[i]);"), "name:r prints"},
    {LOOP("if (x[i] < 0) abort();"), "x:r stops"},
    {LOOP("exit(counts[i]++);"), "counts:rw stops"},
    {"static void check(int m) { if (m) __assert_fail(\"m\", \"k.c\", 1, \"f\"); }" LOOP("void (*f)(int) = check; f(n);"), "stops"},
};

#define HOOKS(begin, end)                                                      \
    "typedef struct tally { double sum, *total; } tally;"                      \
    "static void begin(tally *t, rq_index worker) {" begin "}"                 \
    "static void end(tally *t, rq_index worker) {" end "}"                     \
    "RQ_HOOKS(tally, begin, end, 0);"                                          \
    "RQ_KERNEL void k(rq_index i, double *x, tally *t) "
#define REDUCER(identity, merge)                                               \
    "static view none(void) {" identity "return (view){0}; }"                  \
    "static view merge(view a, view b) {" merge "return a; }"                  \
    "RQ_REDUCER(best, view, none, merge);"                                     \
    "RQ_KERNEL void k(rq_index i, double *x, best *b) "

static const row mechanisms[] = {
    {"RQ_KERNEL void k(rq_index i, double *x, rq_sum_f64 *sum) { rq_combine(sum, x[i]); }", "x:r"},
    {HOOKS("t->sum = 0;", "") "{ t->sum += x[i]; }", "x:r"},
    {HOOKS("t->sum = *t->total;", "") "{}", "reads-elsewhere"},
    {HOOKS("", "t->total[worker] = t->sum;") "{}", "writes-elsewhere"},
    {HOOKS("", "*t->total = 1;") "{ t->total = x + i; }", "x:W writes-elsewhere"},
    {HOOKS("puts(\"\");", "abort();") "{}", "prints stops"},
    {HOOKS("", "if (worker) end(t, worker - 1);") "{}", "recurses"},
    {REDUCER("", "") "{ best_combine(b, view_of(x)); }", ""},
    {REDUCER("", "a.count = *b.items;") "{ best_combine(b, view_of(x + i)); }", "x:R reads-elsewhere"},
    {REDUCER("", "*a.items = 1;") "{}", "writes-elsewhere"},
    {REDUCER("puts(\"\");", "abort();") "{}", "prints stops"},
};
// clang-format on

typedef struct table {
    const row *rows;
    size_t count;
} table;

static bool has_effects(const row *checked)
{
    char *found = effects_in_file(text("%s%s", shared, checked->code));
    const bool agrees = strcmp(found, checked->effects) == 0;
    if (!agrees) {
        print_error("%s\nhas \"%s\", not \"%s\"\n\n", checked->code, found, checked->effects);
    }
    free(found);
    return agrees;
}

static void check_table(void **state)
{
    const table *checked = *state;
    size_t right = 0;
    for (size_t k = 0; k < checked->count; k++) {
        right += has_effects(&checked->rows[k]);
    }
    assert_int_equal(right, checked->count);
}

/* A pattern written out for each number below `count`. */
static const char *numbered(const char *pattern, int count)
{
    char *whole = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&whole, &size);
    for (int k = 0; k < count; k++) {
        for (const char *next = pattern; *next; next++) {
            *next == '#' ? fprintf(out, "%d", k) : fputc(*next, out);
        }
    }
    fclose(out);
    const char *kept = text("%s", whole);
    free(whole);
    return kept;
}

/* At a cost of the square of these counts, each would be refused for its memory. */
static void many_targets_cost_no_more_than_their_sum(void **state)
{
    (void)state;
    const char *through_a_table = text("%s static void (*const all[])(double *) = {%s set};" LOOP("%s"),
                                       numbered("static void f#(double *p) { (void)p; }", 8000), numbered("f#,", 8000),
                                       numbered("all[n + #](x + i);", 8000));
    assert_true(has_effects(&(row){through_a_table, "x:w"}));
    const char *among_tables = text("%s" LOOP("const double *p = y; %s"), numbered("static const double a#[2];", 16000),
                                    numbered("if (n == #) p = a#; x[i] += *p;", 16000));
    assert_true(has_effects(&(row){among_tables, "x:rw y:R"}));
}

static void a_pointer_to_too_many_variables_is_refused(void **state)
{
    (void)state;
    char *found = effects_in_file(text("%s" LOOP("double *p; %s"), shared, numbered("double v#; p = &v#;", 2049)));
    assert_contains(found, "a pointer in 'k' may lead to more than 2048 variables");
    free(found);
}

static void spans_and_weights_claim_no_more_than_holds(void **state)
{
    (void)state;
    static const row rows[] = {
        {LOOP("y[i] = x[i - 1] + x[i + 2];"), "x:8*i+[-8,24) rounds-alike"},
        {LOOP("y[i] = get(x + i + 1) * cells->row[n];"), "x:8*i+[8,16) cells:0*i+[8,40) rounds-alike"},
        {LOOP("y[i] = x[0] + x[i];"), "rounds-alike"},
        {LOOP("y[i] = x[n + 1] + *(y - (i + 1)) + counts[(int)i + 1];"), "rounds-alike"},
        {LOOP("y[i] = x[i + 1]; i++;"), "rounds-alike"},
        {LOOP("if (rq_on_device()) y[i] = x[i + 1]; else y[i] = x[i + 2] + x[n];"), "rounds-alike"},
        {LOOP("do y[i] = sqrt(x[i]); while (0);"), "rounds-alike"},
        {LOOP("y[i] = exp(x[i]);"), ""},
        {"RQ_KERNEL void k(rq_index i, double _Complex *z) { z[i] *= z[i]; }", ""},
        {LOOP("y[i] = exp(x[i]) + sin(x[i]) + log(x[i]);"), "heavy brief"},
        {LOOP("for (int d = 1; d <= 4; d++) for (int e = 0; e < 9; e++) y[i] *= d + e;"), "heavy brief"},
        {LOOP("rq_index j; for (j = i - 1; j <= i + 1; ++j) y[i] *= j;"), "heavy brief"},
        {LOOP("for (int d = 0; d < 40; d++) for (int e = 0; e < 40; e++) y[i] *= d + e;"), "heavy"},
        {LOOP("for (int d = 0; d < n; d++) y[i] *= d;"), "heavy"},
        {LOOP("for (rq_index j = i; j < 4; j++) y[i] *= j;"), "heavy"},
        {LOOP("for (int d = 0; d < 4; d += n) y[i] *= d;"), "heavy"},
        {LOOP("for (int d = 0; d < 4096; d += 1024) y[i] *= d;"), "heavy brief"},
        {LOOP("for (int d = 0; y[i] < 10; d++) y[i] *= d;"), "heavy"},
        {LOOP("int64_t d = n; for (d -= 0; d < 4; d++) y[i] *= d;"), "heavy"},
        {LOOP("while (*(volatile int *)counts) {}"), "counts:0*i+[0,4) heavy"},
        {LOOP("again: if (n--) goto again;"), "heavy"},
        {"static void spin(int64_t m) { for (; m; m--) {} }" LOOP("spin(n);"), "heavy"},
        {LOOP("void (*f)(double *) = set; f(x + i);"), "heavy"},
    };
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++) {
        char *found = traits_in_file(text("%s%s", shared, rows[k].code));
        assert_string_equal(found, rows[k].effects);
        free(found);
    }
}

// clang-format off
#define TABLE(rows) {#rows, check_table, NULL, NULL, &(table){rows, sizeof rows / sizeof *rows}}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        TABLE(own_items),
        TABLE(other_items),
        TABLE(hidden_places),
        TABLE(carried_pointers),
        TABLE(elsewhere),
        TABLE(atomics),
        TABLE(calls),
        TABLE(prints_and_stops),
        TABLE(mechanisms),
        cmocka_unit_test(spans_and_weights_claim_no_more_than_holds),
        cmocka_unit_test(many_targets_cost_no_more_than_their_sum),
        cmocka_unit_test(a_pointer_to_too_many_variables_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
