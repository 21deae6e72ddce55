/* Names and types, as they are printed. A user's name changes only where its reader would take it for something else.
 */
#include "lower.h"
#include "print.h"

#include <inttypes.h>

static const char host_words[] = "bool true false NULL offsetof main asm typeof linux unix";

/* C++'s keywords, and what a device's headers may define as macros, as they may any name in capitals. */
static const char device_words[] =
    "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield compl "
    "concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend mutable "
    "namespace new noexcept not not_eq nullptr operator or or_eq private protected public reinterpret_cast requires "
    "static_assert static_cast template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq "
    "assert errno stdin stdout stderr _... cuda... hip...";

/* ---- Names ---- */

static const char *renamed(context *run, const char *name)
{
    text out = new_text(run);
    put(&out, "rq_name_");
    for (; *name; name++) {
        put(&out, strchr(NAME_CHARACTERS, *name) ? "%c" : "_%02x", (unsigned char)*name);
    }
    return out.bytes;
}

const char *spell_word(printer *out, const word *name)
{
    const char *spelling = name->text;
    if (out->reader == FOR_OPENCL) { /* It has taken hundreds of plain words, such as `local`, `half` and `step`. */
        return renamed(out->source->run, spelling);
    }
    const symbol *built_in = name->built_in && name->built_in->is_provided ? name->built_in : NULL;
    bool is_taken = is_one_of(spelling, host_words) || (built_in && built_in->kind == SYMBOL_TYPEDEF);
    if (out->reader == FOR_DEVICE) {
        is_taken |= strlen(spelling) > 2 && !strpbrk(spelling, "abcdefghijklmnopqrstuvwxyz");
        is_taken |= built_in || is_one_of(spelling, device_words) || spelling[strspn(spelling, NAME_CHARACTERS)];
    }
    return is_taken ? renamed(out->source->run, spelling) : spelling;
}

static const char *spell_provided(printer *out, const symbol *named)
{
    const char *name = named->name->text;
    if (named->function && named->function->mechanism) {
        return format(out->source->run, "%s_combine", spell_symbol(out, named->function->mechanism->name));
    }
    if (same(name, "rq_print_error") && out->reader == FOR_DEVICE) {
        return "printf";
    }
    /* The host's code includes none of the C library's headers, which would take names from the user. */
    const bool is_c_library = named->function && !is_one_of(name, "rq_... RQ_... __builtin_...");
    return is_c_library && out->reader != FOR_DEVICE
               ? format(out->source->run, out->reader == FOR_HOST ? "__builtin_%s" : "rq_std_%s", name)
               : name;
}

/* The name of a symbol that cannot keep its own for any reader, or else NULL. */
static const char *substitute_name(unit *source, const symbol *named)
{
    if (!named->name) {
        return fresh_word(source, "rq_unnamed")->text;
    }
    const char *name = named->name->text;
    if (named->scope == BUILT_IN_SCOPE) {
        return fresh_word(source,
                          format(source->run, "rq_c_%s", name + (starts_with(name, "rq_") ? 3 : strspn(name, "_"))))
            ->text;
    }
    /* A compiler calls memcpy by itself, and an `extern` in a block may hide a variable of the same name. */
    const bool may_clash = named->scope == FILE_SCOPE && (named->name->built_in || named->is_declared_inside);
    return may_clash ? fresh_word(source, renamed(source->run, name))->text : NULL;
}

const char *spell_symbol(printer *out, symbol *named)
{
    if (named->is_provided) {
        return spell_provided(out, named);
    }
    if (!named->printed_name) {
        named->printed_name = substitute_name(out->source, named);
    }
    return named->printed_name ? named->printed_name : spell_word(out, named->name);
}

const char *host_name(unit *source, symbol *named)
{
    return spell_symbol(&(printer){.source = source, .reader = FOR_HOST}, named);
}

const char *spell_call(printer *out, symbol *callee, const char *arguments)
{
    const char *first = !takes_thread(callee) ? "" : *arguments ? "rq_self, " : "rq_self";
    return format(out->source->run, "%s(%s%s)", spell_symbol(out, callee), first, arguments);
}

const char *spell_member(printer *out, const record *holder, const member *named)
{
    if (!holder || holder->is_provided) { /* Of a complex number, or of one of runq's own structs. */
        return named->name->text;
    }
    return named->name ? spell_word(out, named->name)
                       : format(out->source->run, "rq_anonymous_%td", named - holder->members.items);
}

/* All records are printed outside the functions, so each needs a tag of its own. */
static const word *tag_for(unit *source, const record *named)
{
    word *wanted = named->name ? named->name : named->typedef_name;
    wanted = wanted ? wanted : word_for(source, "rq_unnamed");
    if (wanted->is_printed_tag || (wanted->tag && wanted->tag->type->record != named)) {
        wanted = fresh_word(source, wanted->text);
    }
    wanted->is_printed_tag = true;
    return wanted;
}

