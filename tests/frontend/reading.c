#include "reading.h"

#include "print.h"
#include "signatures.h"

typedef struct reading {
    unit source;
    const char *(*describe)(unit *source);
    const char *result;
} reading;

static void read_and_describe(void *data)
{
    reading *job = data;
    if (!read_unit(&job->source)) {
        fail_again(job->source.run);
    }
    job->result = job->describe(&job->source);
}

static char *describe_text(const char *input, const char *stub_folder, const char *(*describe)(unit *), bool *succeeded)
{
    context run = {0};
    reading job = {{.run = &run, .text = input, .size = strlen(input), .stub_folder = stub_folder}, describe, NULL};
    *succeeded = attempt(&run, read_and_describe, &job);
    char *result = strdup(*succeeded ? job.result : run.message);
    context_release(&run);
    return result;
}

static const char *describe_effects(unit *source)
{
    static const char *const reads[] = {"", "r", "R"}, *const writes[] = {"", "w", "W"};
    const kernel *last = &source->kernels.items[source->kernels.count - 1];
    text out = new_text(source->run);
    for (size_t k = 0; k < last->arguments.count; k++) {
        const argument *next = &last->arguments.items[k];
        if (next->reads || next->writes || next->has_atomics) {
            put(&out, " %s:%s%s%s", next->name, reads[next->reads], writes[next->writes], next->has_atomics ? "A" : "");
        }
    }
    put(&out, "%s%s", last->reads_elsewhere ? " reads-elsewhere" : "",
        last->writes_elsewhere ? " writes-elsewhere" : "");
    put(&out, "%s%s%s", last->prints ? " prints" : "", last->features & FEATURE_STOP ? " stops" : "",
        last->recurses ? " recurses" : "");
    return out.bytes + (out.size > 0);
}

static const char *describe_traits(unit *source)
{
    const kernel *last = &source->kernels.items[source->kernels.count - 1];
    text out = new_text(source->run);
    for (size_t k = 0; k < last->arguments.count; k++) {
        const byte_span read = last->arguments.items[k].read_span;
        if (read.low < read.high) {
            put(&out, " %s:%lu*i+[%ld,%ld)", last->arguments.items[k].name, read.stride, read.low, read.high);
        }
    }
    put(&out, "%s%s%s", last->is_heavy ? " heavy" : "", last->is_brief ? " brief" : "",
        last->rounds_alike ? " rounds-alike" : "");
    return out.bytes + (out.size > 0);
}

static const char *list_signatures(unit *source)
{
    return describe_signatures(source);
}

static const char *print_for_device(unit *source)
{
    return print_unit(source, FOR_DEVICE);
}

char *effects_in_file(const char *file)
{
    return describe_text(file, "stubs/", describe_effects, &(bool){false});
}

char *traits_in_file(const char *file)
{
    return describe_text(file, "stubs/", describe_traits, &(bool){false});
}

char *signatures_in_module(const char *source)
{
    return describe_text(source, NULL, list_signatures, &(bool){false});
}

char *reprint_module(const char *source, bool *succeeded)
{
    return describe_text(source, NULL, print_for_device, succeeded);
}
