/* Making and walking nodes, with none of C's rules. */
#include "unit.h"

const operator_syntax operators[] = {
    [OPERATION_NONE] = {"", PRECEDENCE_ASSIGN},
    [OPERATION_MULTIPLY] = {"*", PRECEDENCE_PRODUCT},
    [OPERATION_DIVIDE] = {"/", PRECEDENCE_PRODUCT},
    [OPERATION_REMAINDER] = {"%", PRECEDENCE_PRODUCT},
    [OPERATION_ADD] = {"+", PRECEDENCE_SUM},
    [OPERATION_SUBTRACT] = {"-", PRECEDENCE_SUM},
    [OPERATION_SHIFT_LEFT] = {"<<", PRECEDENCE_SHIFT},
    [OPERATION_SHIFT_RIGHT] = {">>", PRECEDENCE_SHIFT},
    [OPERATION_BIT_AND] = {"&", PRECEDENCE_BIT_AND},
    [OPERATION_BIT_XOR] = {"^", PRECEDENCE_BIT_XOR},
    [OPERATION_BIT_OR] = {"|", PRECEDENCE_BIT_OR},
    [OPERATION_LESS] = {"<", PRECEDENCE_ORDER},
    [OPERATION_GREATER] = {">", PRECEDENCE_ORDER},
    [OPERATION_AT_MOST] = {"<=", PRECEDENCE_ORDER},
    [OPERATION_AT_LEAST] = {">=", PRECEDENCE_ORDER},
    [OPERATION_EQUAL] = {"==", PRECEDENCE_EQUALITY},
    [OPERATION_UNEQUAL] = {"!=", PRECEDENCE_EQUALITY},
    [OPERATION_AND] = {"&&", PRECEDENCE_AND},
    [OPERATION_OR] = {"||", PRECEDENCE_OR},
    [OPERATION_NEGATE] = {"-", PRECEDENCE_PREFIX},
    [OPERATION_COMPLEMENT] = {"~", PRECEDENCE_PREFIX},
    [OPERATION_NOT] = {"!", PRECEDENCE_PREFIX},
};

const char *const thread_loop_names[] = {
    [EACH_THREAD] = "RQ_EACH_THREAD", [EACH_THREAD_NOWAIT] = "RQ_EACH_THREAD_NOWAIT",
    [EACH_INDEX] = "RQ_EACH_INDEX",   [ONCE] = "RQ_ONCE",
    [EACH_LANE] = "RQ_EACH_LANE",     [EACH_LANE_IN_TURN] = "RQ_EACH_LANE_IN_TURN",
    [FIRST_LANES] = "RQ_FIRST_LANES", [FIRST_LANES_IN_TURN] = "RQ_FIRST_LANES_IN_TURN"};

const char *const feature_names[] = {RQ_FEATURE_STOP,  RQ_FEATURE_COLLECTIVES, RQ_FEATURE_BIT_ATOMICS,
                                     RQ_FEATURE_FENCE, RQ_FEATURE_ARRAY_SUMS,  NULL};

/* ---- Making ---- */

void adopt(unit *source, expression *parent, const expression *child)
{
    if (child && child->height >= parent->height) {
        parent->height = child->height + 1;
    }
    source->tallest = parent->height > source->tallest ? parent->height : source->tallest;
    if (parent->height > MAX_CHAIN) {
        refuse(source, parent->place, "this expression chains more than %d operations: split it into statements",
               MAX_CHAIN);
    }
}

expression *new_expression(unit *source, expression_kind kind, const token *place, const type *of, expression *left,
                           expression *right)
{
    expression *made = copy_expression(source, &(expression){.kind = kind, .type = of, .place = place});
    made->left = left;
    made->right = right;
    adopt(source, made, left);
    adopt(source, made, right);
    return made;
}

expression *copy_expression(unit *source, const expression *original)
{
    expression *copy = duplicate(source->run, original, sizeof *original);
    copy->knows_if_it_acts = false;
    return copy;
}

statement *new_statement(unit *source, statement_kind kind, const token *place, expression *value)
{
    return duplicate(source->run, &(statement){.kind = kind, .place = place, .value = value}, sizeof(statement));
}

void add_statement(statement_list *list, statement *added)
{
    add_statements(list, (statement_list){added, added});
}

void add_statements(statement_list *list, statement_list added)
{
    if (added.first) {
        *(list->last ? &list->last->next : &list->first) = added.first;
        list->last = added.last;
    }
}

statement *new_block(unit *source, const token *place, statement_list inner)
{
    statement *block = new_statement(source, STATEMENT_BLOCK, place, NULL);
    block->inner = inner;
    return block;
}

statement *new_if(unit *source, expression *condition, statement_list body)
{
    statement *made = new_statement(source, STATEMENT_IF, condition->place, condition);
    made->body = new_block(source, condition->place, body);
    return made;
}

statement *new_declaration(unit *source, const token *place, symbol *variable)
{
    statement *made = new_statement(source, STATEMENT_DECLARATION, place, NULL);
    made->variable = variable;
    return made;
}

symbol *new_variable(unit *source, const char *stem, const token *place, const type *of)
{
    const symbol made = {
        .kind = SYMBOL_VARIABLE, .name = fresh_word(source, stem), .type = of, .place = place, .scope = FILE_SCOPE + 1};
    return duplicate(source->run, &made, sizeof made);
}

