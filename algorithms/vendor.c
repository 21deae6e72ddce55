#include "vendor.h"

/* All that a graph needs to issue the call again. */
typedef struct vendor_command {
    const IAlgorithms *table;
    rq_algorithm_call call;
} vendor_command;

/* What the profiler shows. */
static const char *const command_names[] = {
    [RQ_ALGORITHM_INCLUSIVE_SUM] = "vendor_inclusive_sum",
    [RQ_ALGORITHM_EXCLUSIVE_SUM] = "vendor_exclusive_sum",
    [RQ_ALGORITHM_SELECT] = "vendor_select",
    [RQ_ALGORITHM_SORT] = "vendor_sort",
    [RQ_ALGORITHM_SORT_PAIRS] = "vendor_sort_pairs",
};

bool vendor_accepts(const job_context *job, rq_algorithm_call *call)
{
    return job->vendor && call->count > 0 &&
           job->vendor->plan(rq_runner_plugin_device(job->runner), call, &call->scratch_bytes);
}

static rq_status issue_vendor_command(rq_stream *stream, const void *data, rq_error *error)
{
    const vendor_command *command = data;
    return command->table->run(stream, &command->call, error);
}

rq_status vendor_submit(const job_context *job, const rq_algorithm_call *call)
{
    const vendor_command command = {job->vendor, *call};
    return rq_queue_submit(job->queue, command_names[call->algorithm], issue_vendor_command, &command, sizeof command);
}
