/* Writes the header of launchers, for C99 and C++. */
#include "build.h"
#include "files.h"

#include <inttypes.h>
#include <string.h>

/* Includes the headers that declare the signatures' types, in the order in which the kernel file did. They are C, so a
 * C++ program is lent `restrict` for them. */
static void put_includes(text *out, const build *state)
{
    const unit *source = &state->source;
    const char *folder = real_folder_of(state->run, state->options.header);
    text lines = new_text(state->run);
    for (size_t k = 0; k < source->declarations.count; k++) {
        const token *first = source->declarations.items[k]->tokens.first;
        if (source->declarations.items[k]->is_exported && is_in_header(source, first) && !first->file->is_stub) {
            const char *way = relative_path(state->run, folder, first->file->path);
            const char *line = include_line(state->run, strchr(way, '"') ? first->file->path : way);
            put(&lines, "%s", strstr(lines.bytes, line) ? "" : line);
        }
    }
    if (lines.size > 0) {
        put(out,
            "#pragma push_macro(\"restrict\")\n#if defined(__cplusplus) && !defined(restrict)\n"
            "#define restrict __restrict\n#endif\n%s#pragma pop_macro(\"restrict\")\n",
            lines.bytes);
    }
}

static void put_offset_check(text *out, const char *subject, const char *type_name, const symbol *tag)
{
    put(out, "typedef char %s_has_the_offsets_that_runq_cc_saw[1", subject);
    for (size_t k = 0; k < tag->members.count; k++) {
        const member *next = &tag->members.items[k];
        if (!next->width.first) {
            put(out, "\n    && __builtin_offsetof(%s, %s) == %" PRIu64, type_name, next->name->text, next->offset);
        }
    }
    put(out, " ? 1 : -1];\n");
}

/* An array of negative length is the one assertion that C99 and C++ share. */
static void put_layout_checks(text *out, const build *state, const char *kernel_name, const argument *checked)
{
    const type *base = launcher_base(&state->source, checked->type);
    const type *meaning = underlying(base);
    if (meaning->kind == TYPE_TAGGED && meaning->symbol->size > 0 && !base->symbol->is_built_in) {
        const char *name = spell(&state->source, base, "", FOR_LAUNCHER);
        put(out, "typedef char %s_%s_has_the_size_that_runq_cc_saw[sizeof(%s) == %" PRIu64 " ? 1 : -1];\n", kernel_name,
            checked->name, name, meaning->symbol->size);
        if (meaning->symbol->members.count > 1) {
            put_offset_check(out, format(state->run, "%s_%s", kernel_name, checked->name), name, meaning->symbol);
        }
    }
}

/* The final underscore keeps a name from C++'s keywords, the includer's macros and the launcher's own names. */
static const char *declare_parameter(const unit *source, const argument *next)
{
    const char *name = format(source->run, "%s_", next->name);
    if (next->kind == RQ_PARAMETER_LOCAL) {
        return format(source->run, "rq_index %s", name);
    }
    type *passed = without(source->run, next->type, QUALIFIER_RESTRICT);
    if (next->kind == RQ_PARAMETER_REDUCER) {
        passed = derive(source->run, TYPE_POINTER, passed);
    }
    return spell(source, passed, name, FOR_LAUNCHER);
}

static void put_launcher(text *out, const build *state, size_t index)
{
    const kernel *launched = &state->source.kernels.items[index];
    const char *name = format(state->run, "%s%s", state->options.prefix, launched->function->name->text);
    const bool is_loop = launched->rank > 0;
    text parameters = new_text(state->run), addresses = new_text(state->run);
    put(out, "\n");
    for (size_t k = 0; k < launched->arguments.count; k++) {
        const argument *next = &launched->arguments.items[k];
        put(&parameters, ", %s", declare_parameter(&state->source, next));
        put(&addresses, "%s&%s_", k > 0 ? ", " : "", next->name);
        if (next->kind != RQ_PARAMETER_LOCAL) {
            put_layout_checks(out, state, name, next);
        }
    }

    put(out, "static const rq_kernel %s_kernel = {&%s, %zu};\n\n", name, state->symbol, index);
    put(out, "__attribute__((unused)) static inline rq_status %s_launch(rq_queue *rq_on, %s rq_over%s)\n{\n", name,
        is_loop ? "rq_range" : "rq_launch_args", parameters.bytes);
    put(out, "    const void *const rq_arguments[] = {%s};\n", addresses.size > 0 ? addresses.bytes : "NULL");
    put(out, "    return %s(rq_on, &%s_kernel, &rq_over, rq_arguments);\n}\n",
        is_loop ? "rq_launch_loop" : "rq_launch_blocks", name);
}

/* Declares the structs that signatures point to and that nothing defines. */
static void put_incomplete_structs(text *out, const unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *next = &source->kernels.items[k];
        for (size_t a = 0; a < next->arguments.count; a++) {
            const type *base = launcher_base(source, next->arguments.items[a].type);
            if (base && base->kind == TYPE_TAGGED && !base->symbol->is_defined) {
                put(out, "%s %s;\n", base->spelling, base->symbol->name->text);
            }
        }
    }
}

text launcher_header(const build *state)
{
    text out = new_text(state->run);
    const char *guard = format(state->run, "RQ_HEADER_%s", state->symbol);
    put(&out, "#ifndef %s\n#define %s\n\n#include <runq/runq.h>\n", guard, guard);
    put_includes(&out, state);
    put(&out, "\n#if __INCLUDE_LEVEL__\n#pragma GCC system_header\n#endif\n");
    put(&out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    put(&out, "extern __attribute__((visibility(\"hidden\"))) struct rq_module %s;\n", state->symbol);
    put_incomplete_structs(&out, &state->source);
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        put_launcher(&out, state, k);
    }
    put(&out, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    return out;
}