initializer *single_value(unit *source, expression *value)
{
    initializer *made = allocate(source->run, sizeof *made);
    made->value = value;
    return made;
}

expression *name_of(unit *source, const token *place, symbol *used)
{
    expression *name = new_expression(source, EXPRESSION_NAME, place, used->type, NULL, NULL);
    name->symbol = used;
    return name;
}

expression *provided_name(unit *source, const token *place, const char *name, const type *of)
{
    const symbol made = {.name = word_for(source, name), .type = of, .is_provided = true};
    return name_of(source, place, duplicate(source->run, &made, sizeof made));
}

expression *call_provided_with(unit *source, const token *place, const type *result, const char *name, va_list given)
{
    expression *made =
        new_expression(source, EXPRESSION_CALL, place, result, provided_name(source, place, name, result), NULL);
    made->arguments = allocate(source->run, sizeof *made->arguments);
    for (expression *next = va_arg(given, expression *); next; next = va_arg(given, expression *)) {
        APPEND(source->run, *made->arguments, next);
    }
    return made;
}

expression *call_provided(unit *source, const token *place, const type *result, const char *name, ...)
{
    va_list given;
    va_start(given, name);
    expression *made = call_provided_with(source, place, result, name, given);
    va_end(given);
    return made;
}

/* ---- Asking ---- */

symbol *callee_of(const expression *call)
{
    const expression *callee = call->left;
    return callee->kind == EXPRESSION_NAME && callee->symbol->function ? callee->symbol : NULL;
}

bool is_lvalue(const expression *asked)
{
    while (asked->kind == EXPRESSION_MEMBER) {
        asked = asked->left;
    }
    return (asked->kind >= EXPRESSION_STRING && asked->kind <= EXPRESSION_MINE) || asked->kind == EXPRESSION_INDIRECT;
}

bool is_bit_field(const expression *asked)
{
    return asked->kind == EXPRESSION_MEMBER && asked->member->is_bit_field;
}

symbol *variable_under(const expression *place)
{
    while (place->kind == EXPRESSION_MEMBER) {
        place = place->left;
    }
    const bool is_named = place->kind >= EXPRESSION_NAME && place->kind <= EXPRESSION_MINE;
    return is_named && place->symbol->kind == SYMBOL_VARIABLE ? place->symbol : NULL;
}

expression *without_casts(expression *value)
{
    while (value->kind == EXPRESSION_CAST) {
        value = value->left;
    }
    return value;
}

const symbol *counter_of(const statement *loop)
{
    const bool steps = loop->kind == STATEMENT_FOR && loop->step && loop->step->kind == EXPRESSION_ASSIGN;
    return steps && loop->step->left->kind == EXPRESSION_NAME ? loop->step->left->symbol : NULL;
}

const expression *string_under(const expression *pointer)
{
    while (pointer->kind == EXPRESSION_CAST || pointer->kind == EXPRESSION_DECAY) {
        pointer = pointer->left;
    }
    return pointer->kind == EXPRESSION_STRING ? pointer : NULL;
}

const type *part_type(const type *whole, size_t index)
{
    if (whole->kind == TYPE_ARRAY) {
        return index < whole->length ? whole->target : NULL;
    }
    return index < whole->record->members.count ? whole->record->members.items[index].type : NULL;
}

/* ---- Walking ---- */

void visit_initializer(visitor *walk, const initializer *visited)
{
    if (visited) {
        visit_expression(walk, visited->value);
        for (size_t k = 0; k < visited->values.count; k++) {
            visit_expression(walk, visited->values.items[k]->value);
        }
    }
}

void visit_expression(visitor *walk, expression *visited)
{
    if (!visited) {
        return;
    }
    if (walk->on_expression) {
        walk->on_expression(walk, visited);
    }
    if (visited->kind == EXPRESSION_CONDITIONAL) {
        visit_expression(walk, visited->condition);
    }
    visit_expression(walk, visited->left);
    visit_expression(walk, visited->right);
    if (visited->kind == EXPRESSION_CALL) {
        for (size_t k = 0; k < visited->arguments->count; k++) {
            visit_expression(walk, visited->arguments->items[k]);
        }
    } else if (visited->kind == EXPRESSION_LITERAL) {
        visit_initializer(walk, visited->symbol->initial);
    } else if (visited->kind == EXPRESSION_STATEMENTS) {
        visit_statement(walk, visited->body);
    }
}

void visit_statement(visitor *walk, statement *visited)
{
    if (!visited) {
        return;
    }
    if (walk->on_statement) {
        walk->on_statement(walk, visited);
    }
    if (visited->kind == STATEMENT_DECLARATION) {
        visit_initializer(walk, visited->variable->initial);
    }
    for (statement *inner = visited->inner.first; inner; inner = inner->next) {
        visit_statement(walk, inner);
    }
    visit_expression(walk, visited->value);
    visit_expression(walk, visited->begin);
    visit_expression(walk, visited->step);
    visit_statement(walk, visited->body);
    if (visited->kind == STATEMENT_IF) {
        visit_statement(walk, visited->other);
    }
}
