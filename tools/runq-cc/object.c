/* Compiles the host code, and joins it with the module's bytes into an object that has one symbol. */
#include "build.h"
#include "files.h"
#include "module_format.h"
#include "module_note.h"

#include <stdlib.h>
#include <string.h>

#define AVX2_FLAGS "-mavx2 -mfma -mbmi -mbmi2"

/* The first runs on every processor, and is the one that shows the compiler's warnings. */
static const struct {
    const char *name, *flags;
} instruction_sets[] = {
    {"baseline", ""},
#ifdef __x86_64__
    {"avx2", "-w " AVX2_FLAGS},
    {"avx512", "-w " AVX2_FLAGS " -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512cd -mprefer-vector-width=512"},
#endif
};

#define INSTRUCTION_SET_COUNT (sizeof instruction_sets / sizeof *instruction_sets)

/* How much of the module's name and of its digest's spelling the symbol takes. */
#define SYMBOL_NAME_LENGTH 32
#define SYMBOL_DIGEST_LENGTH 24

static const char *host_table_name(const build *state, size_t set)
{
    return format(state->run, "rq_host_code_%s", instruction_sets[set].name);
}

/* GCC 12 and later can give every variable a first value, which <runq/host/lanes.h> needs to vectorise boldly. */
static const char *first_value_flags(const build *state)
{
    static const char version_macro[] = "#define __GNUC__ ";
    const char *version = strstr(state->source.preprocessed, version_macro);
    const bool can = version && strtol(version + sizeof version_macro - 1, NULL, 10) >= 12 &&
                     !strstr(state->source.preprocessed, "#define __clang__ ");
    return can ? "-ftrivial-auto-var-init=pattern -DRQ_FIRST_VALUES" : "";
}

void add_host_jobs(build *state, job_list *jobs)
{
    context *run = state->run;
    text common = host_preamble(state), entries = new_text(run);
    put(&common, "#include <runq/host/entry.h>\n%s", kernel_table(state, FOR_HOST));
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        put(&entries, "RQ_HOST_KERNEL(%s), ", state->kernels[k].name);
    }

    for (size_t set = 0; set < INSTRUCTION_SET_COUNT; set++) {
        const char *object = scratch_path(&state->jobs, ".o"), *table = host_table_name(state, set);
        const char *code = format(run, "%sextern const rq_host_kernel %s[];\nconst rq_host_kernel %s[] = {%s};\n",
                                  common.bytes, table, table, entries.size > 0 ? entries.bytes : "{0}");
        const char *flags = format(run, "%s %s", instruction_sets[set].flags, first_value_flags(state));
        const job compile = compile_job(state, code, flags, object);
        const rq_image image = {"host", instruction_sets[set].name, RQ_HOST_LAYOUT_VERSION, NULL, 0};
        APPEND(run, *jobs, compile);
        APPEND(run, state->host_objects, object);
        APPEND(run, state->images, image);
    }
}

/* Makes all of an object's symbols local but one, and those that the linker must be able to merge. */
static job localize_job(const build *state, const char *object, const char *kept)
{
    const char *named = getenv("OBJCOPY");
    const char *words[] = {
        named && *named ? named : "objcopy", "-w", "-G", "DW.ref.*", "-G", "__x86*thunk*", "-G", kept, object};
    job localize = {0};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        APPEND(state->run, localize.command, words[k]);
    }
    return localize;
}

static text encode_module(const build *state)
{
    const module_contents contents = {.name = state->options.name,
                                      .source = state->embedded_source,
                                      .source_version = RQ_SOURCE_VERSION,
                                      .compile_flags = compile_flags(state),
                                      .kernel_count = (uint32_t)state->source.kernels.count,
                                      .image_count = (uint32_t)state->images.count,
                                      .kernels = state->kernels,
                                      .images = state->images.items};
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

/* Objects with one symbol hold the same module, so a linker may keep any one of them. */
static const char *name_symbol(const build *state, const text *encoded)
{
    module_header header;
    char digest[2 * SHA256_SIZE + 1];
    memcpy(&header, encoded->bytes, sizeof header);
    sha256_spell(header.digest, digest);
    return format(state->run, "rq_module_%.*s_%.*s", SYMBOL_NAME_LENGTH, plain_name(state->run, state->options.name),
                  SYMBOL_DIGEST_LENGTH, digest);
}

/* C that defines the symbol. The assembler takes in megabytes of images much faster than a compiler would. */
static const char *module_code(build *state, const text *encoded)
{
    context *run = state->run;
    const char *path = scratch_path(&state->jobs, ".module");
    write_scratch_file(run, path, encoded->bytes, encoded->size);
    const char *assembly = format(
        run, ".pushsection .rodata\n.balign %d\n.globl rq_module_data\nrq_module_data:\n.incbin %s\n.popsection\n",
        MODULE_ALIGNMENT, quoted(run, path));

    text code = new_text(run), tables = new_text(run);
    put(&code, "#include <runq/module.h>\n__asm__(%s);\n", quoted(run, assembly));
    put(&code, "extern const unsigned char rq_module_data[];\n");
    for (size_t set = 0; set < INSTRUCTION_SET_COUNT; set++) {
        put(&code, "extern const rq_host_kernel %s[];\n", host_table_name(state, set));
        put(&tables, "%s, ", host_table_name(state, set));
    }
    put(&code, "static const rq_host_kernel *const rq_host_code[] = {%s};\n", tables.bytes);
    put(&code, "__attribute__((weak)) rq_module %s = {RQ_MODULE_VERSION, %zu, rq_module_data, rq_host_code, 0};\n",
        state->symbol, encoded->size);
    put(&code, "__asm__(%s);\n", quoted(run, format(run, MODULE_NOTE_ASSEMBLY, state->symbol)));
    return code.bytes;
}

static job join_job(const build *state, const char *module_object, const char *joined)
{
    job join = {0};
    const char *words[] = {"-r", "-nostdlib", "-Wl,--build-id=none,-z,noexecstack", "-o", joined, module_object};
    for (size_t k = 0; k < state->options.compiler.count; k++) {
        APPEND(state->run, join.command, state->options.compiler.items[k]);
    }
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        APPEND(state->run, join.command, words[k]);
    }
    for (size_t k = 0; k < state->host_objects.count; k++) {
        APPEND(state->run, join.command, state->host_objects.items[k]);
    }
    return join;
}

text link_object(build *state)
{
    const text encoded = encode_module(state);
    state->symbol = name_symbol(state, &encoded);

    const char *module_object = scratch_path(&state->jobs, ".o"), *joined = scratch_path(&state->jobs, ".o");
    job_list jobs = {0};
    const job compile = compile_job(state, module_code(state, &encoded), "-w -g0 -fno-sanitize=all", module_object);
    APPEND(state->run, jobs, compile);
    for (size_t set = 0; set < state->host_objects.count; set++) {
        const job localize = localize_job(state, state->host_objects.items[set], host_table_name(state, set));
        APPEND(state->run, jobs, localize);
    }
    run_tools(state, jobs);
    run_tool(state, join_job(state, module_object, joined));
    run_tool(state, localize_job(state, joined, state->symbol));
    return read_whole_file(state->run, joined, SIZE_MAX);
}
