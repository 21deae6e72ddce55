/* A caller links with a module whose signatures it was compiled for, and with no other. */
#include "project.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST(parameters) "RQ_KERNEL void first(rq_index i, " parameters ") {}\n"
#define SECOND "RQ_KERNEL void second(rq_index i) {}\n"
#define USUAL_KERNELS FIRST("int a, int b, const outer *p, rq_sum_f64 *r") SECOND
#define TYPES(real, members, modes)                                                           \
    "typedef " real " real; typedef struct { " members " } inner; enum mode { " modes " };\n" \
    "typedef struct outer { inner *to; enum mode mode; struct outer *next; } outer;\n"
#define USUAL_MEMBERS "real x, y; int low : 3, high : 5;"
#define USUAL_TYPES TYPES("float", USUAL_MEMBERS, "ON, OFF")

/* Builds k.o and its launchers, and returns the object's symbols. */
static const char *symbols_for(const char *types, const char *kernels)
{
    write_file("types.h", types);
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "#include \"types.h\"\n%s", kernels));
    assert_succeeds(quick_runq_cc("--fortran", "-c", "k.rq.c", "-o", "k.o"));
    return run("nm", "--extern-only", "--defined-only", "--format=just-symbols", "k.o").out;
}

static void a_new_body_leaves_the_launchers_as_they_are(void **state)
{
    (void)state;
    symbols_for(USUAL_TYPES, USUAL_KERNELS);
    const char *header = read_file("k.rq.h", NULL), *fortran = read_file("k.rq.f90", NULL);
    assert_int_equal(remove("k.rq.h") || remove("k.rq.f90"), 0);
    symbols_for(USUAL_TYPES, "\n#include <math.h>\nstruct own { double d; };\n"
                             "static double root(struct own o) { return sqrt(o.d); }\n"
                             "RQ_KERNEL void first(rq_index j, int a, int b, const outer *p, rq_sum_f64 *r)\n"
                             "{ rq_combine(r, root((struct own){p->to->x})); }\n" SECOND);
    assert_string_equal(read_file("k.rq.h", NULL), header);
    assert_string_equal(read_file("k.rq.f90", NULL), fortran);
}

static void any_change_to_the_signatures_gives_another_symbol(void **state)
{
    (void)state;
    static const char *const changes[][2] = {
        {USUAL_TYPES, SECOND FIRST("int a, int b, const outer *p, rq_sum_f64 *r")},
        {USUAL_TYPES, FIRST("int a, int b, const outer *p, rq_sum_f64 *r")},
        {USUAL_TYPES, FIRST("int b, int a, const outer *p, rq_sum_f64 *r") SECOND},
        {USUAL_TYPES, FIRST("float a, int b, const outer *p, rq_sum_f64 *r") SECOND},
        {USUAL_TYPES, FIRST("int a, int b, const outer *p, rq_max_f64 *r") SECOND},
        {TYPES("int", USUAL_MEMBERS, "ON, OFF"), USUAL_KERNELS},
        {TYPES("float", "real y, x; int low : 3, high : 5;", "ON, OFF"), USUAL_KERNELS},
        {TYPES("float", "real x, y; int low : 4, high : 4;", "ON, OFF"), USUAL_KERNELS},
        {TYPES("float", USUAL_MEMBERS, "OFF, ON"), USUAL_KERNELS},
        {"#pragma pack(2)\n" USUAL_TYPES "#pragma pack()\n", USUAL_KERNELS},
    };
    const char *usual = symbols_for(USUAL_TYPES, USUAL_KERNELS);
    for (size_t k = 0; k < sizeof changes / sizeof *changes; k++) {
        assert_string_not_equal(symbols_for(changes[k][0], changes[k][1]), usual);
    }
}

static void a_struct_that_changed_behind_the_header_does_not_compile(void **state)
{
    (void)state;
    symbols_for("typedef struct { int a, b; } pair;\n", FIRST("pair p"));
    write_file("types.h", "typedef struct { int b, a; } pair;\n");
    assert_fails_with(run(C_COMPILER, text("-I%s", source_path("core/include")), "-fsyntax-only", "k.rq.h"),
                      "first_p_has_the_offsets_that_runq_cc_saw");
}

static void write_constant_sum(const char *value)
{
    write_file("k.rq.c", text(INCLUDE_KERNEL_H "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total)\n"
                                               "{ rq_combine(total, %s); }\n",
                              value));
}

/* Builds NAME.o from k.rq.c, and NAME-caller.o, whose function NAME prints the kernel's result. */
static void build_with_caller(const char *name, const char *flag)
{
    assert_succeeds(quick_runq_cc(flag, "-c", "k.rq.c", "-o", text("%s.o", name)));
    write_file("caller.c", sum_program);
    assert_succeeds(run(C_COMPILER, text("-I%s", source_path("core/include")), text("-Dmain=%s", name), "-c",
                        "caller.c", "-o", text("%s-caller.o", name)));
}

static void a_stale_caller_or_a_stale_object_beside_the_new_one_does_not_link(void **state)
{
    (void)state;
    build_with_caller("old", "-O0");
    write_constant_sum("1");
    build_with_caller("edited", "-O0");
    assert_contains(run("ld", "-r", "old.o", "edited.o", "-o", "both.o").err, "multiple definition of `rq_module_k_");

    write_file("k.rq.c", INCLUDE_KERNEL_H SECOND SUM_KERNEL);
    build_with_caller("longer", "-O0");
    assert_contains(run(C_COMPILER, "old-caller.o", "longer.o").err, "undefined reference to `rq_module_k_");
}

static void namesakes_and_configurations_each_run_their_own_code(void **state)
{
    (void)state;
    assert_int_equal(mkdir("twin", 0700) || chdir("twin"), 0);
    write_constant_sum("3");
    build_with_caller("third", "-DVALUE=1");
    assert_int_equal(chdir(".."), 0);
    write_constant_sum("VALUE");
    build_with_caller("first", "-DVALUE=1");
    build_with_caller("second", "-DVALUE=2");

    write_file("main.c", "int first(void), second(void), third(void);\n"
                         "int main(void) { return first() || second() || third(); }\n");
    assert_succeeds(run("ar", "rc", "kernels.a", "first.o", "second.o", "twin/third.o"));
    link_program(C_COMPILER, "main.c", "first-caller.o", "second-caller.o", "twin/third-caller.o", "kernels.a");
    assert_string_equal(run("./program").out, "102030");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_sum(a_new_body_leaves_the_launchers_as_they_are),
        test_with_sum(any_change_to_the_signatures_gives_another_symbol),
        test_with_sum(a_struct_that_changed_behind_the_header_does_not_compile),
        test_with_sum(a_stale_caller_or_a_stale_object_beside_the_new_one_does_not_link),
        test_with_sum(namesakes_and_configurations_each_run_their_own_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
