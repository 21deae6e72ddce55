/* What cannot work on a device, or would work differently, is refused by file and line and leaves no output. */
#include "project.h"

#include <string.h>
#include <unistd.h>

/* One line of code, and a part of the message that it gets. */
typedef struct refusal {
    const char *code, *reason;
} refusal;

#define SIGNATURE(parameters) "RQ_KERNEL void k(rq_index i, " parameters ") {}"
#define LOOP(body) "RQ_KERNEL void k(rq_index i, double *x) { " body " }"
#define BLOCK(body) "RQ_KERNEL void k(rq_block block, double *x) { " body " }"

static const char shared_header[] = "typedef struct { void (*call)(int); } callback;\n"
                                    "typedef struct { int n; callback inner[2]; } nested;\n"
                                    "typedef struct { char bytes[4090]; } large;\n"
                                    "typedef struct { char bytes[600000]; } huge;\n"
                                    "typedef struct { _Alignas(128) int n; } sparse;\n";

/* The code is on line 4. */
static void check_refusal(const char *code, const char *reason)
{
    write_file("shared.h", shared_header);
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "#include <math.h>\n#include \"shared.h\"\n%s\n", code));
    leave_earlier_outputs();
    const outcome result = quick_runq_cc("-c", "k.rq.c", "-o", "k.o", "-MD");
    if (result.status != 1 || !strstr(result.err, "k.rq.c:4:") || !strstr(result.err, "error: ") ||
        !strstr(result.err, reason)) {
        fail_msg("%.200s\nshould be refused on line 4 with \"%s\", but ended with %d:\n%s", code, reason, result.status,
                 result.err);
    }
    assert_string_equal(run("ls", "-A").out, "k.rq.c\nshared.h\n");
}

#define assert_refused(table)                                      \
    for (size_t k = 0; k < sizeof(table) / sizeof *(table); k++) { \
        check_refusal((table)[k].code, (table)[k].reason);         \
    }

static void signatures_that_cannot_be_launched_are_refused(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {SIGNATURE("long double x"), "devices have no long double"},
        {SIGNATURE("const double long *x"), "devices have no long double"},
        {SIGNATURE("double (*f)(double)"), "parameter 'f' of kernel 'k' is a function pointer"},
        {"typedef int step(void); " SIGNATURE("step f"), "is a function pointer"},
        {SIGNATURE("nested n"), "holds a function pointer"},
        {SIGNATURE("const callback *c"), "holds a function pointer"},
        {SIGNATURE("int n, ..."), "kernel 'k' is variadic"},
        {"RQ_KERNEL double k(rq_index i) { return 0; }", "must return void"},
        {"RQ_KERNEL void *k(rq_index i) { return 0; }", "must return void"},
        {SIGNATURE("large l, double *x"), "take 4104 bytes, and the most is 4096"},
        {SIGNATURE("sparse s"), "aligned to 128 bytes, and the most is 64"},
        {"RQ_KERNEL void k(int64_t i) {}", "must take an rq_index or an rq_block first"},
        {"RQ_KERNEL void k(void) {}", "must take an rq_index or an rq_block first"},
        {SIGNATURE("rq_index j, rq_index l, rq_index m, rq_index n"), "more than 4 rq_index"},
        {SIGNATURE("rq_block block"), "can only come first"},
        {SIGNATURE("rq_sum_f64 total"), "is a reducer, so it must be a pointer"},
        {SIGNATURE("rq_sum_f64 **total"), "a launcher cannot name"},
        {SIGNATURE("RQ_LOCAL double *tile"), "is for block kernels"},
        {"RQ_KERNEL void k(rq_block b, RQ_LOCAL void *tile) {}", "must point to the type of its items"},
        {"typedef struct { int n; } own; " SIGNATURE("own o"), "define the struct in a header"},
        {"enum __attribute__((packed)) e { A }; " SIGNATURE("enum e a"), "not the size of an int"},
        {SIGNATURE("int n, double a[n][n]"), "variable-length arrays"},
        {"RQ_KERNEL void k(rq_index i);", "declared but never defined"},
        {"RQ_KERNEL int k;", "RQ_KERNEL is for functions"},
        {"RQ_HOOKS(struct s, a, b, true);", "takes the name of a typedef"},
    };
    assert_refused(refusals);
}

