/* The Fortran modules that runq-cc writes, in programs that gfortran builds. */
#include "project.h"

#include <string.h>

#define STRICT_FORTRAN "gfortran", "-std=f2018", "-Wall", "-Wextra", "-Werror", "-O2", "-c"

/* Writes main.f90, whose statements have a `queue`, and a range of `ten`. */
static void write_program(const char *uses, const char *declarations, const char *statements)
{
    write_file("main.f90", text("use, intrinsic :: iso_c_binding\nuse runq\n%s\nimplicit none\n%s\n"
                                "type(c_ptr) :: runner, queue\ntype(rq_range) :: ten\nten = rq_range1(10_rq_index)\n"
                                "call rq_check(rq_runner_create('host', runner))\n"
                                "call rq_check(rq_queue_create(runner, 0, queue))\n%s\n"
                                "call rq_queue_destroy(queue)\ncall rq_runner_destroy(runner)\nend\n",
                                uses, declarations, statements));
}

/* Builds NAME.o, and the Fortran modules in NAME.rq.o, from kernels that see types.h. */
static void build_kernels(const char *name, const char *flag, const char *kernels)
{
    need_program("gfortran");
    write_file(text("%s.rq.c", name), text(INCLUDE_KERNEL_H "#include \"types.h\"\n%s", kernels));
    assert_succeeds(quick_runq_cc("--fortran", flag, "-c", text("%s.rq.c", name), "-o", text("%s.o", name)));
    assert_succeeds(run(STRICT_FORTRAN, source_path("core/include/runq/runq.f90"), text("%s.rq.f90", name)));
}

static void assert_prints(const char *expected)
{
    assert_succeeds(run(STRICT_FORTRAN, "main.f90"));
    link_program(C_COMPILER, "main.o", "runq.o", "k.rq.o", "k.o", "-lgfortran");
    assert_string_equal(run("./program").out, expected);
}

static void a_program_may_spell_a_struct_out_itself(void **state)
{
    (void)state;
    write_file("types.h", "typedef struct { int32_t a, b; } pair;\n");
    build_kernels("k", "--prefix=f_",
                  SUM_KERNEL "RQ_KERNEL void mix(rq_block block, int n, float N, bool range, pair p,\n"
                             "                   RQ_LOCAL int *tile, rq_sum_i64 *total)\n"
                             "{ RQ_ONCE(block) rq_combine(total, n + (int)N + range + p.b); }\n");
    write_program("use f_k_rq",
                  "type, bind(C) :: pair\n  integer(c_int32_t) :: a, b\nend type\ntype(c_ptr) :: place\n"
                  "real(c_double) :: total\nreal(c_double), pointer :: left\ninteger(c_int64_t) :: mixed",
                  "place = rq_alloc(runner, RQ_MEMORY_PINNED, 8_c_size_t)\n"
                  "call rq_check(f_sum_launch(queue, ten, factor=3d0, total=total))\n"
                  "call rq_check(f_sum_launch_at(queue, ten, 2d0, place))\n"
                  "call rq_check(f_mix_launch(queue, rq_blocks(1, 4), 4000, 300.0, .true._c_bool, &\n"
                  "                           pair(0, 20), 4_rq_index, mixed))\n"
                  "call c_f_pointer(place, left)\nprint '(3(i0,1x))', nint(total), nint(left), mixed");
    assert_prints("135 90 4321\n");
}

static void an_array_sum_takes_a_length_and_a_local_variable_takes_nothing(void **state)
{
    (void)state;
    write_file("types.h", "");
    build_kernels(
        "k", "-O1",
        "RQ_KERNEL RQ_THREADS(4) void bin(rq_block block, RQ_SPECIALIZE(2) int step, rq_array_sum_f64 *bins)\n"
        "{ RQ_LOCAL double terms[4]; RQ_EACH_THREAD(block, t) terms[t] = t;\n"
        "  RQ_EACH_THREAD(block, t) rq_combine_at(bins, terms[3 - t], t / step); }\n");
    write_program(
        "use k_rq", "type(c_ptr) :: place\nreal(c_double), pointer :: sums(:)",
        "place = rq_alloc(runner, RQ_MEMORY_PINNED, 16_c_size_t)\ncall c_f_pointer(place, sums, [2])\nsums = 100\n"
        "call rq_check(bin_launch(queue, rq_blocks(3, 4), 2, bins=place, bins_length=2_rq_index))\n"
        "print '(2(i0,1x))', nint(sums)");
    assert_prints("115 103\n");
}

