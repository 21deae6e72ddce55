/* The statements and variables of block kernels. check/effects.c has the rules that need to know what code does. */
#include "parser.h"

void refuse_in_thread_loop(parser *reader, const token *place)
{
    if (reader->body.thread_loop) {
        refuse(
            reader->source, place,
            "'%s' cannot be inside %s: it would mean one thing on a CPU and another on a GPU. Use 'continue' or 'if' "
            "to skip a thread's work, and end the loop before anything that the whole block does",
            place->word->text, thread_loop_names[reader->body.thread_loop->form]);
    }
}

static expression *read_argument(parser *reader, const type *of, const char *follower)
{
    expression *value = convert(reader->source, read_assignment(reader), of);
    expect(reader, follower);
    return value;
}

static statement *read_thread_loop(parser *reader, thread_loop_form form)
{
    unit *source = reader->source;
    refuse_in_thread_loop(reader, reader->at);
    statement *loop = new_statement(source, STATEMENT_THREADS, advance(reader), NULL);
    type *index = copy_type(reader->run, basic_type(TYPE_LONG));
    index->alias = word_for(source, "rq_index")->built_in;
    loop->form = form;
    expect(reader, "(");
    loop->value = read_argument(reader, word_for(source, "rq_block")->built_in->type, form == ONCE ? ")" : ",");
    token *name = form == ONCE ? NULL : expect_name(reader);
    if (name) {
        expect(reader, form == EACH_INDEX ? "," : ")");
    }
    if (form == EACH_INDEX) {
        loop->begin = read_argument(reader, index, ",");
        loop->step = read_argument(reader, index, ")");
    }

    reader->body.thread_loop = loop;
    open_scope(reader);
    loop->variable = name ? declare(reader, SYMBOL_VARIABLE, name, index) : NULL;
    loop->body = read_substatement(reader, (jump_targets){loop, loop, reader->body.targets.for_cases, 0});
    close_scope(reader);
    reader->body.thread_loop = NULL;
    return loop;
}

static statement *read_private(parser *reader)
{
    statement *made = new_statement(reader->source, STATEMENT_DECLARATION, advance(reader), NULL);
    expect(reader, "(");
    const type *of = read_type_name(reader);
    expect(reader, ",");
    made->variable = declare(reader, SYMBOL_VARIABLE, expect_name(reader), of);
    made->variable->is_private = true;
    require_complete(reader->source, made->place, of);
    if (is_variably_modified(of)) {
        refuse(reader->source, made->place, "RQ_PRIVATE needs a type with no length that is known only at run time");
    }
    expect(reader, ")");
    if (is(reader->at, "=")) {
        refuse(reader->source, reader->at, "RQ_PRIVATE takes no initializer: assign to RQ_MINE in a thread loop");
    }
    expect(reader, ";");
    return made;
}

bool read_block_kernel_statement(parser *reader, statement_list *into)
{
    if (is(reader->at, "RQ_PRIVATE")) {
        add_statement(into, read_private(reader));
        return true;
    }
    for (thread_loop_form form = EACH_THREAD; form <= ONCE; form++) {
        if (is(reader->at, thread_loop_names[form])) {
            add_statement(into, read_thread_loop(reader, form));
            return true;
        }
    }
    return false;
}

expression *read_private_name(parser *reader)
{
    size_t parentheses = 0;
    while (accept(reader, "(")) {
        parentheses++;
    }
    const token *name = expect_name(reader);
    symbol *variable = look_up(name);
    if (is(name, "RQ_MINE")) {
        refuse(reader->source, name,
               "this takes the bare name of a private variable: give it its value in a thread loop");
    }
    if (!variable || !variable->is_private) {
        refuse(reader->source, name, "'%s' must be a variable that RQ_PRIVATE declared", name->word->text);
    }
    for (; parentheses > 0; parentheses--) {
        expect(reader, ")");
    }
    expression *made = name_of(reader->source, name, variable);
    made->kind = EXPRESSION_MINE;
    return made;
}

expression *read_mine(parser *reader, const token *place)
{
    expression *mine = read_private_name(reader);
    expect(reader, ",");
    mine->place = place;
    mine->left = value_of(reader->source, read_assignment(reader));
    adopt(reader->source, mine, mine->left);
    return mine;
}