static void code_that_devices_lack_or_read_otherwise_is_refused(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {LOOP("int one(void) { return 1; } x[i] = one();"), "cannot be declared inside another"},
        {LOOP("x[i] = (long double)i / 3;"), "devices have no long double"},
        {LOOP("x[i] = i / 3.0L;"), "3.0L is a long double"},
        {LOOP("x[i] = sqrtl(2);"), "'sqrtl' is not part of the kernel language"},
        {LOOP("x[i] = strlen(\"\");"), "'strlen' is not part of the kernel language"},
        {"double f(double); " LOOP("x[i] = f(1);"), "'f' is not defined in this file"},
        {"extern const double g; " LOOP("x[i] = g;"), "'g' is not defined in this file"},
        {"double scale = 2; " LOOP("x[i] = scale;"), "'scale' is a static variable that can change"},
        {"static const double *p; static double f(void) { return *p; } " LOOP("x[i] = f();"), "'p' is a static"},
        {LOOP("static int calls; x[i] = calls++;"), "'calls' is a static variable that can change"},
        {LOOP("const int *p = (const int[]){1, 2}; x[i] = p[1];"), "compound literal"},
        {LOOP("const int *p = &(int){1}; x[i] = *p;"), "compound literal"},
        {LOOP("struct {} s; x[i] = sizeof s;"), "no members"},
        {LOOP("x[i] = sizeof(i < 1);"), "a comparison has another size"},
        {LOOP("double _Complex z = 1; x[i] = z;"), "'_Complex' is not part of the kernel language"},
        {LOOP("x[i] = _Generic(i, int: 1, default: 2);"), "no _Generic"},
        {LOOP("__asm__ volatile(\"\" ::: \"memory\");"), "inline assembly"},
        {LOOP("double row[i + 1]; x[i] = sizeof row;"), "variable-length arrays"},
        {LOOP("x[i] = ({ int n = 1; n; });"), "statement expressions"},
        {LOOP("__builtin_prefetch(x);"), "devices lack '__builtin_prefetch'"},
        {"#include <time.h>", "no other header of the system"},
        {"#if RQ_ON_DEVICE\n#endif", "error"},
    };
    assert_refused(refusals);
}