static const char model_types[] =
    "typedef enum { COLD = -2147483647 - 1, WARM = 7 } phase;\n"
    "typedef struct { char tag; struct { float w[2][3]; } inner[2]; phase state; _Alignas(32) double far; void *p; } "
    "model;\n"
    "typedef struct { double low, high; } bounds;\n"
    "static bounds none(void) { return (bounds){99, -99}; }\n"
    "static bounds both(bounds a, bounds b) { return (bounds){a.low < b.low ? a.low : b.low, a.high + b.high + 99}; }\n"
    "RQ_REDUCER(extent, bounds, none, both);\n"
    "typedef struct { int step; } walker;\n"
    "static void rest(walker *w, rq_index worker) {}\n"
    "RQ_HOOKS(walker, rest, rest, false);\n";

static const char model_kernel[] =
    "RQ_KERNEL void all(rq_index i, model model, walker *w, rq_exact_sum *e, rq_maxloc_f32 *top, extent *x)\n"
    "{ rq_combine(e, model.inner[1].w[1][0] + model.far + (model.state == COLD));\n"
    "  rq_combine_at(top, (float)(i * w->step % 7), i); extent_combine(x, (bounds){i + 4, -99}); }\n";

static const char model_variables[] = "type(model) :: m\ntype(rq_exact) :: e, twice\ntype(rq_loc_f32) :: top\n"
                                      "type(bounds) :: x";

static void structs_hooks_and_results_have_generated_types(void **state)
{
    (void)state;
    write_file("types.h", model_types);
    build_kernels("k", "-O0", model_kernel);
    write_program("use k_rq\nuse k_rq_types", model_variables,
                  "m%inner(2)%w(1, 2) = 20\nm%far = 300\nm%state = COLD\n"
                  "call rq_check(all_launch(queue, ten, m, walker(2), e, top, x))\n"
                  "call rq_exact_merge(twice, e)\ncall rq_exact_merge(twice, e)\ncall rq_exact_add(twice, 1d0)\n"
                  "print '(6(i0,1x))', nint(rq_exact_value(e)), nint(rq_exact_value(twice)), nint(top%value), &\n"
                  "  top%index, nint(x%low), c_sizeof(m)");
    assert_prints("3210 6421 6 3 4 96\n");
}

static void a_wrong_variable_does_not_compile(void **state)
{
    (void)state;
    static const char *const arguments[] = {"x, walker(2), e, top, x", "m, 2, e, top, x", "m, walker(2), d, top, x",
                                            "m, walker(2), e, wide, x", "m, walker(2), e, top, d"};
    write_file("types.h", model_types);
    build_kernels("k", "-O0", model_kernel);
    for (size_t k = 0; k < sizeof arguments / sizeof *arguments; k++) {
        write_program("use k_rq\nuse k_rq_types",
                      text("%s\nreal(c_double) :: d\ntype(rq_loc_f64) :: wide", model_variables),
                      text("call rq_check(all_launch(queue, ten, %s))", arguments[k]));
        assert_fails_with(run("gfortran", "-fsyntax-only", "main.f90"), "Type mismatch");
    }
    write_program("use k_rq\nuse k_rq_types, only: model, bounds",
                  text("type, bind(C) :: walker\ninteger(c_int16_t) :: step\nend type\n%s", model_variables),
                  "call rq_check(all_launch(queue, ten, m, walker(2_c_int16_t), e, top, x))");
    assert_fails_with(run("gfortran", "-fsyntax-only", "main.f90"), "Type mismatch");
}

