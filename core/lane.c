#include "lane.h"

#include "errors.h"
#include "log.h"

#include <time.h>

static struct lane *find(const struct lanes *lanes, uint64_t number)
{
    struct lane *lane = LIST_FIRST(&lanes->list);
    while (lane && lane->number != number) {
        lane = LIST_NEXT(lane, link);
    }
    return lane;
}

/* The threads that had borrowed a lane do not exist in a forked child. */
static unsigned *borrowers(struct lane *lane)
{
    if (lane->borrowed_in != fork_generation) {
        lane->borrowed_in = fork_generation;
        lane->borrowers = 0;
    }
    return &lane->borrowers;
}

void lanes_add(struct lanes *lanes, struct lane *lane)
{
    brief_lock_acquire(&lanes->lock);
    lane->number = ++lanes->last_number;
    LIST_INSERT_HEAD(&lanes->list, lane, link);
    brief_lock_release(&lanes->lock);
}

void lanes_remove(struct lanes *lanes, struct lane *lane)
{
    rq_error error = {""};
    const rq_status status = lane_barrier(lanes, lane, &error);
    if (status != RQ_OK) {
        error_prefix(&error, "in a queue that was destroyed");
        log_message(RQ_LOG_INFO, "%s: %s", lane->stream.device->backend, error.message);
    }
    brief_lock_acquire(&lanes->lock);
    if (status != RQ_OK && lanes->fault_status == RQ_OK) {
        lanes->fault_status = status;
        lanes->fault = error;
    }
    lane->closing = true;
    while (*borrowers(lane) > 0) { /* Not for long: the stream is idle. */
        brief_lock_release(&lanes->lock);
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        brief_lock_acquire(&lanes->lock);
    }
    LIST_REMOVE(lane, link);
    brief_lock_release(&lanes->lock);

    if (lane->fence) {
        lane->stream.table->barrier(lane->stream.handle, NULL); /* A borrower may have recorded it just now. */
        lane->stream.device->event->destroy(lane->fence);
    }
    stream_destroy(&lane->stream);
}

struct lane *lanes_borrow(struct lanes *lanes, uint64_t number)
{
    brief_lock_acquire(&lanes->lock);
    struct lane *lane = find(lanes, number);
    lane = lane && !lane->closing ? lane : NULL;
    if (lane) {
        ++*borrowers(lane);
    }
    brief_lock_release(&lanes->lock);
    return lane;
}

void lanes_give_back(struct lanes *lanes, struct lane *lane)
{
    brief_lock_acquire(&lanes->lock);
    unsigned *count = borrowers(lane);
    *count -= *count > 0;
    brief_lock_release(&lanes->lock);
}

/* Borrows the lane after `previous`, or the first for NULL, and gives `previous` back. */
static struct lane *borrow_next(struct lanes *lanes, struct lane *previous)
{
    brief_lock_acquire(&lanes->lock);
    struct lane *lane = previous ? LIST_NEXT(previous, link) : LIST_FIRST(&lanes->list);
    while (lane && lane->closing) {
        lane = LIST_NEXT(lane, link);
    }
    if (lane) {
        ++*borrowers(lane);
    }
    brief_lock_release(&lanes->lock);
    if (previous) {
        lanes_give_back(lanes, previous);
    }
    return lane;
}

static rq_status wait_for(struct lanes *lanes, struct lane *lane, rq_error *error)
{
    const uint64_t tick = lanes->tick;
    call_lock_acquire(&lane->stream.lock); /* On a CPU, a command runs inside the call that holds it. */
    call_lock_release(&lane->stream.lock);
    RQ_TRY(lane->stream.table->barrier(lane->stream.handle, error));
    lane_note_done(lane, tick);
    return RQ_OK;
}

rq_status lane_barrier(struct lanes *lanes, struct lane *lane, rq_error *error)
{
    const rq_status status = wait_for(lanes, lane, error);
    const rq_status earlier = stream_take_fault(&lane->stream, error);
    return earlier == RQ_OK ? status : earlier;
}