static void thread_loops_that_break_the_rules_are_refused(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {BLOCK("RQ_EACH_THREAD(block, t) { if (t > 3) break; }"), "'break' cannot be inside RQ_EACH_THREAD"},
        {BLOCK("RQ_EACH_INDEX(block, j, 0, 9) { while (j) return; }"), "'return' cannot be inside RQ_EACH_INDEX"},
        {BLOCK("RQ_ONCE(block) rq_block_barrier(block);"), "'rq_block_barrier' cannot be inside RQ_ONCE"},
        {BLOCK("RQ_ONCE(block) RQ_EACH_THREAD(block, t) x[t] = 0;"), "'RQ_EACH_THREAD' cannot be inside"},
        {BLOCK("double s = 0; RQ_EACH_THREAD(block, t) s += x[t];"), "'s' is declared outside RQ_EACH_THREAD"},
        {BLOCK("double s[2]; RQ_EACH_THREAD(block, t) s[t & 1] = t;"), "'s' is declared outside"},
        {BLOCK("RQ_PRIVATE(int, n); RQ_ONCE(block) *x = rq_block_sum(block, n);"), "'rq_block_sum' cannot be inside"},
        {"void f(rq_block b) { RQ_ONCE(b) {} } " BLOCK("RQ_ONCE(block) f(block);"), "'f' cannot be inside RQ_ONCE"},
        {BLOCK("RQ_EACH_THREAD(block, t) *x++ = t;"), "'x' is declared outside"},
        {BLOCK("RQ_EACH_THREAD(block, t) for (; t < 9; t += block.size) x[t] = 0;"), "'t' is the variable of"},
        {BLOCK("RQ_EACH_THREAD(block, t) if (t) goto end; end:;"), "'goto' cannot leave or enter RQ_EACH_THREAD"},
        {BLOCK("again: RQ_ONCE(block) if (*x) goto again;"), "'goto' cannot leave or enter RQ_ONCE"},
        {BLOCK("RQ_PRIVATE(int, n); RQ_EACH_INDEX(block, j, 0, 9999) RQ_MINE(n, j) = 0;"), "RQ_MINE takes a thread"},
        {BLOCK("RQ_PRIVATE(int, n); RQ_EACH_THREAD(block, t) x[t] = RQ_MINE(n, t ^ 1);"), "the thread's own variable"},
        {BLOCK("RQ_PRIVATE(int, n); *x = RQ_MINE(n, 0);"), "RQ_MINE is for a thread loop"},
        {BLOCK("RQ_PRIVATE(int, n); RQ_EACH_THREAD(block, t) n[t] = 0;"), "'n' is RQ_PRIVATE: write RQ_MINE(n, t)"},
        {BLOCK("RQ_PRIVATE(int, n) = 0;"), "RQ_PRIVATE takes no value"},
        {BLOCK("RQ_LOCAL double tile[64];"), "shared memory cannot be declared here"},
    };
    assert_refused(refusals);
}

static void updates_that_each_gpu_thread_would_repeat_are_refused(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {"RQ_KERNEL void k(rq_block b, rq_sum_f64 *s) { rq_combine(s, 1); }", "'rq_combine' is outside the thread"},
        {BLOCK("RQ_PRIVATE(int, n); rq_atomic_add(x, rq_block_sum(block, n));"), "'rq_atomic_add' is outside"},
        {"void f(double *x) { rq_atomic_add(x, 1); } " BLOCK("f(x);"), "'f' is outside the thread loops"},
        {"void f(rq_block b, double *x) { RQ_ONCE(b) {} rq_atomic_add(x, 1); } " BLOCK("f(block, x);"), "is outside"},
        {BLOCK("x[block.index] += 1;"), "'x' is outside the thread loops"},
        {BLOCK("*x *= 2;"), "put it in RQ_ONCE(block)"},
        {BLOCK("++x[0];"), "put it in RQ_ONCE(block)"},
    };
    assert_refused(refusals);
}

static void plain_mistakes_get_the_compilers_own_message(void **state)
{
    (void)state;
    static const refusal refusals[] = {
        {LOOP("x[i] = 1"), "expected"},
        {LOOP("x[i] = y;"), "undeclared"},
        {LOOP("x[i].y = 1;"), "struct"},
        {LOOP("rq_no_such_function(x);"), "implicit declaration"},
        {"RQ_KERNEL void k(rq_index i) {\n\n", "never closed"},
        {"RQ_KERNEL void k(rq_index i) { RQ_KERNEL void next(rq_index i) {}", "never closed"},
        {"RQ_KERNEL void k(rq_index i", "before the end of the file"},
    };
    assert_refused(refusals);
}

static const char *repeated(const char *piece, size_t count)
{
    const char *half = count > 1 ? repeated(piece, count / 2) : "";
    return text("%s%s%s", half, half, count % 2 ? piece : "");
}

