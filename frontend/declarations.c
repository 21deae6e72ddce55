/* Reads declarations and definitions, RQ_REDUCER and RQ_HOOKS. */
#include "parser.h"

#include <string.h>

bool accept_assertion(parser *reader)
{
    if (!accept(reader, "_Static_assert")) {
        return false;
    }
    read_parenthesized(reader);
    expect(reader, ";");
    return true;
}

static void read_function_body(parser *reader, symbol *function)
{
    const parser outer = *reader; /* It is in a function if a '}' was forgotten. */
    function->is_defined = true;
    reader->function = function;
    open_scope(reader);
    const parameter *parameters = function->type->parameters.items;
    for (size_t k = 0; k < function->type->parameters.count; k++) {
        reader->takes_block |= involves_block(parameters[k].type);
        if (parameters[k].symbol) {
            bind(reader, parameters[k].symbol);
        }
    }
    for (size_t k = 0; reader->takes_block && k < function->type->parameters.count; k++) {
        drop_writable_restrict(parameters[k].type);
    }
    read_block(reader);
    check_block_function(reader);
    close_scope(reader);
    reader->function = outer.function;
    reader->takes_block = outer.takes_block;
}

/* Reads the body too, if there is one, and then returns true. */
static bool declare_function(parser *reader, const specifiers *common, const declarator *declared)
{
    symbol *function = declare(reader, declared->name, SYMBOL_OBJECT, declared->type);
    if (reader->scope > 0) {
        refuse(reader, declared->name, "a function cannot be declared inside another: move it to file scope");
    } else if (common->is_kernel && !function->is_kernel) {
        function->is_kernel = true;
        APPEND(reader->run, reader->source->kernels, (kernel){.function = function});
    }
    if (declared->type->kind != TYPE_FUNCTION || !is(reader->at, "{")) {
        return false;
    }
    function->type = declared->type;
    function->place = declared->name;
    read_function_body(reader, function);
    return true;
}

static symbol *declare_variable(parser *reader, const specifiers *common, const declarator *declared)
{
    symbol *variable = declare(reader, declared->name, SYMBOL_OBJECT, declared->type);
    const bool is_const = qualifiers_of(declared->type) & QUALIFIER_CONST;
    if (!is_const && (reader->scope == 0 || common->is_static || common->is_extern)) {
        refuse(reader, declared->name,
               format(reader->run,
                      "'%s' is a static variable that can change, and each device would have its own: make it const, "
                      "or pass it to the kernel",
                      declared->name->word->text));
    } else if (common->is_extern && reader->scope > 0) {
        refuse(reader, declared->name, "an extern variable cannot be declared in a function: move it to file scope");
    }
    if (common->is_local && underlying(declared->type)->kind != TYPE_POINTER) {
        refuse(reader, declared->name,
               "shared memory cannot be declared here: give the kernel a parameter `RQ_LOCAL T *`, and its count to "
               "the launch");
    }
    if (reader->takes_block) {
        drop_writable_restrict(declared->type);
    }
    variable->is_defined |= !common->is_extern;
    if (accept(reader, "=")) {
        variable->is_defined = true;
        variable->is_constant = is_const;
        respell_initializer(reader, read_expression(reader), declared->type);
    }
    return variable;
}

/* Reads a variable's initialiser, and keeps its place in case a jump passes it. */
static void read_variable(parser *reader, const specifiers *common, const declarator *declared, local_declaration *all)
{
    token *equals = reader->at;
    symbol *variable = declare_variable(reader, common, declared);
    if (reader->scope > 0 && !common->is_static && !common->is_extern) {
        APPEND(reader->run, all->variables, ((local_variable){variable, equals, reader->at}));
        all->has_initializer |= equals < reader->at;
        variable->declared_by = all;
    }
}

/* A device's RQ_KERNEL may hold these words itself, and its compiler takes no second one. */
static void drop_linkage(span tokens)
{
    for (token *at = tokens.first; at < tokens.end; at++) {
        at->spelling = is_one_of(at->word->text, "inline static extern") ? "" : at->spelling;
    }
}

