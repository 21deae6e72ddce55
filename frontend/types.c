#include "types.h"

type *derive(context *run, type_kind kind, type *target)
{
    type *derived = allocate(run, sizeof *derived);
    derived->kind = kind;
    derived->target = target;
    return derived;
}

const type *underlying(const type *of)
{
    while (of->kind == TYPE_TYPEDEF) {
        of = of->target;
    }
    return of;
}

const type *innermost(const type *of)
{
    while (of->target && of->kind != TYPE_FUNCTION) {
        of = of->target;
    }
    return of;
}

unsigned qualifiers_of(const type *of)
{
    unsigned qualifiers = of->qualifiers;
    while (of->kind == TYPE_TYPEDEF || of->kind == TYPE_ARRAY) {
        of = of->target;
        qualifiers |= of->qualifiers;
    }
    return qualifiers;
}

bool is_arithmetic(const type *of, const char *spelling)
{
    return underlying(of)->kind == TYPE_ARITHMETIC && same(underlying(of)->spelling, spelling);
}

bool is_enum(const type *of)
{
    return underlying(of)->kind == TYPE_TAGGED && same(underlying(of)->spelling, "enum");
}

bool is_written_as(const type *of, const char *name)
{
    return of->kind == TYPE_TYPEDEF && same(of->symbol->name->text, name);
}

bool involves_block(const type *of)
{
    for (; of; of = of->target) {
        if (is_written_as(of, "rq_block")) {
            return true;
        }
    }
    return false;
}

type *without(context *run, const type *of, unsigned unwanted)
{
    unsigned qualifiers = of->qualifiers;
    while (of->kind == TYPE_TYPEDEF && (qualifiers_of(of->target) & unwanted) && can_be_spelled(of->target)) {
        of = of->target;
        qualifiers |= of->qualifiers;
    }
    type *plain = allocate(run, sizeof *plain);
    *plain = *of;
    plain->qualifiers = qualifiers & ~unwanted;
    return plain;
}

/* Whether a launcher writes a typedef's name, and not what it stands for. */
static bool launcher_keeps(const unit *source, const type *alias)
{
    const type *meaning = underlying(alias);
    if (alias->symbol->is_built_in) {
        return meaning->kind != TYPE_OPAQUE && !is_one_of(alias->symbol->name->text, "float_t double_t");
    }
    return alias->target->kind == TYPE_TAGGED && is_in_header(source, alias->symbol->place) &&
           (!meaning->symbol->is_defined || is_in_header(source, meaning->symbol->place));
}

const type *launcher_base(const unit *source, const type *of)
{
    static const type plain_int = {.kind = TYPE_ARITHMETIC, .spelling = "int"};
    for (; of->target; of = of->target) {
        if (of->kind == TYPE_TYPEDEF && launcher_keeps(source, of)) {
            return of;
        }
    }
    if (of->kind != TYPE_TAGGED) {
        return of->kind == TYPE_ARITHMETIC ? of : NULL;
    }
    if (of->symbol->name && (!of->symbol->is_defined || is_in_header(source, of->symbol->place))) {
        return of;
    }
    return is_enum(of) ? &plain_int : NULL;
}

bool can_be_spelled(const type *of)
{
    while (of->kind == TYPE_POINTER || of->kind == TYPE_ARRAY) {
        of = of->target;
    }
    return of->kind == TYPE_ARITHMETIC || of->kind == TYPE_TYPEDEF || (of->kind == TYPE_TAGGED && of->symbol->name);
}

const char *spell_word(const word *name, audience reader)
{
    return reader == FOR_DEVICE ? name->portable : name->text;
}

const char *spell_tag(context *run, const symbol *tag, audience reader)
{
    const bool is_own = reader == FOR_DEVICE && !tag->is_built_in;
    return is_own ? format(run, "rq_tag_%s", tag->name->text) : tag->name->text;
}

const char *spell_tokens(context *run, span tokens, audience reader)
{
    text out = new_text(run);
    for (const token *at = tokens.first; at < tokens.end; at++) {
        put(&out, "%s%s", at > tokens.first ? " " : "", reader == FOR_DEVICE ? at->spelling : at->word->text);
    }
    return out.bytes;
}

static const char *spell_qualifiers(context *run, unsigned qualifiers, audience reader)
{
    const char *restricted = reader == FOR_LAUNCHER ? "__restrict " : "restrict ";
    return format(run, "%s%s%s", qualifiers & QUALIFIER_CONST ? "const " : "",
                  qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                  qualifiers & QUALIFIER_RESTRICT ? restricted : "");
}

static const char *spell_base(context *run, const type *base, audience reader)
{
    if (base->kind == TYPE_ARITHMETIC) {
        return reader == FOR_LAUNCHER && same(base->spelling, "_Bool") ? "bool" : base->spelling;
    }
    if (reader == FOR_DEVICE && base->symbol->integer_spelling) {
        return base->symbol->integer_spelling;
    }
    return base->kind == TYPE_TAGGED ? format(run, "%s %s", base->spelling, spell_tag(run, base->symbol, reader))
                                     : spell_word(base->symbol->name, reader);
}

static const char *spell_array(context *run, const type *array, const char *declarator, audience reader)
{
    const char *length = spell_tokens(run, array->bounds, reader);
    if (reader == FOR_LAUNCHER && *length) {
        length = format(run, "%llu", (unsigned long long)array->length);
    }
    return declarator[0] == '*' ? format(run, "(%s)[%s]", declarator, length)
                                : format(run, "%s[%s]", declarator, length);
}

const char *spell(const unit *source, const type *of, const char *name, audience reader)
{
    context *run = source->run;
    const type *base = reader == FOR_LAUNCHER ? launcher_base(source, of) : NULL;
    unsigned qualifiers = of->qualifiers;
    for (; of != base && of->target && (base || of->kind != TYPE_TYPEDEF); of = of->target) {
        if (of->kind == TYPE_POINTER) {
            name = format(run, "*%s%s", spell_qualifiers(run, qualifiers, reader), name);
            qualifiers = 0;
        } else if (of->kind == TYPE_ARRAY) {
            name = spell_array(run, of, name, reader);
        }
        qualifiers |= of->target->qualifiers;
    }
    return format(run, "%s%s%s%s", spell_qualifiers(run, qualifiers, reader), spell_base(run, base ? base : of, reader),
                  *name ? " " : "", name);
}