static void input_past_the_limits_is_refused_at_once(void **state)
{
    (void)state;
    const char *too_deep = "nested more than 256 levels deep";
    check_refusal(text(LOOP("x[i] = %s1%s;"), repeated("(", 100000), repeated(")", 100000)), too_deep);
    check_refusal(text(LOOP("%s;"), repeated("if (i) ", 300)), too_deep);
    check_refusal(text(SIGNATURE("int %sp"), repeated("*", 300)), too_deep);
    check_refusal(text(LOOP("int %s;"), repeated("n", 1025)), "longer than 1024 bytes");
    check_refusal("huge zero(void) { huge h = {{0}}; return h; } huge first(huge a, huge b) { return a; } "
                  "RQ_REDUCER(wide, huge, zero, first); " SIGNATURE("wide *a, wide *b"),
                  "the reducers of kernel 'k' take 1200000 bytes");

    assert_int_equal(truncate("k.rq.c", (64 << 20) + 1), 0);
    assert_contains(quick_runq_cc("-c", "k.rq.c").err, "larger than the limit of 64 MiB");
}

/* Each cast that the embedded source needs spells a type that holds two casts to the type before it. */
static void a_small_file_cannot_take_all_the_memory(void **state)
{
    (void)state;
    const char *code = "void *v; int (*p0)[1];";
    for (int k = 0; k < 60; k++) {
        code = text("%s int (*p%d)[sizeof(p%d = v) + sizeof(p%d = v)];", code, k + 1, k, k);
    }
    write_file("k.rq.c", text(INCLUDE_KERNEL_H LOOP("%s"), code));
    assert_contains(quick_runq_cc("-c", "k.rq.c").err,
                    "k.rq.c:1: error: the declarations are too many or too intricate");
}

static void what_only_resembles_a_mistake_is_accepted(void **state)
{
    (void)state;
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "extern int n;\n"
                                               "static double unused_by_kernels;\n"
                                               "void count(rq_block b, double *x) { rq_atomic_add(x, b.size); }\n"
                                               "RQ_KERNEL void k(rq_block block, int n, double *x, rq_loc_f64 *p) {\n"
                                               "    RQ_PRIVATE(int, mine);\n"
                                               "    int local[1] = {0}, *alias = local;\n"
                                               "    alias[0] += 1; x += n; n += *x++; n++; x[1] = n * x[0];\n"
                                               "    if (n < 0) goto end;\n"
                                               "    RQ_EACH_THREAD(block, t) {\n"
                                               "        const int thread = t;\n"
                                               "        RQ_MINE(mine, thread) = RQ_MINE(mine, (int)t) = 0;\n"
                                               "        if (t) goto next;\n"
                                               "        count(block, x);\n"
                                               "        next:;\n"
                                               "    }\n"
                                               "    end:\n"
                                               "    RQ_EACH_THREAD(block, t) {\n"
                                               "        int sum = 0xE1L & (int){1};\n"
                                               "        for (int j = 0; j < n; j++) { if (x[j] < 0) break; sum++; }\n"
                                               "        switch (t) { case 1 ? 2 : 3: break; default: continue; }\n"
                                               "        *x = sum; ++x[t]; ++*x; *(double *)x = 1; p->index++;\n"
                                               "        if (t == 0) x[0] = sizeof(t < 1 ? 1 : 2); %s\n"
                                               "    }\n"
                                               "}\n",
                              repeated("else if (t == 1) x[1] = 1;", 300)));
    assert_succeeds(quick_runq_cc("-c", "k.rq.c"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(signatures_that_cannot_be_launched_are_refused),
        test_in_new_folder(code_that_devices_lack_or_read_otherwise_is_refused),
        test_in_new_folder(thread_loops_that_break_the_rules_are_refused),
        test_in_new_folder(updates_that_each_gpu_thread_would_repeat_are_refused),
        test_in_new_folder(plain_mistakes_get_the_compilers_own_message),
        test_in_new_folder(input_past_the_limits_is_refused_at_once),
        test_in_new_folder(a_small_file_cannot_take_all_the_memory),
        test_in_new_folder(what_only_resembles_a_mistake_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
