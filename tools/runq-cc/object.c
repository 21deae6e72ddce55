/* Compiles the host code, and joins it with the module's bytes into an object whose other symbols are local. */
#include "arithmetic.h"
#include "build.h"
#include "files.h"
#include "module_format.h"
#include "module_note.h"

#include <stdlib.h>
#include <string.h>

#define AVX2_FLAGS "-mavx2 -mpopcnt -mfma -mbmi -mbmi2"

/* A block kernel's frame has room for 1,024 threads' variables, and probes would touch every page of it. */
#define FRAME_FLAGS "-fno-stack-clash-protection"

/* A loop that is one chain of scalar sums waits for each. An addition takes about half as long as a fused one. */
#define QUICK_SUMS "--param=avoid-fma-max-bits=64"

/* Printed code has more brackets than the user wrote. */
#define DEEP_BRACKETS "-fbracket-depth=2048"

/* The first runs on every processor, and the others are for x86-64. */
static const struct {
    const char *name, *flags;
    int vector_bits;
} instruction_sets[] = {
    {"baseline", "", 0},
    {"avx2", AVX2_FLAGS, 256},
    {"avx512", AVX2_FLAGS " -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512cd -mprefer-vector-width=512", 512},
};

static size_t count_sets(const build *state)
{
    return state->is_for_x86 ? sizeof instruction_sets / sizeof *instruction_sets : 1;
}

/* For runq.f90, which cannot reach the inline functions of <runq/exact.h>. */
static const char exact_for_fortran[] =
    "#include <runq/exact.h>\n"
    "#define RQ_SHARED __attribute__((weak, visibility(\"default\")))\n"
    "RQ_SHARED double rq_fortran_exact_value(const rq_exact *sum) { return rq_exact_value(sum); }\n"
    "RQ_SHARED void rq_fortran_exact_add(rq_exact *sum, double value) { rq_exact_add(sum, value); }\n"
    "RQ_SHARED void rq_fortran_exact_merge(rq_exact *into, const rq_exact *from) { rq_exact_merge(into, from); }\n";

static const char *host_table_name(const build *state, size_t set)
{
    return format(state->run, "rq_host_code_%s", instruction_sets[set].name);
}

/* What host code needs that depends on the compiler. */
static const char *compiler_flags(build *state, int vector_bits)
{
    const long clang = predefined_number(state, "__clang_major__");
    if (clang == 0 && predefined_number(state, "__GNUC__") < 12) {
        return "-fstack-usage";
    }
    if (clang == 0) {
        /* <runq/host/lanes.h> needs first values to vectorise. A vector's load stalls on an array that was filled in
         * narrower pieces. */
        return format(state->run, "-fstack-usage -ftrivial-auto-var-init=pattern -DRQ_FIRST_VALUES " QUICK_SUMS " %s",
                      vector_bits ? format(state->run, "-mmove-max=%d -mstore-max=%d", vector_bits, vector_bits) : "");
    }
    if (clang >= 15) {
        return "-fstack-usage " DEEP_BRACKETS;
    }
    /* Earlier ones vectorise `a > b ? a - b : 0` wrongly where the difference that is not taken would overflow. */
    return clang >= 13 ? "-fstack-usage -fwrapv " DEEP_BRACKETS : "-fwrapv " DEEP_BRACKETS;
}

/* What the printed file needs. No macro of the command's may touch either. */
static const char *host_opening(build *state)
{
    text code = new_text(state->run);
    for (size_t k = 0; k < state->source.given_macros.count; k++) {
        put(&code, "#undef %s\n", state->source.given_macros.items[k]);
    }
    put(&code, "%s", include_line(state->run, format(state->run, "%srunq/assumptions.h", state->source.stub_folder)));
    put(&code, "#include <runq/host/entry.h>\n%s", vector_math(state));
    return code.bytes;
}

