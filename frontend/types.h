/* Looking into types, and spelling them. */
#ifndef RUNQ_FRONTEND_TYPES_H
#define RUNQ_FRONTEND_TYPES_H

#include "unit.h"

/* Whom a type is spelled for. */
typedef enum audience {
    FOR_HOST,    /* Code that follows the original file. */
    FOR_DEVICE,  /* The embedded source. */
    FOR_LAUNCHER /* The generated header, which sees only what other headers declare. */
} audience;

/* A pointer to, array of or function that returns `target`. */
type *derive(context *run, type_kind kind, type *target);

/* What a type is behind its typedefs. Their qualifiers are not added to it. */
const type *underlying(const type *of);

/* What is left behind all typedefs, pointers and arrays. */
const type *innermost(const type *of);

/* A type's own qualifiers and those of its typedefs. For an array, those of its items. */
unsigned qualifiers_of(const type *of);

/* Whether a type is the arithmetic type with that usual name, or "void". */
bool is_arithmetic(const type *of, const char *spelling);

/* Whether a type is an enum. */
bool is_enum(const type *of);

/* Whether a type is written as the typedef of that name. */
bool is_written_as(const type *of, const char *name);

/* Whether a type is rq_block or is made from it. */
bool involves_block(const type *of);

/* A type without the outer qualifiers in `unwanted`, even where a typedef holds them. */
type *without(context *run, const type *of, unsigned unwanted);

/* The type at the heart of this one, by which a launcher names it. NULL if a launcher has no way to. */
const type *launcher_base(const unit *source, const type *of);

/* Whether `spell` can name the type for the host and the device. */
bool can_be_spelled(const type *of);

/* Declares `name`, which may be empty, to be of a type. */
const char *spell(const unit *source, const type *of, const char *name, audience reader);

/* A word, as that audience spells it. */
const char *spell_word(const word *name, audience reader);

/* A tag's name. A device gets a prefix, because C++ would confuse it with a typedef or a vendor's type. */
const char *spell_tag(context *run, const symbol *tag, audience reader);

/* Tokens on one line. */
const char *spell_tokens(context *run, span tokens, audience reader);

#endif
