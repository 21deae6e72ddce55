/* Labels, and the statements that jump. */
#include "parser.h"

label *new_label(parser *reader, word *name)
{
    return duplicate(reader->run, &(label){.name = name, .owner = reader->body.function->function}, sizeof(label));
}

static label *label_named(parser *reader, const token *name)
{
    if (!name->word->label || name->word->label->owner != reader->body.function->function) {
        name->word->label = new_label(reader, name->word);
    }
    return name->word->label;
}

statement *read_label(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_LABEL);
    made->label = label_named(reader, made->place);
    if (made->label->definition) {
        reject(reader->source, made->place, "the label '%s' is defined twice", made->place->word->text);
    }
    made->label->definition = made;
    reader->body.function->function->has_jumps = reader->body.function->function->has_labels = true;
    return made;
}

statement *read_goto(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_GOTO);
    if (is(reader->at, "*")) {
        refuse(reader->source, made->place, "devices have no computed 'goto': use a switch");
    }
    made->label = label_named(reader, expect_name(reader));
    APPEND(reader->run, reader->body.gotos, made);
    expect(reader, ";");
    return made;
}

statement *read_exit(parser *reader)
{
    const bool is_break = is(reader->at, "break");
    statement *made = start_statement(reader, is_break ? STATEMENT_BREAK : STATEMENT_CONTINUE);
    made->other = is_break ? reader->body.targets.to_break : reader->body.targets.to_continue;
    if (!made->other) {
        reject(reader->source, made->place, "'%s' must be in the body of a loop", made->place->word->text);
    }
    if (is_break && made->other->kind == STATEMENT_THREADS) {
        refuse_in_thread_loop(reader, made->place);
    }
    expect(reader, ";");
    return made;
}

statement *read_return(parser *reader)
{
    statement *made = start_statement(reader, STATEMENT_RETURN);
    refuse_in_thread_loop(reader, made->place);
    if (!is(reader->at, ";")) {
        made->value = convert(reader->source, read_expression(reader), reader->body.function->type->target);
    }
    expect(reader, ";");
    return made;
}

void check_gotos(parser *reader)
{
    for (size_t k = 0; k < reader->body.gotos.count; k++) {
        const statement *jump = reader->body.gotos.items[k], *target = jump->label->definition;
        if (!target) {
            reject(reader->source, jump->place, "the label '%s' is not defined", jump->label->name->text);
        }
        if (target->thread_loop != jump->thread_loop) {
            const statement *loop = jump->thread_loop ? jump->thread_loop : target->thread_loop;
            refuse(
                reader->source, jump->place,
                "this 'goto' %s %s, which would mean one thing on a CPU and another on a GPU: use 'continue' or 'if'",
                jump->thread_loop ? "leaves" : "enters", thread_loop_names[loop->form]);
        }
    }
}