static job host_job(build *state, const char *printed, size_t set, const char *extra_flags, const char *object)
{
    context *run = state->run;
    text entries = new_text(run);
    for (size_t k = 0; k < state->source.entry_points.count; k++) {
        put(&entries, "RQ_HOST_KERNEL(%s), ", state->kernels[k].name);
    }
    const char *table = host_table_name(state, set);
    const char *code = format(run, "%s\n%s%sextern const rq_host_kernel %s[];\nconst rq_host_kernel %s[] = {%s};\n",
                              state->host_opening, set > 0 ? round_macros(state) : "", printed, table, table,
                              entries.size > 0 ? entries.bytes : "{0}");
    const char *flags =
        format(run, "%s %s %s " FRAME_FLAGS " %s", instruction_sets[set].flags,
               compiler_flags(state, instruction_sets[set].vector_bits), fast_math_flags(state), extra_flags);
    return compile_job(state, code, flags, object);
}

void add_host_jobs(build *state, job_list *jobs)
{
    context *run = state->run;
    state->host_opening = host_opening(state); /* It weighs the code, which rounds would add to. */
    add_vector_rounds(state, predefined_number(state, "__clang_major__") > 0);
    const char *printed = print_unit(&state->source, FOR_HOST);
    for (size_t set = 0; set < count_sets(state); set++) {
        const char *object = scratch_path(&state->jobs, ".o");
        const job compile = host_job(state, printed, set, "", object);
        const rq_image image = {"host", instruction_sets[set].name, RQ_HOST_LAYOUT_VERSION, NULL, 0};
        APPEND(run, *jobs, compile);
        APPEND(run, state->host_objects, object);
        APPEND(run, state->images, image);
    }
}

/* The baseline counts only where it is the one set. */
static size_t first_vector_set(const build *state)
{
    return count_sets(state) > 1 ? 1 : 0;
}

job_list vector_jobs(build *state, const char *extra_flags)
{
    job_list jobs = {0};
    const char *printed = print_unit(&state->source, FOR_HOST);
    for (size_t set = first_vector_set(state); set < count_sets(state); set++) {
        const job compile = host_job(state, printed, set, extra_flags, scratch_path(&state->jobs, ".o"));
        APPEND(state->run, jobs, compile);
    }
    return jobs;
}

const char *vector_set_name(const build *state, size_t index)
{
    return instruction_sets[first_vector_set(state) + index].name;
}

/* Makes all of an object's symbols local but one, and those that the linker must be able to merge. */
static job localize_job(const build *state, const char *objcopy, const char *object, const char *kept)
{
    const char *flags = format(state->run, "-w -G DW.ref.* -G __x86*thunk* -G rq_fortran_* -G %s", kept);
    job localize = {0};
    APPEND(state->run, localize.command, objcopy);
    append_all(state->run, &localize.command, split(state->run, flags, " "));
    APPEND(state->run, localize.command, object);
    return localize;
}

static text encode_module(const build *state)
{
    const module_contents contents = {.name = state->options.name,
                                      .source = state->embedded_source,
                                      .table_offset = (uint32_t)state->source.table_offset,
                                      .source_version = RQ_SOURCE_VERSION,
                                      .compile_flags = compile_flags(state),
                                      .kernel_count = (uint32_t)state->source.entry_points.count,
                                      .image_count = (uint32_t)state->images.count,
                                      .kernels = state->kernels,
                                      .images = state->images.items,
                                      .details = state->details,
                                      .bindings = describe_for_bindings(state),
                                      .has_effects = true,
                                      .has_types = true};
    text encoded = new_text(state->run);
    unsigned char *bytes = NULL;
    size_t size = 0;
    rq_error error;
    if (module_write(&contents, &bytes, &size, &error) != RQ_OK) {
        fail(state->run, TOOL_NAME, "%s", error.message);
    }
    put_bytes(&encoded, (const char *)bytes, size);
    free(bytes);
    return encoded;
}

