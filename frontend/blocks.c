/* The rules of block kernels. Code that breaks one would mean one thing on a CPU and another on a GPU. */
#include "parser.h"

#define UPDATES "+= -= *= /= %= &= |= ^= <<= >>="

void refuse_in_thread_loop(parser *reader, const token *at)
{
    if (reader->thread_loop) {
        refuse(reader, at,
               format(reader->run, "'%s' cannot be inside %s: it would mean one thing on a CPU and another on a GPU",
                      at->word->text, reader->thread_loop->word->text));
    }
}

void note_barrier(parser *reader, const token *at)
{
    refuse_in_thread_loop(reader, at);
    if (reader->function) {
        reader->function->has_barrier = true;
    }
}

/* ---- Variables ---- */

bool stands_alone(const token *name, const token *first)
{
    return name == first || is_one_of(name[-1].word->text, "? : = " UPDATES);
}

/* What follows the square brackets that open at `at`. */
static const token *after_subscript(const token *at)
{
    size_t open = 0;
    do {
        open += is(at, "[");
        open -= is(at, "]");
        at++;
    } while (open > 0 && at->kind != TOKEN_END);
    return at;
}

/* Whether the variable `name`, or an item or member of it, is being changed. */
static bool is_changed(const token *name, const token *first)
{
    const token *next = name + 1;
    for (const type *of = underlying(name->symbol->type); of->kind == TYPE_ARRAY && is(next, "[");
         of = underlying(of->target)) {
        next = after_subscript(next);
    }
    while (is(next, ".") && is_identifier(next + 1)) {
        next += 2;
    }
    if (is_one_of(next->word->text, "= " UPDATES)) {
        return stands_alone(name, first);
    }
    return is_one_of(next->word->text, "++ --") ||
           (is_one_of(name[-1].word->text, "++ --") && !is_one_of(next->word->text, "[ -> ("));
}

static void check_change(parser *reader, const token *name)
{
    const char *loop = reader->thread_loop->word->text;
    if (name->symbol->scope < reader->thread_loop_scope) {
        refuse(reader, name,
               format(reader->run,
                      "'%s' is declared outside %s and changed inside it: a CPU would share it, and each GPU thread "
                      "would have its own. Declare it inside, or use RQ_PRIVATE or RQ_LOCAL memory",
                      name->word->text, loop));
    } else if (name->symbol->scope == reader->thread_loop_scope) {
        refuse(reader, name,
               format(reader->run, "'%s' is the variable of %s, and a CPU would skip threads if it changed: copy it",
                      name->word->text, loop));
    }
}

/* RQ_MINE(name, t) is an array's item on a CPU, and a GPU ignores `t`. */
static void check_mine(parser *reader, const token *mine)
{
    if (!reader->thread_loop) {
        refuse(reader, mine, "RQ_MINE is for a thread loop: outside one, use rq_block_sum or RQ_LOCAL memory");
        return;
    }
    if (!is(mine + 1, "(") || !is_identifier(mine + 2) || !is(mine + 3, ",") || !is_identifier(mine + 4)) {
        return;
    }
    const symbol *thread = mine[4].word->ordinary;
    if (!thread || thread->scope != reader->thread_loop_scope) {
        return;
    }
    if (is(reader->thread_loop, "RQ_EACH_INDEX") && is(mine + 5, ")")) {
        refuse(reader, mine,
               "RQ_MINE takes a thread, and RQ_EACH_INDEX gives an index: in RQ_EACH_THREAD(block, t), "
               "loop from begin + t in steps of block.size");
    } else if (!is(reader->thread_loop, "RQ_EACH_INDEX") && is_one_of(mine[5].word->text, "+ - ^") &&
               mine[6].kind != TOKEN_END && is(mine + 7, ")")) {
        refuse(reader, mine, "RQ_MINE reaches only the thread's own variable: share values through RQ_LOCAL memory");
    }
}

/* A private variable is an array on a CPU and one value on a GPU, which only RQ_MINE and the block folds hide. */
static void check_private(parser *reader, const token *name)
{
    const token *before = name - 1;
    while (is(before, "(")) {
        before--;
    }
    if (!is(before, "RQ_MINE") && !(is(before, ",") && is(name + 1, ")"))) {
        refuse(reader, name,
               format(reader->run, "'%s' is RQ_PRIVATE: write RQ_MINE(%s, t)", name->word->text, name->word->text));
    }
}

/* ---- What must not be repeated ---- */

/* Whether what a kernel's parameter points to is being updated, as in `x[i] += 1`, `*x += 1` or `x->n++`. */
static bool is_updated_through(const token *name, const token *first)
{
    const token *next = name + 1;
    bool is_through = name == first + 1 && is(first, "*") && is_one_of(next->word->text, UPDATES);
    if (name == first + 2 && is(first, "++") && is(first + 1, "*")) {
        return true;
    }
    while (is(next, "[") || (is_one_of(next->word->text, ". ->") && is_identifier(next + 1))) {
        is_through = true;
        next = is(next, "[") ? after_subscript(next) : next + 2;
    }
    return is_through && underlying(name->symbol->type)->kind == TYPE_POINTER &&
           (is_one_of(next->word->text, "++ -- " UPDATES) || is_one_of(name[-1].word->text, "++ --"));
}

static bool accumulates(const parser *reader, const token *name, const token *first)
{
    const symbol *used = name->symbol;
    if (!used) {
        return is_one_of(name->word->text, "rq_combine rq_combine_at rq_atomic_...");
    }
    const bool is_parameter = used->kind == SYMBOL_OBJECT && used->scope == 1;
    return used->accumulates_at || (is_parameter && reader->function->is_kernel && is_updated_through(name, first));
}

void check_block_function(parser *reader)
{
    const symbol *function = reader->function;
    if (function->accumulates_at && (function->has_barrier || (function->is_kernel && reader->takes_block))) {
        refuse(reader, function->accumulates_at,
               format(reader->run,
                      "'%s' is outside the thread loops, so a CPU would make this update once and a GPU once for each "
                      "thread: put it in RQ_ONCE(block)",
                      function->accumulates_at->word->text));
    }
}

void check_block_rules(parser *reader, const token *name, const token *first)
{
    if (name->symbol
            ? name->symbol->has_barrier
            : is_one_of(name->word->text, "rq_block_barrier rq_grid_barrier rq_block_sum rq_block_min rq_block_max")) {
        note_barrier(reader, name);
    }
    if (is(name, "RQ_MINE")) {
        check_mine(reader, name);
    } else if (name->symbol && name->symbol->is_private) {
        check_private(reader, name);
    } else if (reader->thread_loop) {
        if (name->symbol && name->symbol->kind == SYMBOL_OBJECT && is_changed(name, first)) {
            check_change(reader, name);
        }
    } else if (reader->function && !reader->function->accumulates_at && accumulates(reader, name, first)) {
        reader->function->accumulates_at = name;
    }
}
