#include "strand.h"

#include "support/errors.h"
#include "support/log.h"

#include <time.h>

static struct strand *find_strand(const struct strands *strands, uint64_t number)
{
    struct strand *strand = LIST_FIRST(&strands->list);
    while (strand && strand->number != number) {
        strand = LIST_NEXT(strand, link);
    }
    return strand;
}

/* The threads that had borrowed a strand do not exist in a forked child. */
static unsigned *borrowers(struct strand *strand)
{
    if (strand->borrowed_in != fork_generation) {
        strand->borrowed_in = fork_generation;
        strand->borrowers = 0;
    }
    return &strand->borrowers;
}

void strands_add(struct strands *strands, struct strand *strand)
{
    brief_lock_acquire(&strands->lock);
    strand->number = ++strands->last_number;
    LIST_INSERT_HEAD(&strands->list, strand, link);
    brief_lock_release(&strands->lock);
}

void strands_remove(struct strands *strands, struct strand *strand)
{
    rq_error error = {""};
    const rq_status status = strand_barrier(strands, strand, &error);
    if (status != RQ_OK) {
        error_prefix(&error, "in a queue that was destroyed");
        /* The program may never ask, and must not take a kernel that failed for one that ran. */
        log_message(status == RQ_ERROR_DEVICE ? RQ_LOG_WARNING : RQ_LOG_INFO, "%s: %s", strand->stream.device->backend,
                    error.message);
    }
    brief_lock_acquire(&strands->lock);
    if (status != RQ_OK && strands->fault_status == RQ_OK) {
        strands->fault_status = status;
        strands->fault = error;
    }
    strand->closing = true;
    while (*borrowers(strand) > 0) { /* Not for long: the stream is idle. */
        brief_lock_release(&strands->lock);
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        brief_lock_acquire(&strands->lock);
    }
    LIST_REMOVE(strand, link);
    brief_lock_release(&strands->lock);

    stream_barrier(&strand->stream, NULL); /* A borrower may have recorded an event just now. */
    if (strand->fence) {
        strand->stream.device->event->destroy(strand->fence);
    }
    stream_destroy(&strand->stream);
}

struct strand *strands_borrow(struct strands *strands, uint64_t number)
{
    brief_lock_acquire(&strands->lock);
    struct strand *strand = find_strand(strands, number);
    strand = strand && !strand->closing ? strand : NULL;
    if (strand) {
        ++*borrowers(strand);
    }
    brief_lock_release(&strands->lock);
    return strand;
}

void strands_give_back(struct strands *strands, struct strand *strand)
{
    brief_lock_acquire(&strands->lock);
    unsigned *count = borrowers(strand);
    *count -= *count > 0;
    brief_lock_release(&strands->lock);
}

/* Borrows the strand after `previous`, or the first for NULL, and gives `previous` back. */
static struct strand *borrow_next(struct strands *strands, struct strand *previous)
{
    brief_lock_acquire(&strands->lock);
    struct strand *strand = previous ? LIST_NEXT(previous, link) : LIST_FIRST(&strands->list);
    while (strand && strand->closing) {
        strand = LIST_NEXT(strand, link);
    }
    if (strand) {
        ++*borrowers(strand);
    }
    brief_lock_release(&strands->lock);
    if (previous) {
        strands_give_back(strands, previous);
    }
    return strand;
}

static rq_status wait_for_strand(struct strands *strands, struct strand *strand, rq_error *error)
{
    const uint64_t tick = strands->tick;
    call_lock_acquire(&strand->stream.lock); /* On a CPU, a command runs inside the call that holds it. */
    call_lock_release(&strand->stream.lock);
    RQ_TRY(stream_barrier(&strand->stream, error));
    strand_note_done(strand, tick);
    return RQ_OK;
}

rq_status strand_barrier(struct strands *strands, struct strand *strand, rq_error *error)
{
    const rq_status status = wait_for_strand(strands, strand, error);
    const rq_status earlier = stream_take_fault(&strand->stream, error);
    return earlier == RQ_OK ? status : earlier;
}

void strand_settle(struct strands *strands, struct strand *strand)
{
    rq_error error;
    error.message[0] = '\0';
    const rq_status status = wait_for_strand(strands, strand, &error);
    if (status != RQ_OK) {
        call_lock_acquire(&strand->stream.lock);
        stream_keep_fault(&strand->stream, status, &error);
        call_lock_release(&strand->stream.lock);
    }
}

static rq_status take_fault_of_removed(struct strands *strands, rq_error *error)
{
    brief_lock_acquire(&strands->lock);
    const rq_status status = strands->fault_status;
    if (status != RQ_OK) {
        *error = strands->fault;
        strands->fault_status = RQ_OK;
    }
    brief_lock_release(&strands->lock);
    return status;
}

