/* printf, which leaves its calls in an rq_opencl_printed. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_PRINTING_H
#define RUNQ_OPENCL_DEVICE_PRINTING_H

/* Copies a string, unless `to` is NULL, and returns its size. A null pointer takes no bytes. */
RQ_FUNCTION ulong rq_copy_string(RQ_GLOBAL char *to, const char *from)
{
    ulong size = 0;
    for (bool goes_on = from != 0; goes_on; goes_on = from[size++] != 0) {
        if (to) {
            to[size] = from[size];
        }
    }
    return size;
}

/* The same for a call's format and strings. */
RQ_FUNCTION ulong rq_copy_strings(RQ_GLOBAL char *to, const char *format, ulong strings, const ulong *arguments)
{
    ulong size = rq_copy_string(to, format);
    for (; strings != 0; strings >>= 1, arguments++) {
        size += strings & 1 ? rq_copy_string(to ? to + size : 0, (const char *)*arguments) : 0;
    }
    return size;
}

RQ_OUTLINED int rq_leave_call(RQ_GLOBAL rq_opencl_printed *printed, const char *format, ulong strings, uint count,
                              const ulong *arguments)
{
    const ulong size = RQ_OPENCL_CALL_HEAD + count + (rq_copy_strings(0, format, strings, arguments) + 7) / 8;
    const ulong start = rq_atomic_add((ulong *)&printed->used, size);
    if (start + size > RQ_OPENCL_PRINTED_WORDS) {
        rq_atomic_add((ulong *)&printed->lost, 1UL);
        printed->words[min(start, (ulong)RQ_OPENCL_PRINTED_WORDS)] = 0;
        return -1;
    }
    RQ_GLOBAL ulong *call = printed->words + start;
    call[0] = size;
    call[1] = count;
    call[2] = strings;
    for (uint k = 0; k < count; k++) {
        call[RQ_OPENCL_CALL_HEAD + k] = arguments[k];
    }
    rq_copy_strings((RQ_GLOBAL char *)(call + RQ_OPENCL_CALL_HEAD + count), format, strings, arguments);
    return 0;
}

/* The words begin with a spare one, so that there is always one. */
#define RQ_PRINT(format, strings, count, ...)                                                      \
    rq_leave_call((RQ_GLOBAL rq_opencl_printed *)rq_self->launch->printed, format, strings, count, \
                  (const ulong[]){__VA_ARGS__} + 1)

#endif
