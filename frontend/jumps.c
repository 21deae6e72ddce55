/*
 * Labels and the jumps to them. C lets a jump pass a variable's initialiser and C++ does not, so the embedded source
 * declares such a variable first and assigns to it after.
 */
#include "parser.h"

static type *writable(context *run, const type *of)
{
    const type *meaning = underlying(of);
    if (meaning->kind != TYPE_ARRAY) {
        return without(run, of, QUALIFIER_CONST);
    }
    type *array = without(run, meaning, QUALIFIER_CONST);
    array->target = writable(run, meaning->target);
    return array;
}

/* Whether the variables' types say all that the declaration does, and it is not the start of a `for`. */
static bool can_be_split(context *run, const local_declaration *declared)
{
    const token *end = declared->first;
    for (size_t k = 0; k < declared->variables.count; k++) {
        const local_variable *next = &declared->variables.items[k];
        for (const token *at = end; at < next->equals; at++) {
            if (is(at, "{") || at->word->keyword == KEYWORD_ATTRIBUTE) {
                return false;
            }
        }
        const type *of = writable(run, next->symbol->type);
        if (!can_be_spelled(of) || (of->kind == TYPE_ARRAY && of->bounds.first == of->bounds.end)) {
            return false;
        }
        end = next->end;
    }
    return !is(declared->first - 1, "(");
}

/* `first` is the start of the declaration, or the comma before this variable. */
static void split_variable(parser *reader, token *first, const local_variable *variable)
{
    context *run = reader->run;
    const type *of = writable(run, variable->symbol->type);
    const char *name = variable->symbol->name->portable;
    text out = new_text(run);
    put(&out, "%s%s", is(first, ",") ? "; " : "", spell(reader->source, of, name, FOR_DEVICE));

    token *equals = variable->equals;
    if (equals < variable->end && (of->kind == TYPE_ARRAY || is(equals + 1, "{"))) {
        put(&out, "; { %s", spell(reader->source, of, "rq_initial", FOR_DEVICE));
        wrap(reader, (span){equals, variable->end}, "",
             format(run, "; memcpy((void *)&%s, (const void *)&rq_initial, sizeof rq_initial); }", name));
    } else if (equals < variable->end) {
        put(&out, "; %s", name);
    }
    respell((span){first, equals}, out.bytes);
}

static void split_declaration(parser *reader, local_declaration *declared)
{
    const bool is_due = !declared->was_passed && declared->has_initializer && can_be_split(reader->run, declared);
    declared->was_passed = true;
    token *first = declared->first;
    for (size_t k = 0; is_due && k < declared->variables.count; k++) {
        split_variable(reader, first, &declared->variables.items[k]);
        first = declared->variables.items[k].end;
    }
}

void note_jump_from(parser *reader, const token *jump)
{
    for (size_t k = reader->locals.count; jump && k > 0 && reader->locals.items[k - 1]->place > jump; k--) {
        if (reader->locals.items[k - 1]->declared_by) {
            split_declaration(reader, reader->locals.items[k - 1]->declared_by);
        }
    }
}

/* What is known of the label with this name in the function being read. */
static label *label_of(parser *reader, word *name)
{
    if (!name->label || name->label->function != reader->declaration) {
        name->label = allocate(reader->run, sizeof *name->label);
        name->label->function = reader->declaration;
    }
    return name->label;
}

/* A label and all of its gotos lie in one thread loop, or in none. */
static void check_same_thread_loop(parser *reader, label *target, const token *name)
{
    if (!target->first_mention) {
        target->first_mention = name;
        target->thread_loop = reader->thread_loop;
    } else if (target->thread_loop != reader->thread_loop) {
        const token *loop = reader->thread_loop ? reader->thread_loop : target->thread_loop;
        refuse(reader, is(name - 1, "goto") ? name : target->first_mention,
               format(reader->run, "'goto' cannot leave or enter %s: use continue, or a label inside it",
                      loop->word->text));
    }
}

void note_goto(parser *reader, token *name)
{
    check_same_thread_loop(reader, label_of(reader, name->word), name);
}

void note_label(parser *reader, token *name)
{
    label *target = label_of(reader, name->word);
    note_jump_from(reader, target->first_mention);
    check_same_thread_loop(reader, target, name);
}
