/* The stack of a cycle of calls, for frontend/print/frames.c. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_FRAMES_H
#define RUNQ_OPENCL_DEVICE_FRAMES_H

/* What each frame begins with. */
typedef struct __attribute__((may_alias)) rq_frame {
    void *result;
    int below; /* The caller's offset, or -1. */
    ushort function, place;
} rq_frame;

typedef struct rq_frames {
    uchar *bytes;
    int top, end; /* The offsets of the top frame. */
} rq_frames;

RQ_FUNCTION void *rq_push(rq_frames *stack, int size, int alignment, int function, void *result)
{
    const int start = (stack->end + alignment - 1) & -alignment;
    const rq_frame head = {result, stack->top, function, 0};
    *(rq_frame *)(stack->bytes + start) = head;
    stack->top = start;
    stack->end = start + size;
    return stack->bytes + start;
}

#define RQ_RESUME(name) static void rq_resume_##name(rq_thread *rq_self, rq_frames *rq_stack)

#define RQ_FRAME(name, number)       \
    enum {                           \
        rq_number_of_##name = number \
    };                               \
    RQ_RESUME(name);                 \
    struct __attribute__((may_alias)) rq_frame_of_##name

#define RQ_PUSH(name, result)                  \
    struct rq_frame_of_##name *const rq_next = \
        rq_push(rq_stack, sizeof *rq_next, __alignof__(*rq_next), rq_number_of_##name, result)

/* It also gives back what the frame's callees took. */
#define RQ_OWN_FRAME(name)                                                                \
    struct rq_frame_of_##name *const rq_mine = (void *)(rq_stack->bytes + rq_stack->top); \
    rq_stack->end = rq_stack->top + sizeof *rq_mine

#define RQ_POP rq_stack->top = rq_mine->rq_head.below

/* A function checks before it calls any other, so one more frame is all that can lie past the limit. */
#define RQ_CHECK_STACK(self, place) \
    (rq_stack->end > RQ_OPENCL_STACK_BYTES ? rq_stop_with(self, RQ_OUT_OF_STACK, place) : (void)0)

#define RQ_ANY_FRAME(name) struct rq_frame_of_##name name;
#define RQ_RESUME_CASE(name)                 \
    case rq_number_of_##name:                \
        rq_resume_##name(rq_self, rq_stack); \
        break;

#define RQ_CYCLE(cycle)                                                          \
    union rq_frame_in_##cycle {                                                  \
        RQ_MEMBERS_##cycle(RQ_ANY_FRAME)                                         \
    };                                                                           \
    static void rq_run_cycle_##cycle(rq_thread *rq_self, rq_frames *rq_stack)    \
    {                                                                            \
        while (rq_stack->top >= 0 && !RQ_HAS_STOPPED) {                          \
            switch (((rq_frame *)(rq_stack->bytes + rq_stack->top))->function) { \
                RQ_MEMBERS_##cycle(RQ_RESUME_CASE)                               \
            }                                                                    \
        }                                                                        \
    }

#define RQ_DECLARE_STACK(cycle)                                                                       \
    union rq_frame_in_##cycle rq_room[RQ_OPENCL_STACK_BYTES / sizeof(union rq_frame_in_##cycle) + 2]; \
    rq_frames rq_own_stack = {(uchar *)rq_room, -1, 0}, *const rq_stack = &rq_own_stack

#define RQ_RUN_CYCLE(cycle) rq_run_cycle_##cycle(rq_self, rq_stack)

#endif
