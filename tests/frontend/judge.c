/*
 * The file is printed again from its tokens, with the preprocessor's own pragmas between them. Each expression E that a
 * kernel reaches becomes `_Generic(({ assertions on E; 0; }), default: (E))`, which means the same and is in E's scope.
 * A main() follows, with assertions on all that the file declares.
 */
#include "judge.h"

#include "assertions.h"

#include <ctype.h>
#include <inttypes.h>

/* Enough of the kernel language to type it. Strict C11 would not declare strnlen. */
static const char prelude[] = "#define RQ_KERNEL\n"
                              "#define RQ_LOCAL\n"
                              "#define RQ_EACH_INDEX(block, i, begin, end) for (long i = (begin); i < (end); i++)\n"
                              "#define RQ_EACH_THREAD(block, t) RQ_EACH_INDEX(block, t, 0, (block).size)\n"
                              "#define RQ_EACH_THREAD_NOWAIT RQ_EACH_THREAD\n"
                              "#define RQ_ONCE(block) RQ_EACH_THREAD(block, rq_only)\n"
                              "#define RQ_PRIVATE(type, name) __typeof__(type) name[1]\n"
                              "#define RQ_MINE(name, t) (name)[t]\n"
                              "#define rq_block_barrier(block) (void)(block)\n"
                              "#define rq_atomic_add(place, value) (*(place) += (value))\n"
                              "#define rq_block_sum(block, name) (+*(name))\n"
                              "#define rq_block_min rq_block_sum\n"
                              "#define rq_block_max rq_block_sum\n"
                              "unsigned long strnlen(const char *, unsigned long);\n"
                              "typedef struct rq_block { long index, count, size; void *rq_backends_own; } rq_block;\n";

/* What is printed around a token. */
typedef struct wrapping {
    const char *before;
    unsigned closed;    /* Expressions that end with it. */
    const token *ended; /* The end of the last expression that starts with it. */
} wrapping;

typedef struct judge {
    unit source; /* First, so that the observer finds the rest. */
    const char *preprocessed;
    judge_options options;
    asserter writer;
    wrapping *wrappings; /* One for each token. */
    size_t expression_count;
    const char *program;
} judge;

/* ---- Expressions ---- */

static const char *spell_tokens(context *run, span tokens)
{
    text out = new_text(run);
    for (const token *at = tokens.first; at < tokens.end; at++) {
        put(&out, "%s%s", at > tokens.first ? " " : "", at->word->text);
    }
    return out.bytes;
}

/* A copy of an expression would define its labels and tags again. */
static bool may_be_copied(span tokens)
{
    for (const token *at = tokens.first; at < tokens.end; at++) {
        const bool defines_label = is_identifier(at) && is(at + 1, ":") && is_one_of(at[-1].word->text, "; { }");
        if (defines_label || (is_one_of(at->word->text, "struct union enum") && (is(at + 1, "{") || is(at + 2, "{")))) {
            return false;
        }
    }
    return true;
}

static bool has_value_of_bit_field(const expression *asked)
{
    if (asked->kind == EXPRESSION_COMMA) {
        return has_value_of_bit_field(asked->right);
    }
    return asked->kind == EXPRESSION_ASSIGN || asked->kind == EXPRESSION_CAST ? has_value_of_bit_field(asked->left)
                                                                              : is_bit_field(asked);
}

static void note_wide_field(visitor *walk, expression *visited)
{
    if (is_bit_field(visited) && visited->member->width > 32) {
        walk->on_expression = NULL;
    }
}

static bool uses_wide_bit_field(const expression *asked)
{
    visitor walk = {note_wide_field, NULL};
    visit_expression(&walk, (expression *)asked);
    return !walk.on_expression;
}

/* clang ignores the qualifiers of an anonymous member. */
static bool has_agreed_qualifiers(const judge *self, const expression *read)
{
    const expression *holder = read->kind == EXPRESSION_MEMBER ? read->left : read;
    const bool is_disputed =
        holder->kind == EXPRESSION_MEMBER && !holder->member->name && holder->member->type->qualifiers;
    return is_lvalue(read) && (self->options.is_for_gcc || !is_disputed);
}

static bool can_be_judged(const judge *self, span tokens, const expression *read)
{
    if (tokens.first < self->source.tokens.items + self->source.portable_end || !may_be_copied(tokens)) {
        return false;
    }
    if (is(tokens.end - 1, "__PRETTY_FUNCTION__")) { /* clang's holds the signature too. */
        return false;
    }
    if (read->type->kind == TYPE_FUNCTION) { /* A built-in or a macro can only be called. */
        return read->kind != EXPRESSION_NAME;
    }
    return !is_bit_field(read) &&
           !(self->options.is_for_gcc && (has_value_of_bit_field(read) || uses_wide_bit_field(read)));
}

