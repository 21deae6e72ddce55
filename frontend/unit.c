#include "parser.h"

const char *place_of(const unit *source, const token *at)
{
    return format(source->run, "%s:%lu", at->file->path, (unsigned long)at->line);
}

bool is_in_header(const unit *source, const token *at)
{
    return at->file != source->main_file && at->file->was_opened && !at->file->has_kernels;
}

static void read_stages(void *data)
{
    unit *source = data;
    if (source->preprocessed_size > MAX_SOURCE_BYTES) {
        fail(source->run, TOOL_NAME, "the kernel file is over %zu MiB after preprocessing", MAX_SOURCE_BYTES >> 20);
    }
    read_tokens(source);
    source->run->allowance = MAX_READING_BYTES;
    source->run->limited_place = format(source->run, "%s:1", source->main_file->path);
    read_declarations(source);
    reach_from_kernels(source);
    read_signatures(source);
    reach_from_launchers(source);
}

bool read_unit(unit *source)
{
    const bool succeeded = attempt(source->run, read_stages, source);
    source->run->limited_place = NULL;
    return succeeded;
}
