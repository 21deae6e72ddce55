/* Calls. A built-in whose role is not plain takes its types from its arguments, or stands for other code. */
#include "parser.h"

#include <inttypes.h>
#include <math.h>

/* The longest message of rq_stop. */
#define MAX_STOP_BYTES 255

/* The largest value of rq_block_broadcast, for which a GPU sets shared memory aside. */
#define MAX_BROADCAST_BYTES 1024

/* A call of a built-in, as it was written. */
typedef struct built_in_call {
    parser *reader;
    unit *source;
    const token *place;
    symbol *callee;
    expression **given;
    size_t count;
} built_in_call;

static void require_count(const built_in_call *made, size_t count)
{
    if (made->count != count || !made->given) {
        reject(made->source, made->place, "'%s' takes %zu arguments", made->place->word->text, count);
    }
}

/* Calls the function with the arguments just as they are now. */
static expression *call_as_given(const built_in_call *made, symbol *callee, const type *result)
{
    unit *source = made->source;
    expression *node =
        new_expression(source, EXPRESSION_CALL, made->place, result, name_of(source, made->place, callee), NULL);
    node->arguments = allocate(source->run, sizeof *node->arguments);
    for (size_t k = 0; k < made->count; k++) {
        APPEND(source->run, *node->arguments, made->given[k]);
        adopt(source, node, made->given[k]);
    }
    return node;
}

static expression *call_plainly(const built_in_call *made)
{
    return call(made->source, made->place, name_of(made->source, made->place, made->callee),
                (expression_list){made->given, made->count, 0});
}

/* Evaluates the arguments for their side effects alone, and then `last`. */
static expression *after_arguments(const built_in_call *made, expression *last)
{
    expression *steps = NULL;
    for (size_t k = 0; k < made->count; k++) {
        if (made->given[k]->kind != EXPRESSION_CONSTANT && !bytes_of(made->source, made->given[k])) {
            steps = comma(made->source, steps, made->given[k]);
        }
    }
    return comma(made->source, steps, last);
}

/* ---- Numbers ---- */

/* The floating type in which the arguments from `first` on meet. */
static const type *meeting_type(const built_in_call *made, size_t first)
{
    const type *common = basic_type(TYPE_FLOAT);
    for (size_t k = first; k < made->count; k++) {
        const type *next = made->given[k]->type;
        if (!is_floating(next) && !is_integer(next)) {
            reject(made->source, made->place, "'%s' takes real numbers", made->place->word->text);
        }
        common =
            common_real_type(common, is_integer(next) && made->count - first == 1 ? basic_type(TYPE_DOUBLE) : next);
    }
    return common;
}

/* A compiler's isinf and signbit may give any number for true, and every device gives 1. */
static expression *call_test(const built_in_call *made)
{
    unit *source = made->source;
    require_count(made, made->callee->type->signature->parameters.count);
    const type *common = meeting_type(made, 0);
    for (size_t k = 0; k < made->count; k++) {
        made->given[k] = convert(source, made->given[k], common);
    }
    return binary(source, made->place, OPERATION_UNEQUAL, call_as_given(made, made->callee, basic_type(TYPE_INT)),
                  small_constant(source, made->place, 0));
}

/* fpclassify(x), or __builtin_fpclassify with the five answers before x. */
static expression *call_classify(const built_in_call *made)
{
    unit *source = made->source;
    expression **given = made->given;
    require_count(made, made->callee->type->signature->parameters.count);
    const type *of = meeting_type(made, made->count - 1);
    expression *number = convert(source, given[made->count - 1], of);
    expression *found =
        call_built_in(source, made->place, of->kind == TYPE_FLOAT ? "__fpclassifyf" : "__fpclassify", number, NULL);
    return made->count == 1 ? found
                            : call_built_in(source, made->place, "rq_choose_by_class", given[0], given[1], given[2],
                                            given[3], given[4], found, NULL);
}

static expression *call_not_a_number(const built_in_call *made)
{
    require_count(made, 1);
    return after_arguments(made, real_constant(made->source, made->place, made->callee->type->target, NAN));
}

static expression *call_complex(const built_in_call *made)
{
    require_count(made, 2);
    return complex_of(made->source, made->place, meeting_type(made, 0), made->given[0], made->given[1]);
}