void lane_settle(struct lanes *lanes, struct lane *lane)
{
    rq_error error;
    error.message[0] = '\0';
    const rq_status status = wait_for(lanes, lane, &error);
    if (status != RQ_OK) {
        call_lock_acquire(&lane->stream.lock);
        stream_keep_fault(&lane->stream, status, &error);
        call_lock_release(&lane->stream.lock);
    }
}

static rq_status take_fault_of_removed(struct lanes *lanes, rq_error *error)
{
    brief_lock_acquire(&lanes->lock);
    const rq_status status = lanes->fault_status;
    if (status != RQ_OK) {
        *error = lanes->fault;
        lanes->fault_status = RQ_OK;
    }
    brief_lock_release(&lanes->lock);
    return status;
}

rq_status lanes_barrier(struct lanes *lanes, rq_error *error)
{
    rq_status first = RQ_OK;
    for (struct lane *lane = borrow_next(lanes, NULL); lane; lane = borrow_next(lanes, lane)) {
        if (first == RQ_OK) {
            first = lane_barrier(lanes, lane, error);
        } else {
            lane_settle(lanes, lane);
        }
    }
    return first == RQ_OK ? take_fault_of_removed(lanes, error) : first;
}

void lanes_settle(struct lanes *lanes)
{
    for (struct lane *lane = borrow_next(lanes, NULL); lane; lane = borrow_next(lanes, lane)) {
        lane_settle(lanes, lane);
    }
}

bool lanes_have_passed(const struct lanes *lanes, struct mark mark, const struct lane *user)
{
    if (user && user->number == mark.lane) {
        return true;
    }
    for (size_t k = 0; user && k < LANE_FOLLOWS; k++) {
        if (user->follows[k].lane == mark.lane && user->follows[k].tick >= mark.tick) {
            return true;
        }
    }
    const struct lane *lane = find(lanes, mark.lane);
    return !lane || lane->done >= mark.tick;
}

void lanes_note_passed(struct lanes *lanes, struct mark mark, struct lane *user)
{
    brief_lock_acquire(&lanes->lock);
    struct lane *lane = find(lanes, mark.lane);
    if (lane && !lanes_have_passed(lanes, mark, user)) {
        if (user) {
            user->follows[user->next_follow++ % LANE_FOLLOWS] = mark;
        } else {
            lane_note_done(lane, mark.tick);
        }
    }
    brief_lock_release(&lanes->lock);
}

static rq_status check_fence(struct lane *lane, rq_error *error)
{
    bool reached = false;
    RQ_TRY(lane->fence_tick > lane->done ? lane->stream.device->event->query(lane->fence, &reached, error) : RQ_OK);
    if (reached) {
        lane_note_done(lane, lane->fence_tick);
    }
    return RQ_OK;
}

/* A fence stays where it is until it is reached, or a busy lane's would run ahead for ever. */
static rq_status advance_fence(struct lanes *lanes, struct lane *lane, uint64_t wanted, rq_error *error)
{
    const struct device *device = lane->stream.device;
    RQ_TRY(check_fence(lane, error));
    if (lane->done >= wanted || lane->fence_tick > lane->done) {
        return RQ_OK;
    }
    if (!lane->fence && device_create_event(device, false, &lane->fence, error) != RQ_OK) {
        lane->fence = NULL;
        return RQ_OK; /* The next barrier tells instead. */
    }
    const uint64_t tick = lanes->tick;
    RQ_TRY(device->event->record(lane->fence, lane->stream.handle, error));
    lane->fence_tick = tick;
    return check_fence(lane, error);
}

void lanes_poll(struct lanes *lanes, struct mark mark)
{
    struct lane *lane = lanes_borrow(lanes, mark.lane);
    if (!lane) {
        return;
    }
    if (call_lock_try(&lane->stream.lock)) {
        rq_error error;
        error.message[0] = '\0';
        const rq_status status = advance_fence(lanes, lane, mark.tick, &error);
        stream_keep_fault(&lane->stream, status == RQ_ERROR_OUT_OF_MEMORY ? RQ_OK : status, &error);
        call_lock_release(&lane->stream.lock);
    }
    lanes_give_back(lanes, lane);
}