static const char *spell_record(printer *out, record *named)
{
    unit *source = out->source;
    if (named->is_provided) {
        return named->name->text;
    }
    if (named->mentioned_by != out->number) {
        named->mentioned_by = out->number;
        APPEND(source->run, out->records, named);
    }
    if (named->mechanism && named->mechanism->reduces) {
        return format(source->run, "struct %s", spell_symbol(out, named->mechanism->name));
    }
    named->printed_name = named->printed_name ? named->printed_name : tag_for(source, named);
    const char *name = spell_word(out, named->printed_name);
    const bool has_prefix =
        out->reader == FOR_DEVICE && !starts_with(name, "rq_"); /* C++ would confuse it with a function. */
    return format(source->run, "%s %s%s", named->kind == RECORD_UNION ? "union" : "struct", has_prefix ? "rq_tag_" : "",
                  name);
}

/* ---- Types ---- */

type_kind printed_kind(const printer *out, const type *of)
{
    const bool is_long_long = of->kind == TYPE_LONG_LONG || of->kind == TYPE_UNSIGNED_LONG_LONG;
    return is_long_long && out->reader == FOR_OPENCL ? of->kind - (TYPE_LONG_LONG - TYPE_LONG) : of->kind;
}

const char *name_printed_type(speller *self, const type *of)
{
    printer *out = (printer *)self;
    if (out->reader == FOR_OPENCL && (is_wide(of) || (of->kind == TYPE_POINTER && of->target->kind == TYPE_FUNCTION))) {
        return is_wide(of) ? "rq_wide" : "rq_function_number";
    }
    if (missing_on_devices(of) && of->kind != TYPE_ARRAY) {
        return "char"; /* Only a pointer to it can be used, and that only be passed on. */
    }
    if (of->alias && of->alias->is_provided && is_integer(of) && of->alias->name->text[0] != '_') {
        return of->alias->name->text;
    }
    if (of->kind == TYPE_COMPLEX) {
        out->has_complex[of->target->kind] = true;
        return of->target->kind == TYPE_FLOAT ? "struct rq_complex_float" : "struct rq_complex_double";
    }
    if (of->kind == TYPE_RECORD) {
        return spell_record(out, of->record);
    }
    return of->kind < TYPE_COMPLEX ? basic_name(printed_kind(out, of)) : NULL;
}

/* NVIDIA's OpenCL compiler takes a pointer to an array for one to private memory, unless its items say otherwise. */
static const char *spell_qualifiers(const speller *how, const type *of, bool is_in_row)
{
    const bool is_restricted = of->kind == TYPE_POINTER && (of->qualifiers & QUALIFIER_RESTRICT);
    const char *space = is_in_row && how->row_word ? how->row_word : "";
    return of->qualifiers == 0 ? space
                               : format(how->run, "%s%s%s%s%s", space, of->qualifiers & QUALIFIER_CONST ? "const " : "",
                                        of->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                                        is_restricted ? how->restrict_word : "", is_restricted ? " " : "");
}

static const char *spell_parameter_types(speller *how, const signature *takes)
{
    text out = new_text(how->run);
    for (size_t k = 0; takes->is_prototype && k < takes->parameters.count; k++) {
        put(&out, "%s%s", k > 0 ? ", " : "",
            spell_type(how, without(how->run, takes->parameters.items[k]->type, ALL_QUALIFIERS), ""));
    }
    return out.size > 0 ? out.bytes : "void";
}

const char *spell_type(speller *how, const type *of, const char *name)
{
    const char *heart = NULL;
    bool is_in_row = false; /* It is an item of an array that is pointed to. */
    for (; !(heart = how->name_of(how, of)); of = of->target) {
        if (of->kind == TYPE_POINTER) {
            name = format(how->run, "*%s%s", spell_qualifiers(how, of, is_in_row), name);
            is_in_row = of->target->kind == TYPE_ARRAY;
        } else if (!is_flattened(of)) {
            const char *suffix = of->kind == TYPE_ARRAY
                                     ? format(how->run, "[%" PRIu64 "]", of->length)
                                     : format(how->run, "(%s)", spell_parameter_types(how, of->signature));
            name = format(how->run, name[0] == '*' ? "(%s)%s" : "%s%s", name, suffix);
        }
    }
    return format(how->run, "%s%s%s%.*s", spell_qualifiers(how, item_type(of), is_in_row), heart, *name ? " " : "",
                  (int)strlen(name) - ends_with(name, " "), name);
}

/* Told that only `p` reaches some memory, a compiler may move accesses through `p` across a barrier or fence. */
const type *declared_type(const printer *out, const type *of)
{
    const bool meets_others = !out->function || (out->function->features & FEATURE_FENCE) ||
                              (out->reader == FOR_HOST ? out->function->has_grid_barrier : out->function->has_barrier);
    return meets_others && of->kind == TYPE_POINTER && !is_const(of->target)
               ? without(out->source->run, of, QUALIFIER_RESTRICT)
               : of;
}

const char *spell_declaration(printer *out, const type *of, const char *name)
{
    return spell_type(&out->types, of, name);
}

const char *spell_cast(printer *out, const type *of)
{
    return spell_type(&out->types, without(out->source->run, of, ALL_QUALIFIERS), "");
}