void read_declaration(parser *reader)
{
    if (accept_assertion(reader)) {
        return;
    }
    local_declaration *all = allocate(reader->run, sizeof *all);
    all->first = reader->at;
    const specifiers common = read_specifiers(reader);
    if (common.is_kernel) {
        drop_linkage((span){all->first, reader->at});
    }
    for (bool more = !is(reader->at, ";"); more; more = accept(reader, ",")) {
        const declarator declared = read_declarator(reader, common.type);
        if (!declared.name) {
            fail_to_parse(reader, "a name");
        }
        const bool is_function = !common.is_typedef && underlying(declared.type)->kind == TYPE_FUNCTION;
        if (common.is_kernel && !is_function) {
            fail(reader->run, place_of(reader->source, declared.name),
                 "RQ_KERNEL is for functions, and '%s' is not one", declared.name->word->text);
        }
        if (common.is_typedef) {
            declare(reader, declared.name, SYMBOL_TYPEDEF, declared.type)->is_defined = true;
        } else if (!is_function) {
            read_variable(reader, &common, &declared, all);
        } else if (declare_function(reader, &common, &declared)) {
            return;
        }
    }
    expect(reader, ";");
}

/* Reads the functions that RQ_REDUCER or RQ_HOOKS names, and the end of it. */
static void read_remaining_operands(parser *reader)
{
    if (accept(reader, ",")) {
        read_expressions(reader);
    }
    expect(reader, ")");
    accept(reader, ";");
}

/* RQ_REDUCER(name, value type, identity, merge) declares the type `name` and the function `name_combine`. */
static void read_reducer(parser *reader)
{
    expect(reader, "(");
    token *name = expect_identifier(reader);
    expect(reader, ",");
    type *value = read_type_name(reader);
    symbol *reducer = declare(reader, name, SYMBOL_TYPEDEF, derive(reader->run, TYPE_OPAQUE, NULL));
    reducer->reduces = value;
    reducer->is_defined = true;

    const char *spelling = format(reader->run, "%s_combine", name->word->text);
    token *combine = allocate(reader->run, sizeof *combine);
    *combine = *name;
    combine->word = intern(reader->source, spelling, strlen(spelling));
    combine->word->portable = format(reader->run, "%s_combine", name->word->portable);
    symbol *feeder = declare(reader, combine, SYMBOL_OBJECT, reducer->type);
    feeder->is_defined = true;
    feeder->accumulates_at = combine;
    read_remaining_operands(reader);
}

/* RQ_HOOKS(type, begin, end, needs a barrier) */
static void read_hooks(parser *reader)
{
    expect(reader, "(");
    token *name = advance(reader);
    symbol *alias = name->word->ordinary;
    if (!alias || alias->kind != SYMBOL_TYPEDEF || alias->is_built_in) {
        fail(reader->run, place_of(reader->source, name), "RQ_HOOKS takes the name of a typedef of your own, not '%s'",
             name->word->text);
    }
    name->symbol = alias->hooks = alias;
    attach(reader, alias);
    if (alias->type->kind == TYPE_TAGGED) {
        alias->type->symbol->hooks = alias;
        attach(reader, alias->type->symbol);
    }
    read_remaining_operands(reader);
}

void read_declarations(unit *source)
{
    parser reader = {.source = source, .run = source->run, .at = source->tokens.items + 1};
    while (reader.at->kind != TOKEN_END) {
        reader.declaration = allocate(source->run, sizeof *reader.declaration);
        reader.declaration->tokens.first = reader.statement = reader.at;
        reader.declaration->is_assertion = is(reader.at, "_Static_assert");
        if (accept(&reader, "RQ_REDUCER")) {
            read_reducer(&reader);
        } else if (accept(&reader, "RQ_HOOKS")) {
            read_hooks(&reader);
        } else if (accept(&reader, "__asm__")) {
            skip_parentheses(&reader);
        } else if (!accept(&reader, ";")) {
            read_declaration(&reader);
        }
        reader.declaration->tokens.end = reader.at;
        APPEND(source->run, source->declarations, reader.declaration);
    }
}