/*
 * The rq_module. It lies in a group that is named after the source too. So a linker keeps one of several objects that
 * hold the same code, and reports two that differ, where weak symbols would have it choose in silence.
 */
static const char *descriptor_assembly(const build *state, size_t size)
{
    const char *name = state->symbol;
    text out = new_text(state->run);
    put(&out, ".pushsection .data.%s,\"awG\",%%progbits,%s.%s,comdat\n", name, name,
        short_digest(state->run, state->embedded_source));
    put(&out, ".balign 8\n.globl %s\n.hidden %s\n.type %s,%%object\n.size %s,%zu\n", name, name, name, name,
        sizeof(rq_module));
    put(&out, "%s:\n.long %d,%zu\n.quad rq_module_data,rq_host_code,0\n.popsection\n", name, RQ_MODULE_VERSION, size);
    return out.bytes;
}

/* C that defines the symbol. The assembler takes in megabytes of images much faster than a compiler would. */
static const char *module_code(build *state, const text *encoded)
{
    context *run = state->run;
    const char *path = scratch_path(&state->jobs, ".module");
    write_whole_file(run, path, encoded->bytes, encoded->size);
    const char *assembly = format(run, ".pushsection .rodata\n.balign %d\nrq_module_data:\n.incbin %s\n.popsection\n%s",
                                  MODULE_ALIGNMENT, quoted(run, path), descriptor_assembly(state, encoded->size));

    text code = new_text(run), tables = new_text(run);
    put(&code, "#include <runq/module.h>\n__asm__(%s);\n", quoted(run, assembly));
    for (size_t set = 0; set < count_sets(state); set++) {
        put(&code, "extern const rq_host_kernel %s[];\n", host_table_name(state, set));
        put(&tables, "%s, ", host_table_name(state, set));
    }
    put(&code, "const rq_host_kernel *const rq_host_code[] = {%s};\n", tables.bytes);
    if (state->options.fortran_module) {
        /* Fortran cannot name a variable without defining it. */
        put(&code, "extern rq_module %s;\n__attribute__((weak)) void *rq_fortran_%s(void) { return &%s; }\n%s",
            state->symbol, state->symbol + strlen("rq_"), state->symbol, exact_for_fortran);
    }
    put(&code, "__asm__(%s);\n", quoted(run, format(run, MODULE_NOTE_ASSEMBLY, state->symbol)));
    return code.bytes;
}

/* Calls the linker itself, since a compiler's wrapper such as mpicc would add its libraries. */
static job join_job(build *state, const char *module_object, const char *joined)
{
    job join = {0};
    APPEND(state->run, join.command, find_tool(state, "ld"));
    append_all(state->run, &join.command, split(state->run, "-r --build-id=none -z noexecstack -o", " "));
    APPEND(state->run, join.command, joined);
    APPEND(state->run, join.command, module_object);
    append_all(state->run, &join.command, state->host_objects);
    return join;
}

text link_object(build *state)
{
    const char *named = getenv("OBJCOPY"), *objcopy = named && *named ? named : find_tool(state, "objcopy");
    const text encoded = encode_module(state);
    const char *module_object = scratch_path(&state->jobs, ".o"), *joined = scratch_path(&state->jobs, ".o");
    job_list jobs = {0};
    const job compile = compile_job(state, module_code(state, &encoded), "-g0 -fno-sanitize=all", module_object);
    APPEND(state->run, jobs, compile);
    for (size_t set = 0; set < state->host_objects.count; set++) {
        const job localize = localize_job(state, objcopy, state->host_objects.items[set], host_table_name(state, set));
        APPEND(state->run, jobs, localize);
    }
    run_tools(state, jobs);
    run_tool(state, join_job(state, module_object, joined));
    run_tool(state, localize_job(state, objcopy, joined, state->symbol));
    return read_whole_file(state->run, joined, SIZE_MAX);
}