/* Works in twice the width, where a sum or product either is exact or wraps to what no narrower type holds. */
static expression *call_with_overflow(const built_in_call *made)
{
    unit *source = made->source;
    const token *place = made->place;
    const signature *takes = made->callee->type->signature;
    const char *name = made->callee->name->text;
    const bool only_asks = ends_with(name, "_p");
    expression *steps = NULL, *held[3];
    uint64_t size = 4;
    require_count(made, 3);
    for (size_t k = 0; k < 3; k++) {
        expression *next = made->given[k];
        held[k] = hold(made->reader, &steps,
                       takes->is_prototype ? convert(source, next, takes->parameters.items[k]->type) : next);
        if (k == 2 && !only_asks) {
            held[k] = indirect(source, place, held[k]);
        }
        if (!is_integer(held[k]->type) || size_of(held[k]->type) > 8) {
            refuse(source, place, "in a kernel, '%s' takes integers of up to 64 bits", place->word->text);
        }
        size = size_of(held[k]->type) > size ? 8 : size;
    }

    const type *wrapping = integer_of_size(2 * size, false);
    const operation applied = strstr(name, "add")   ? OPERATION_ADD
                              : strstr(name, "sub") ? OPERATION_SUBTRACT
                                                    : OPERATION_MULTIPLY;
    expression *exact = hold(
        made->reader, &steps,
        binary(source, place, applied, cast(source, place, wrapping, held[0]), cast(source, place, wrapping, held[1])));
    expression *narrow = hold(made->reader, &steps, cast(source, place, held[2]->type, exact));
    if (!only_asks) {
        steps = comma(source, steps, assign(source, place, OPERATION_NONE, held[2], narrow));
    }
    expression *differs = binary(source, place, OPERATION_UNEQUAL, cast(source, place, wrapping, narrow), exact);
    return comma(source, steps, cast(source, place, basic_type(TYPE_BOOL), differs));
}

/* A hint gives nothing, or its first argument. */
static expression *call_hint(const built_in_call *made)
{
    unit *source = made->source;
    const type *result = made->callee->type->target;
    if (result->kind != TYPE_VOID && made->count > 0) {
        return cast(source, made->place, result, made->given[0]);
    }
    expression *nothing = cast(source, made->place, result, small_constant(source, made->place, 0));
    return same(made->callee->name->text, "__builtin_assume") ? nothing : after_arguments(made, nothing);
}

/* ---- The kernel language ---- */

static const type *require_number(const built_in_call *made, const type *of)
{
    const bool takes_floating = is_floating(made->callee->type->target);
    if (!(is_integer(of) || (is_floating(of) && takes_floating)) || size_of(of) < 4 || size_of(of) > 8) {
        refuse(made->source, made->place, "'%s' works on 32- and 64-bit integers%s", made->place->word->text,
               takes_floating ? ", float and double" : "");
    }
    return basic_type(of->kind);
}

static expression *call_atomic(const built_in_call *made)
{
    unit *source = made->source;
    require_count(made, made->callee->type->signature->parameters.count);
    const type *of = require_number(made, indirect(source, made->place, made->given[0])->type);
    for (size_t k = 0; k < made->count; k++) {
        made->given[k] = convert(source, made->given[k], k == 0 ? derive(source->run, TYPE_POINTER, of) : of);
    }
    return call_as_given(made, made->callee, of);
}

/* What a collective gives for a private variable of that type. */
static const type *fold_result(const built_in_call *made, const type *of)
{
    const char *name = made->place->word->text;
    if (made->callee->type->target->kind == TYPE_BOOL) {
        if (!is_scalar(of) || of->kind == TYPE_COMPLEX) {
            refuse(made->source, made->place, "'%s' works on real numbers and pointers", name);
        }
        return made->callee->type->target;
    }
    if (made->count == 2) {
        return require_number(made, of);
    }
    if (of->kind == TYPE_ARRAY || size_of(of) > MAX_BROADCAST_BYTES) {
        refuse(made->source, made->place,
               "'%s' takes no array, and no struct of over %d bytes: share it through RQ_LOCAL memory", name,
               MAX_BROADCAST_BYTES);
    }
    return of;
}

static expression *call_fold(const built_in_call *made)
{
    const signature *takes = made->callee->type->signature;
    require_count(made, takes->parameters.count);
    if (made->given[1]->type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE) && made->callee->function->features) {
        refuse(made->source, made->place, "'%s' takes a variable that is neither const nor volatile",
               made->place->word->text);
    }
    for (size_t k = 0; k < made->count; k += 2) {
        made->given[k] = convert(made->source, made->given[k], takes->parameters.items[k]->type);
    }
    return call_as_given(made, made->callee, fold_result(made, made->given[1]->type));
}

static expression *call_array_sum(const built_in_call *made, const mechanism *sum)
{
    unit *source = made->source;
    if (made->count != 3) {
        refuse(source, made->place, "'%s' cannot feed '%s': call rq_combine_at(sum, value, index)",
               made->place->word->text, sum->name->name->text);
    }
    const type *types[] = {derive(source->run, TYPE_POINTER, sum->name->type), sum->sums, basic_type(TYPE_LONG)};
    for (size_t k = 0; k < 3; k++) {
        made->given[k] = convert(source, made->given[k], types[k]);
    }
    return call_as_given(made, word_for(source, "rq_add_at")->built_in, basic_type(TYPE_VOID));
}

