/* Turns an untyped call into a typed one, for any vendor's library. */
#ifndef RUNQ_GPU_DISPATCH_HPP
#define RUNQ_GPU_DISPATCH_HPP

#include "companion.h"

/* `Library` has a function for each algorithm, and `describe`, which turns what they return into NULL or a message. */
template <typename Library, typename Item>
const char *gpu_issue_typed(rq_algorithm_call &call, typename Library::stream_type stream)
{
    const Item *in = static_cast<const Item *>(call.in);
    Item *out = static_cast<Item *>(call.out);
    switch (call.algorithm) {
    case RQ_ALGORITHM_INCLUSIVE_SUM:
        return Library::describe(Library::inclusive_sum(call, in, out, stream));
    case RQ_ALGORITHM_EXCLUSIVE_SUM:
        return Library::describe(Library::exclusive_sum(call, in, out, stream));
    case RQ_ALGORITHM_SELECT:
        return Library::describe(Library::select(call, in, out, stream));
    case RQ_ALGORITHM_SORT:
        return Library::describe(Library::sort(call, in, out, stream));
    case RQ_ALGORITHM_SORT_PAIRS:
        return Library::describe(Library::sort_pairs(call, in, out, stream));
    }
    return "the algorithm is newer than this plugin";
}

/* gpu_companion.issue for that library. */
template <typename Library>
const char *gpu_issue(rq_algorithm_call *call, void *native_stream)
{
    const auto stream = static_cast<typename Library::stream_type>(native_stream);
    switch (call->item_size) {
    case sizeof(uint32_t):
        return gpu_issue_typed<Library, uint32_t>(*call, stream);
    case sizeof(uint64_t):
        return gpu_issue_typed<Library, uint64_t>(*call, stream);
    default:
        return "items must have 4 or 8 bytes";
    }
}

#endif
