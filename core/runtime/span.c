#include "span.h"

#include "support/errors.h"

rq_status span_check(struct pool *pool, const char *role, const void *pointer, size_t bytes, struct place *out,
                     rq_error *error)
{
    if (!pointer) {
        return invalid_argument(error, "%s is NULL", role);
    }
    const struct place place = pool_locate(pool, pointer);
    if (place.freed) {
        return invalid_argument(error, "%s, at %p, was already freed", role, pointer);
    }
    if (place.known && (place.offset > place.size || bytes > place.size - place.offset)) {
        return invalid_argument(error,
                                "%s runs past the end of its allocation: %zu bytes from offset %zu, of %zu bytes", role,
                                bytes, place.offset, place.size);
    }
    if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - (uintptr_t)pointer) {
        return invalid_argument(error, "%s has %zu bytes, which no memory has: was the size negative?", role, bytes);
    }
    *out = place;
    return RQ_OK;
}

rq_status span_check_unified(struct pool *pool, const void *pointer, size_t bytes, int device, bool *unified,
                             rq_error *error)
{
    RQ_TRY(device_check_place(pool->device, device, error));
    *unified = false;
    if (bytes > 0) {
        struct place place;
        RQ_TRY(span_check(pool, "the memory", pointer, bytes, &place, error));
        *unified = span_kind(pool, pointer, place) == RQ_MEMORY_UNIFIED;
    }
    return RQ_OK;
}
