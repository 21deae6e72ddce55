/* Starts and ends the making of a round. */
#include "outline.h"

/* A round is compiled beside the code that it came from, with all its helpers inlined. */
#define MAX_WORK 20000

void give_up(outline *shape, const token *at, const char *reason)
{
    shape->result.obstacle = (note){at, reason};
    fail_again(shape->source->run);
}

void count_work(outline *shape, const token *at)
{
    if (++shape->work > MAX_WORK) {
        give_up(shape, at, "with its helpers, the code is too long by here");
    }
}

expression *open_outline(outline *shape, const token *at, symbol *first)
{
    unit *source = shape->source;
    shape->root = duplicate(source->run, &(step){.kind = STEP_BLOCK, .place = at, .is_shared = true}, sizeof(step));
    go_to(shape, (position){shape->root, &shape->root->body});
    shape->first = first;
    shape->lane = new_local(shape, "rq_lane", at, basic_type(TYPE_INT));
    shape->lane->varies = true;
    return binary(source, at, OPERATION_ADD, name_of(source, at, first), name_of(source, at, shape->lane->symbol));
}

statement *close_outline(outline *shape)
{
    split_offsets(shape);
    find_variation(shape);
    find_tapers(shape);
    isolate_gathers(shape);
    find_shared_steps(shape);
    require_gain(shape);
    return write_round(shape);
}

expression *can_run(const outline *shape)
{
    unit *source = shape->source;
    const token *at = shape->root->place;
    if (!shape->needs_small_indices) {
        return small_constant(source, at, 1);
    }
    expression *first = name_of(source, at, shape->first);
    return binary(source, at, OPERATION_AND,
                  binary(source, at, OPERATION_AT_LEAST, first, small_constant(source, at, INT32_MIN)),
                  binary(source, at, OPERATION_AT_MOST, first, small_constant(source, at, INT32_MAX - RQ_HOST_LANES)));
}

spreading attempt_round(outline *shape, void (*make)(void *shape))
{
    shape->result.has_round = attempt_on_tree(shape->source->run, make, shape);
    for (size_t k = 0; k < shape->bound.count; k++) {
        shape->bound.items[k]->stand_in = NULL;
    }
    return shape->result;
}