rq_status strands_barrier(struct strands *strands, rq_error *error)
{
    rq_status first = RQ_OK;
    for (struct strand *strand = borrow_next(strands, NULL); strand; strand = borrow_next(strands, strand)) {
        if (first == RQ_OK) {
            first = strand_barrier(strands, strand, error);
        } else {
            strand_settle(strands, strand);
        }
    }
    return first == RQ_OK ? take_fault_of_removed(strands, error) : first;
}

void strands_settle(struct strands *strands)
{
    for (struct strand *strand = borrow_next(strands, NULL); strand; strand = borrow_next(strands, strand)) {
        strand_settle(strands, strand);
    }
}

bool strands_are_in_use(struct strands *strands)
{
    if (!brief_lock_try(&strands->lock)) {
        return true;
    }
    struct strand *strand = LIST_FIRST(&strands->list);
    while (strand && *borrowers(strand) == 0 && !call_lock_is_held(&strand->stream.lock)) {
        strand = LIST_NEXT(strand, link);
    }
    brief_lock_release(&strands->lock);
    return strand != NULL;
}

bool strands_have_passed(const struct strands *strands, struct mark mark, const struct strand *user)
{
    if (user && user->number == mark.strand) {
        return true;
    }
    for (size_t k = 0; user && k < STRAND_FOLLOWS; k++) {
        if (user->follows[k].strand == mark.strand && user->follows[k].tick >= mark.tick) {
            return true;
        }
    }
    const struct strand *strand = find_strand(strands, mark.strand);
    return !strand || strand->done >= mark.tick;
}

void strands_note_passed(struct strands *strands, struct mark mark, struct strand *user)
{
    brief_lock_acquire(&strands->lock);
    struct strand *strand = find_strand(strands, mark.strand);
    if (strand && !strands_have_passed(strands, mark, user)) {
        if (user) {
            user->follows[user->next_follow++ % STRAND_FOLLOWS] = mark;
        } else {
            strand_note_done(strand, mark.tick);
        }
    }
    brief_lock_release(&strands->lock);
}

static rq_status check_fence(struct strand *strand, rq_error *error)
{
    bool reached = false;
    if (strand->fence_tick > strand->done) {
        RQ_TRY(strand->stream.device->event->query(strand->fence, &reached, error));
    }
    if (reached) {
        strand_note_done(strand, strand->fence_tick);
    }
    return RQ_OK;
}

static rq_status record_fence(struct strands *strands, struct strand *strand, rq_error *error)
{
    const struct device *device = strand->stream.device;
    if (!strand->fence && device_create_event(device, false, &strand->fence, error) != RQ_OK) {
        strand->fence = NULL;
        return RQ_OK; /* The next barrier tells instead. */
    }
    const uint64_t tick = strands->tick;
    RQ_TRY(device->event->record(strand->fence, strand->stream.handle, error));
    strand->fence_tick = tick;
    return check_fence(strand, error);
}

/* A fence stays where it is until it is reached, or a busy strand's would run ahead for ever. */
static rq_status advance_fence(struct strands *strands, struct strand *strand, uint64_t wanted, rq_error *error)
{
    if (!stream_is_outside_capture(&strand->stream)) {
        return RQ_OK;
    }
    RQ_TRY(check_fence(strand, error));
    if (strand->done >= wanted || strand->fence_tick > strand->done) {
        return RQ_OK;
    }
    if (strand->stream.may_be_captured) {
        strand->wants_fence = true;
        return RQ_OK;
    }
    return record_fence(strands, strand, error);
}

/* Nobody asked for the fence, so a fault that it meets is left for the next barrier. */
static void keep_fence_fault(struct strand *strand, rq_status status, const rq_error *error)
{
    if (status != RQ_ERROR_OUT_OF_MEMORY) {
        stream_keep_fault(&strand->stream, status, error);
    }
}

void strand_offer_fence(struct strands *strands, struct strand *strand)
{
    if (call_lock_try(&strand->stream.lock)) {
        rq_error error;
        error.message[0] = '\0';
        strand->wants_fence = false;
        keep_fence_fault(strand, record_fence(strands, strand, &error), &error);
        call_lock_release(&strand->stream.lock);
    }
}

void strands_poll(struct strands *strands, struct mark mark)
{
    struct strand *strand = strands_borrow(strands, mark.strand);
    if (!strand) {
        return;
    }
    if (call_lock_try(&strand->stream.lock)) {
        rq_error error;
        error.message[0] = '\0';
        keep_fence_fault(strand, advance_fence(strands, strand, mark.tick, &error), &error);
        call_lock_release(&strand->stream.lock);
    }
    strands_give_back(strands, strand);
}