static expression *call_feed(const built_in_call *made)
{
    unit *source = made->source;
    const size_t count = made->callee->type->signature->parameters.count;
    require_count(made, count);
    const type *fed = indirect(source, made->place, made->given[0])->type;
    const mechanism *reducer = fed->kind == TYPE_RECORD ? fed->record->mechanism : NULL;
    if (reducer && reducer->sums) {
        return call_array_sum(made, reducer);
    }
    if (!reducer || !reducer->reduces) {
        refuse(source, made->place, "'%s' takes a pointer to a reducer first: declare a parameter such as rq_sum_f64 *",
               made->place->word->text);
    }
    const bool locates = is_fed_with_index(reducer);
    if (locates != (count == 3) || reducer->name->scope != BUILT_IN_SCOPE) {
        refuse(source, made->place, "'%s' cannot feed '%s': call %s", made->place->word->text,
               reducer->name->name->text, feeder_of(source->run, reducer));
    }
    const type *types[] = {derive(source->run, TYPE_POINTER, reducer->name->type), reducer->reduces,
                           basic_type(TYPE_LONG)};
    if (reducer->reduces->kind == TYPE_RECORD) {
        types[1] = locates ? part_type(reducer->reduces, 0) : basic_type(TYPE_DOUBLE);
    }
    for (size_t k = 0; k < count && k < 3; k++) {
        made->given[k] = convert(source, made->given[k], types[k]);
    }
    return call_as_given(made, reducer->name->is_provided ? made->callee : reducer->combine, basic_type(TYPE_VOID));
}

/* ---- Stopping ---- */

expression *stop_message(unit *source, const token *place, const char *what)
{
    const char *whole = format(source->run, "%s:%" PRIu32 ": %s", base_name(place->file->path), place->line, what);
    return constant_string(source, place,
                           strlen(whole) > MAX_STOP_BYTES ? format(source->run, "%.*s...", MAX_STOP_BYTES - 3, whole)
                                                          : whole);
}

static expression *call_stop(const built_in_call *made)
{
    unit *source = made->source;
    const char *what = format(source->run, "%s was called", made->place->word->text);
    if (made->callee->function->role == ROLE_ASSERT) {
        const char *condition = made->count > 0 ? bytes_of(source, made->given[0]) : NULL;
        what = format(source->run, "assertion failed: %s", condition ? condition : "");
    } else if (made->count == 1 && made->given[0]->kind == EXPRESSION_CONSTANT && is_integer(made->given[0]->type)) {
        what = format(source->run, "%s(%d) was called", made->place->word->text, (int)made->given[0]->bits);
    }
    return after_arguments(
        made, call_built_in(source, made->place, "rq_stop", stop_message(source, made->place, what), NULL));
}

/* ---- All calls ---- */

static expression *call_by_role(const built_in_call *made)
{
    unit *source = made->source;
    switch (made->callee->function->role) {
    case ROLE_TEST:
        return call_test(made);
    case ROLE_CLASSIFY:
        return call_classify(made);
    case ROLE_INFINITY:
        return real_constant(source, made->place, made->callee->type->target, INFINITY);
    case ROLE_NAN:
        return call_not_a_number(made);
    case ROLE_COMPLEX:
        return call_complex(made);
    case ROLE_OVERFLOW:
        return call_with_overflow(made);
    case ROLE_IS_CONSTANT:
        require_count(made, 1);
        return small_constant(source, made->place, made->given[0]->kind == EXPRESSION_CONSTANT);
    case ROLE_HINT:
        return call_hint(made);
    case ROLE_ATOMIC:
        return call_atomic(made);
    case ROLE_FEED:
        return call_feed(made);
    case ROLE_FOLD:
        return call_fold(made);
    case ROLE_PRINT:
    case ROLE_PRINT_TO:
        return start_print(made->reader, made->place, made->callee, (expression_list){made->given, made->count, 0});
    case ROLE_ABORT:
    case ROLE_ASSERT:
        return call_stop(made);
    case ROLE_CHECK_STACK: /* In a module's source. Lowering puts the checks in again. */
        return cast(source, made->place, basic_type(TYPE_VOID), small_constant(source, made->place, 0));
    default:
        return call_plainly(made);
    }
}

expression *call_function(parser *reader, const token *place, expression *callee, expression_list arguments)
{
    if (callee->kind != EXPRESSION_NAME || !callee->symbol->function) {
        return call(reader->source, place, callee, arguments);
    }
    return call_by_role(
        &(built_in_call){reader, reader->source, place, callee->symbol, arguments.items, arguments.count});
}

expression *read_call(parser *reader, const token *place, expression *callee)
{
    unit *source = reader->source;
    if (callee->kind == EXPRESSION_NAME && callee->symbol->function && !reader->body.function) {
        callee = name_of(source, place, resolve_function(source, callee->symbol));
    }
    const function *called = callee->kind == EXPRESSION_NAME ? callee->symbol->function : NULL;
    expression_list arguments = {0};
    if (called && called->role == ROLE_FOLD) {
        APPEND(reader->run, arguments, value_of(source, read_assignment(reader)));
        expect(reader, ",");
        APPEND(reader->run, arguments, read_private_name(reader));
        if (accept(reader, ",")) {
            APPEND(reader->run, arguments, value_of(source, read_assignment(reader)));
        }
    } else if (!is(reader->at, ")")) {
        do {
            APPEND(reader->run, arguments, value_of(source, read_assignment(reader)));
        } while (accept(reader, ","));
    }
    expect(reader, ")");
    return call_function(reader, place, callee, arguments);
}
