/*
 * printf, and the functions that write to stdout or stderr. formats.h says how a call must be made, and that depends
 * on whether its result is used, which is known only once the code around it has been read.
 */
#include "formats.h"
#include "parser.h"

static const type *type_to_pass(context *run, printed_type passed)
{
    static const type_kind kinds[] = {[PRINTED_INT] = TYPE_INT,
                                      [PRINTED_LONG] = TYPE_LONG,
                                      [PRINTED_DOUBLE] = TYPE_DOUBLE,
                                      [PRINTED_STRING] = TYPE_CHAR,
                                      [PRINTED_POINTER] = TYPE_VOID};
    const type *of = basic_type(kinds[passed]);
    return passed >= PRINTED_STRING ? derive(run, TYPE_POINTER, qualified(run, of, QUALIFIER_CONST)) : of;
}

/* ---- Streams ---- */

/* The printf of a stream. */
static const char *printer_for(unit *source, const token *place, const expression *stream)
{
    const bool is_named = stream->kind == EXPRESSION_NAME && stream->symbol->is_static;
    if (is_named && same(stream->symbol->name->text, "stderr")) {
        return "rq_print_error";
    }
    if (!(is_named && same(stream->symbol->name->text, "stdout")) && !is_null_constant(stream)) {
        refuse(source, place, "in a kernel, '%s' can write only to stdout or stderr, so named", place->word->text);
    }
    return "printf";
}

expression *start_print(parser *reader, const token *place, const symbol *callee, expression_list arguments)
{
    unit *source = reader->source;
    const char *name = callee->name->text, *printer = name;
    const size_t count = callee->type->signature->parameters.count;
    if (arguments.count < count || !reader->body.function) {
        reject(source, place, "'%s' needs more arguments, or is outside a function", name);
    }
    expression_list passed = arguments;
    expression *steps = NULL, *result = NULL;
    if (same(name, "fprintf")) {
        printer = printer_for(source, place, arguments.items[0]);
        passed = (expression_list){arguments.items + 1, arguments.count - 1, 0};
    } else if (callee->function->role == ROLE_PRINT_TO) {
        printer = printer_for(source, place, arguments.items[count - 1]);
        if (same(name, "fflush")) {
            return small_constant(source, place, 0);
        }
        const bool is_string = same(name, "fputs");
        const type *of = is_string ? arguments.items[0]->type : basic_type(TYPE_UNSIGNED_CHAR);
        expression *written = hold(reader, &steps, convert(source, arguments.items[0], of));
        result = is_string ? small_constant(source, place, 1) : convert(source, written, basic_type(TYPE_INT));
        passed = (expression_list){0};
        APPEND(reader->run, passed, string_of(source, place, is_string ? "%s" : "%c"));
        APPEND(reader->run, passed, written);
    }
    expression *print = call(source, place, name_of(source, place, word_for(source, printer)->built_in), passed);
    APPEND(reader->run, reader->body.prints, print);
    return result ? comma(source, comma(source, steps, discard(print)), result) : print;
}

expression *discard(expression *unused)
{
    for (expression *at = unused;; at = at->right) {
        at->is_discarded = true;
        if (at->kind == EXPRESSION_CONDITIONAL) {
            discard(at->left);
        } else if (at->kind != EXPRESSION_COMMA && !(at->kind == EXPRESSION_BINARY && at->operation >= OPERATION_AND)) {
            return unused;
        }
    }
}

/* ---- Planning ---- */

static printf_plan plan_call(unit *source, const expression *print)
{
    const size_t count = print->arguments->count - 1;
    printed_type *given = allocate(source->run, count * sizeof *given);
    for (size_t k = 0; k < count; k++) {
        const expression *next = print->arguments->items[k + 1];
        if (next->type->kind == TYPE_POINTER) {
            given[k] = PRINTED_POINTER;
        } else if (is_integer(next->type) || next->type->kind == TYPE_DOUBLE) {
            given[k] = is_integer(next->type) ? PRINTED_LONG : PRINTED_DOUBLE;
        } else {
            refuse(source, next->place, "printf takes integers, doubles and pointers, and no %s",
                   missing_on_devices(next->type) ? missing_on_devices(next->type) : "struct or complex number");
        }
    }
    const printf_plan plan = plan_printf(
        source->run, (printf_call){bytes_of(source, print->arguments->items[0]), given, count, !print->is_discarded});
    if (plan.error) {
        refuse(source, print->place, "%s", plan.error);
    }
    return plan;
}

/* rq_print(format, (uint64_t[]){...}, count) */
static expression *print_portably(parser *reader, const token *place, expression_list passed, const printed_type *types)
{
    unit *source = reader->source;
    const size_t count = passed.count - 1;
    expression *steps = NULL, *words = small_constant(source, place, 0);
    if (count > 0) {
        words = new_temporary(reader, place, array_of(reader->run, basic_type(TYPE_UNSIGNED_LONG), count));
    }
    for (size_t k = 0; k < count; k++) {
        expression *wrapped = call_built_in(source, place, print_wrapper(types[k]), passed.items[k + 1], NULL);
        steps = comma(source, steps, assign(source, place, OPERATION_NONE, part_of(source, words, k), wrapped));
    }
    return comma(source, steps,
                 call_built_in(source, place, "rq_print", passed.items[0], words,
                               small_constant(source, place, (int)count), NULL));
}

static void finish_print(parser *reader, expression *print)
{
    unit *source = reader->source;
    const token *place = print->place;
    const printf_plan plan = plan_call(source, print);
    expression **passed = print->arguments->items, *steps = NULL;
    for (size_t k = 1; k < print->arguments->count; k++) {
        passed[k] = convert(source, passed[k], type_to_pass(reader->run, plan.types[k - 1]));
    }
    if (plan.direct_format) {
        passed[0] = convert(source, string_of(source, place, plan.direct_format), passed[0]->type);
        return;
    }
    for (size_t k = 0; k < print->arguments->count; k++) {
        passed[k] = hold(reader, &steps, passed[k]);
    }
    expression *whole = print_portably(reader, place, *print->arguments, plan.types);
    if (same(callee_of(print)->name->text, "rq_print_error")) { /* Only the host has a second stream. */
        whole = conditional(source, place, call_built_in(source, place, "rq_on_device", NULL), whole,
                            copy_expression(source, print));
    }
    *print = *comma(source, steps, whole);
}

void finish_prints(parser *reader)
{
    for (size_t k = 0; k < reader->body.prints.count; k++) {
        finish_print(reader, reader->body.prints.items[k]);
    }
}
