/* Prints constants, strings and initializers. */
#include "print.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Constants ---- */

bool is_negative(const expression *constant)
{
    return is_floating(constant->type) ? signbit(constant->real)
                                       : is_signed(constant->type) && (signed_wide)constant->bits < 0;
}

static void print_integer(printer *out, const expression *constant)
{
    static const char *const suffixes[TYPE_UNSIGNED_INT128 + 1] = {[TYPE_UNSIGNED] = "U",
                                                                   [TYPE_LONG] = "L",
                                                                   [TYPE_UNSIGNED_LONG] = "UL",
                                                                   [TYPE_LONG_LONG] = "LL",
                                                                   [TYPE_UNSIGNED_LONG_LONG] = "ULL"};
    const type_kind kind = printed_kind(out, constant->type);
    const char *suffix = suffixes[kind] ? suffixes[kind] : "";
    const uint64_t low = (uint64_t)constant->bits;
    if (kind >= TYPE_INT128 && out->reader == FOR_OPENCL) {
        put(&out->page, "((rq_wide)(%" PRIu64 "UL, %" PRIu64 "UL))", low, (uint64_t)(constant->bits >> 64));
    } else if (kind >= TYPE_INT128) {
        put(&out->page, "((%s)((unsigned __int128)%" PRIu64 "UL << 64 | %" PRIu64 "UL))", basic_name(kind),
            (uint64_t)(constant->bits >> 64), low);
    } else if (kind == TYPE_CHAR && constant->bits > INT8_MAX) { /* C++ would refuse it for the other sign of `char`. */
        put(&out->page, "((char)%u)", (unsigned)(uint8_t)low);
    } else if (!is_negative(constant)) {
        put(&out->page, "%" PRIu64 "%s", low, suffix);
    } else if (kind >= TYPE_INT && -low == (uint64_t)1 << (8 * size_of(constant->type) - 1)) {
        put(&out->page, "~%" PRIu64 "%s", ~low, suffix); /* The lowest integer has no literal. */
    } else {
        put(&out->page, "-%" PRIu64 "%s", -low, suffix);
    }
}

/* The fewest digits that read back as the same number. */
static void print_real(printer *out, const expression *constant)
{
    const bool is_float = constant->type->kind == TYPE_FLOAT;
    const double magnitude = fabs((double)constant->real);
    put_bytes(&out->page, "-", is_negative(constant));
    if (!isfinite(magnitude)) {
        const char *on_host = isnan(magnitude) ? "__builtin_nanf(\"\")" : "__builtin_inff()",
                   *on_device = isnan(magnitude) ? "NAN" : "INFINITY";
        put(&out->page, "%s%s", is_float ? "" : "(double)", out->reader == FOR_DEVICE ? on_device : on_host);
        return;
    }
    char digits[32];
    for (int count = is_float ? 6 : 15; count <= 17; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, magnitude);
        if (is_float ? strtof(digits, NULL) == magnitude : strtod(digits, NULL) == magnitude) {
            break;
        }
    }
    put(&out->page, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_float ? "F" : "");
}

static void print_string(printer *out, const expression *string)
{
    put(&out->page, "\"");
    for (size_t k = 0; k + 1 < string->type->length; k++) {
        const unsigned char byte = (unsigned char)string->units[k];
        if (byte == '\n') {
            put(&out->page, "\\n");
        } else { /* Question marks could form a trigraph. */
            put(&out->page, byte >= ' ' && byte < 127 && !strchr("\"\\?", byte) ? "%c" : "\\%03o", byte);
        }
    }
    put(&out->page, "\"");
}

void print_constant(printer *out, const expression *constant)
{
    if (constant->kind == EXPRESSION_STRING) {
        print_string(out, constant);
    } else if (constant->type->kind == TYPE_POINTER) {
        put(&out->page, "(%s)%" PRIu64 "%s", spell_cast(out, constant->type), (uint64_t)constant->bits,
            constant->bits ? "UL" : "");
    } else if (is_floating(constant->type)) {
        print_real(out, constant);
    } else {
        print_integer(out, constant);
    }
}

/* ---- Initializers ---- */

static void print_parts(printer *out, const type *of, const initializer *given)
{
    const record *holder = of->kind == TYPE_RECORD ? as_printed(out, of->record) : NULL;
    size_t count = given->parts.count;
    const char *separator = "";
    while (count > 0 && !given->parts.items[count - 1]) {
        count--;
    }
    for (size_t k = is_union(of) && count > 0 ? count - 1 : 0; k < count; k++) {
        const member *next = holder ? &holder->members.items[k] : NULL;
        if (next && (!is_printed_member(next) || only_pads(next))) {
            continue;
        }
        put(&out->page, "%s%s", separator, holder && padding_before(holder, k) ? "{0}, " : "");
        if (is_union(of) && k > 0) {
            put(&out->page, ".%s = ", spell_member(out, holder, next));
        }
        print_initializer(out, part_type(of, k), given->parts.items[k]);
        separator = ", ";
    }
    put_bytes(&out->page, "0", !*separator);
}

void print_initializer(printer *out, const type *of, const initializer *given)
{
    const expression *value = given && !(given->is_linked && out->reader != FOR_HOST) ? given->value : NULL;
    if (value && value->kind == EXPRESSION_COMPLEX) {
        put(&out->page, "{");
        print_expression(out, value->left, PRECEDENCE_ASSIGN);
        put(&out->page, ", ");
        print_expression(out, value->right, PRECEDENCE_ASSIGN);
        put(&out->page, "}");
    } else if (value) {
        print_expression(out, value, PRECEDENCE_ASSIGN);
    } else if (given && is_aggregate(of)) {
        put(&out->page, "{");
        print_parts(out, of, given);
        put(&out->page, "}");
    } else {
        put(&out->page, is_aggregate(of) || of->kind == TYPE_COMPLEX ? "{0}" : "0");
    }
}
