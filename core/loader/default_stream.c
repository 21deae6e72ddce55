#include "defaults.h"
#include "support/errors.h"

#include <string.h>

#define PATTERN_BYTES ((size_t)256 << 10)

rq_status default_fill(const IRunQueueStream *streams, rq_stream *stream, void *to, uint8_t byte, size_t bytes,
                       rq_error *error)
{
    const size_t size = bytes < PATTERN_BYTES ? bytes : PATTERN_BYTES;
    void *pattern = malloc(size);
    if (!pattern) {
        return out_of_memory(error, "a fill");
    }
    memset(pattern, byte, size);
    rq_status status = RQ_OK;
    for (size_t done = 0; done < bytes && status == RQ_OK; done += size) {
        const size_t piece = bytes - done < size ? bytes - done : size;
        const rq_memory_copy copy = {(char *)to + done, pattern, piece, 1, piece, piece};
        status = streams->copy_memory(stream, &copy, error);
    }
    const rq_status waited = streams->barrier(stream, status == RQ_OK ? error : NULL);
    free(pattern);
    return status == RQ_OK ? waited : status;
}

rq_status default_call(const IRunQueueStream *streams, rq_stream *stream, rq_host_function function, void *data,
                       rq_error *error)
{
    RQ_TRY(streams->barrier(stream, error));
    function(data);
    return RQ_OK;
}