#define LONG_NAME "a_name_that_runs_on_for_more_than_the_sixty_three_characters_of_fortran"

static void what_fortran_cannot_express_keeps_its_size_and_a_type_of_its_own(void **state)
{
    (void)state;
    write_file("types.h",
               "typedef union { float f; int32_t i; } word;\n"
               "typedef struct { unsigned low : 4, high : 12; } bits;\n"
               "typedef struct __attribute__((packed)) { char c; int32_t n; } tight;\n"
               "typedef struct { int x, X, _y, " LONG_NAME "; word w; } real;\n"
               "struct Word { struct " LONG_NAME " { short s; } held; enum { c_int, WORD } e; double rest[]; };\n");
    build_kernels("k", "-O0",
                  "RQ_KERNEL void odd(rq_index i, word w, bits b, tight t, real r, struct Word *p, rq_sum_i32 *total)\n"
                  "{ if (i == 0) rq_combine(total, w.i + b.high + t.n + r.X + r._y + r.w.i); }\n");
    write_program(
        "use k_rq\nuse k_rq_types", "type(word) :: w\ntype(bits) :: b\ntype(tight) :: t\ninteger :: total",
        "w = transfer(1, w)\nb = transfer(20 * 16, b)\nt%storage = int([9, 44, 1, 0, 0], c_int8_t)\n"
        "call rq_check(odd_launch(queue, ten, w, b, t, struct_real(0, 4000, 50000, 0, w), c_null_ptr, total))\n"
        "print '(2(i0,1x))', total, c_sizeof(t)");
    assert_prints("54322 5\n");
}

static void two_kernel_files_share_a_struct_and_link_with_lto_beside_c(void **state)
{
    (void)state;
    need_program("gcc");
    write_file("types.h", "typedef struct span { struct { int v[2]; } ends; } span;\n");
    build_kernels("j", "-O0",
                  "RQ_KERNEL void low(rq_index i, span s, rq_sum_i32 *t) { rq_combine(t, s.ends.v[0]); }\n");
    build_kernels("k", "-O0",
                  "RQ_KERNEL void high(rq_index i, struct span s, rq_sum_i32 *t) { rq_combine(t, s.ends.v[1]); }\n");
    write_file("side.c",
               "#include \"k.rq.h\"\n"
               "int side(rq_queue *queue)\n"
               "{ int32_t t; RQ_CHECK(high_launch(queue, rq_range1(1), (span){{{0, 7}}}, &t)); return t; }\n");
    write_program("use j_rq\nuse k_rq\nuse k_rq_types",
                  "interface\ninteger(c_int) function side(queue) bind(C)\nimport\ntype(c_ptr), value :: queue\n"
                  "end function\nend interface\ntype(span) :: s\ninteger :: a, b",
                  "s%ends%v = [1, 2]\ncall rq_check(low_launch(queue, ten, s, a))\n"
                  "call rq_check(high_launch(queue, ten, s, b))\nprint '(3(i0,1x))', a, b, side(queue)");
    assert_succeeds(run("gfortran", "-O2", "-flto", "-Werror=lto-type-mismatch", "-r",
                        text("-I%s", source_path("core/include")), source_path("core/include/runq/runq.f90"),
                        "j.rq.f90", "k.rq.f90", "main.f90", "side.c", "j.o", "k.o", "-flinker-output=nolto-rel",
                        "-nostdlib", "-o", "all.o"));
    link_program(C_COMPILER, "all.o", "-lgfortran");
    assert_string_equal(run("./program").out, "10 20 7\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_new_folder(a_program_may_spell_a_struct_out_itself),
        test_in_new_folder(an_array_sum_takes_a_length_and_a_local_variable_takes_nothing),
        test_in_new_folder(structs_hooks_and_results_have_generated_types),
        test_in_new_folder(a_wrong_variable_does_not_compile),
        test_in_new_folder(what_fortran_cannot_express_keeps_its_size_and_a_type_of_its_own),
        test_in_new_folder(two_kernel_files_share_a_struct_and_link_with_lto_beside_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
