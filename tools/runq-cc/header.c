/* Writes the header of launchers, for C99 and C++. */
#include "build.h"
#include "files.h"

#include <inttypes.h>
#include <string.h>

/* Includes the headers that declare the signatures' types, in the order in which the kernel file did. They are C, so a
 * C++ program is lent `restrict` for them. */
static void put_includes(text *out, const build *state)
{
    const file_list files = launcher_includes(&state->source);
    const char *folder = real_folder_of(state->run, state->options.header);
    text lines = new_text(state->run);
    for (size_t k = 0; k < files.count; k++) {
        const source_file *file = files.items[k];
        const char *way =
            file->is_system && file->path[0] == '/' ? file->path : relative_path(state->run, folder, file->path);
        const char *line = include_line(state->run, strchr(way, '"') ? file->path : way);
        put(&lines, "%s", strstr(lines.bytes, line) ? "" : line);
    }
    if (lines.size > 0) {
        put(out,
            "#pragma push_macro(\"restrict\")\n#if defined(__cplusplus) && !defined(restrict)\n"
            "#define restrict __restrict\n#endif\n%s#pragma pop_macro(\"restrict\")\n",
            lines.bytes);
    }
}

static void put_offset_check(text *out, const char *subject, const char *type_name, member_list members)
{
    put(out, "typedef char %s_has_the_offsets_that_runq_cc_saw[1", subject);
    for (size_t k = 0; k < members.count; k++) {
        const member *next = &members.items[k];
        if (!next->is_bit_field) {
            put(out, "\n    && __builtin_offsetof(%s, %s) == %" PRIu64, type_name, next->name->text, next->offset);
        }
    }
    put(out, " ? 1 : -1];\n");
}

/* An array of negative length is the one assertion that C99 and C++ share. */
static void put_layout_checks(text *out, const build *state, const char *kernel_name, const argument *checked)
{
    const type *heart = without(state->run, innermost(checked->type), ALL_QUALIFIERS);
    if (heart->record && heart->record->size > 0 && !heart->record->is_provided &&
        is_named_by_launcher(&state->source, heart)) {
        const char *name = spell_for_launcher(&state->source, heart, "", "");
        const member_list members = named_members(state->run, heart->record);
        put(out, "typedef char %s_%s_has_the_size_that_runq_cc_saw[sizeof(%s) == %" PRIu64 " ? 1 : -1];\n", kernel_name,
            checked->name, name, heart->record->size);
        if (members.count > 1) {
            put_offset_check(out, format(state->run, "%s_%s", kernel_name, checked->name), name, members);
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
    if (is_array_sum(next)) {
        return format(source->run, "%s *%s, rq_index %slength",
                      spell_for_launcher(source, next->mechanism->sums, "", ""), name, name);
    }
    const type *passed = without(source->run, next->type, QUALIFIER_RESTRICT);
    if (next->kind == RQ_PARAMETER_REDUCER) {
        passed = derive(source->run, TYPE_POINTER, passed);
    } else if (is_variably_modified(passed) ||
               (passed->kind == TYPE_POINTER && passed->target->kind == TYPE_ARRAY && !is_complete(passed->target))) {
        return format(source->run, "%svoid *%s", is_const(passed->target) ? "const " : "",
                      name); /* C++ has no such type. */
    }
    return spell_for_launcher(source, passed, name, "__restrict");
}

static void put_launcher(text *out, const build *state, size_t index)
{
    const kernel *launched = &state->source.kernels.items[index];
    const char *name = format(state->run, "%s%s", state->options.prefix, launched->function->name->text);
    const bool is_loop = launched->rank > 0;
    text parameters = new_text(state->run), arrays = new_text(state->run), addresses = new_text(state->run);
    put(out, "\n");
    for (size_t k = 0; k < launched->arguments.count; k++) {
        const argument *next = &launched->arguments.items[k];
        put(&parameters, ", %s", declare_parameter(&state->source, next));
        put(&addresses, "%s&%s_%s", k > 0 ? ", " : "", next->name, is_array_sum(next) ? "array" : "");
        if (is_array_sum(next)) {
            put(&arrays, "    const rq_array %s_array = {%s_, %s_length, 0};\n", next->name, next->name, next->name);
        }
        if (next->kind != RQ_PARAMETER_LOCAL) {
            put_layout_checks(out, state, name, next);
        }
    }

    put(out, "static const rq_kernel %s_kernel = {&%s, %zu};\n\n", name, state->symbol, index);
    put(out, "__attribute__((unused)) static inline rq_status %s_launch(rq_queue *rq_on, %s rq_over%s)\n{\n", name,
        is_loop ? "rq_range" : "rq_launch_args", parameters.bytes);
    put(out, "%s    const void *const rq_arguments[] = {%s};\n", arrays.bytes,
        addresses.size > 0 ? addresses.bytes : "NULL");
    put(out, "    return %s(rq_on, &%s_kernel, &rq_over, rq_arguments);\n}\n",
        is_loop ? "rq_launch_loop" : "rq_launch_blocks", name);
}

/* Declares the structs that signatures point to and that nothing defines. */
static void put_incomplete_structs(text *out, const unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *next = &source->kernels.items[k];
        for (size_t a = 0; a < next->arguments.count; a++) {
            const type *heart = innermost(next->arguments.items[a].type);
            if (heart->kind == TYPE_RECORD && !is_complete(heart)) {
                put(out, "%s %s;\n", is_union(heart) ? "union" : "struct", heart->record->name->text);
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