static void judge_expression(unit *source, span tokens, const expression *read)
{
    judge *self = (judge *)source;
    if (!self->wrappings) {
        self->wrappings = allocate(source->run, source->tokens.count * sizeof *self->wrappings);
    }
    wrapping *first = &self->wrappings[tokens.first - source->tokens.items];
    if (first->ended == tokens.end || !can_be_judged(self, tokens, read)) {
        return;
    }

    const char *operand = spell_tokens(source->run, tokens);
    const bool is_planted = self->options.planted && same(operand, self->options.planted);
    self->writer.out = new_text(source->run);
    self->writer.subject = quoted(source->run, format(source->run, "%.200s", operand));
    assert_type(&self->writer, operand, is_planted ? basic_type(TYPE_SHORT) : read->type,
                has_agreed_qualifiers(self, read));
    if (read->kind == EXPRESSION_CONSTANT && is_integer(read->type)) {
        assert_value(&self->writer, format(source->run, "(%s)", operand), read->bits);
    }
    first->before = format(source->run, "_Generic(({%s\n0;}), default: (%s", self->writer.out.bytes,
                           first->before ? first->before : "");
    first->ended = tokens.end;
    self->wrappings[tokens.end - 1 - source->tokens.items].closed++;
    self->expression_count++;
}

/* ---- Declarations ---- */

static void judge_symbol(judge *self, const symbol *declared)
{
    static const char *const keywords[] = {
        [RECORD_STRUCT] = "struct", [RECORD_UNION] = "union", [RECORD_ENUM] = "enum"};
    context *run = self->source.run;
    const type *of = declared->type;
    const char *name = declared->name->text;
    if (declared->kind == SYMBOL_TAG) {
        name = format(run, "%s %s", keywords[of->record->kind], name);
    }
    self->writer.subject = quoted(run, name);
    assert_type(&self->writer, name, of, declared->kind != SYMBOL_CONSTANT);
    if (declared->kind == SYMBOL_CONSTANT) {
        assert_value(&self->writer, name, declared->value);
    } else if (declared->kind != SYMBOL_VARIABLE && is_complete(of)) {
        assert_that(&self->writer, "_Alignof(%s) == %" PRIu32, name, alignment_of(of));
    }
}

static void judge_declarations(judge *self)
{
    const unit *source = &self->source;
    self->writer.out = new_text(source->run);
    self->writer.records.count = 0;
    self->writer.will_run = true;
    for (const token *at = source->tokens.items + source->portable_end; at->kind != TOKEN_END; at++) {
        const symbol *const meanings[] = {at->word->ordinary, at->word->tag};
        for (size_t k = 0; k < 2; k++) {
            if (meanings[k] && meanings[k]->place == at && !meanings[k]->failure) {
                judge_symbol(self, meanings[k]);
            }
        }
    }
}

/* ---- The file ---- */

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

/* Rewrites the line markers, so that a token's line is its line in the text. */
static text with_true_lines(context *run, const char *preprocessed)
{
    text out = new_text(run);
    uint32_t number = 1;
    for (const char *line = preprocessed; *line; line = next_line(line), number++) {
        if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
            put(&out, "# %" PRIu32, number + 1);
            line += strspn(line, "# 0123456789") - 1;
        }
        put_bytes(&out, line, (size_t)(next_line(line) - line));
    }
    return out;
}

/* A line with no tokens is a directive, or is in a header that the front end knows by heart. */
static void put_wrapped_file(text *out, const judge *self)
{
    const unit *source = &self->source;
    const token *at = source->tokens.items + source->portable_end;
    uint32_t number = 1;
    for (const char *line = source->text; *line; line = next_line(line), number++) {
        if (at->line != number && (*line != '#' || starts_with(line, "#pragma"))) {
            put_bytes(out, line, (size_t)(next_line(line) - line));
        }
        for (; at->kind != TOKEN_END && at->line == number; at++) {
            const wrapping around = self->wrappings ? self->wrappings[at - source->tokens.items] : (wrapping){0};
            put(out, "%s%s", around.before ? around.before : "", at->word->text);
            for (unsigned k = 0; k < around.closed; k++) {
                put(out, "))");
            }
            put(out, at[1].line == number ? " " : "\n");
        }
    }
}

static void judge_file(void *data)
{
    judge *self = data;
    context *run = self->source.run;
    const text renumbered = with_true_lines(run, self->preprocessed);
    self->source.text = renumbered.bytes;
    self->source.size = renumbered.size;
    if (!read_unit(&self->source)) {
        fail_again(run);
    }
    judge_declarations(self);

    text out = new_text(run);
    put(&out, "%s", prelude);
    put_wrapped_file(&out, self);
    put(&out, "\n%sint main(void)\n{%s\nreturn rq_misplaced != 0;\n}\n", bit_field_checker, self->writer.out.bytes);
    self->program = out.bytes;
}

judged_file write_judged_file(const char *preprocessed, judge_options options)
{
    context run = {0};
    judge self = {.source = {.run = &run, .stub_folder = options.stub_folder, .observe = judge_expression},
                  .preprocessed = preprocessed,
                  .options = options};
    judged_file result = {0};
    if (attempt(&run, judge_file, &self)) {
        result = (judged_file){strdup(self.program), self.writer.assertion_count, self.expression_count,
                               self.writer.records.count, self.writer.bit_field_count};
    } else {
        result.program = strdup(run.message);
    }
    context_release(&run);
    return result;
}
