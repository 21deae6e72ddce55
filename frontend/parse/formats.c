#include "formats.h"

#include "library/conversions.h"

#include <string.h>

enum {
    MOST_DIRECT_ARGUMENTS = 32
};

typedef struct planner {
    context *run;
    printf_call call;
    printed_type *types;
    bool *taken; /* Whether a conversion has set that argument's type. */
    const char *error;
} planner;

static printed_type expected_type(const rq_conversion *conversion)
{
    if (rq_prints_floating(conversion)) {
        return PRINTED_DOUBLE;
    }
    if (conversion->letter == 's') {
        return rq_prints_wide(conversion) ? PRINTED_POINTER : PRINTED_STRING;
    }
    if (conversion->letter == 'p') {
        return PRINTED_POINTER;
    }
    return rq_prints_integer(conversion) && conversion->bits == 64 ? PRINTED_LONG : PRINTED_INT;
}

/* Integers of another width, and addresses printed as long or the other way round, are common and have one meaning. */
static bool converts(printed_type given, printed_type expected)
{
    switch (expected) {
    case PRINTED_INT:
        return given == PRINTED_LONG;
    case PRINTED_STRING:
        return given == PRINTED_POINTER;
    default:
        return (given == PRINTED_DOUBLE) == (expected == PRINTED_DOUBLE);
    }
}

static void take_argument(planner *plan, const char *spelling, int argument, printed_type expected)
{
    static const char *const names[] = {[PRINTED_INT] = "an integer",
                                        [PRINTED_LONG] = "an integer",
                                        [PRINTED_DOUBLE] = "a floating-point number",
                                        [PRINTED_STRING] = "a string",
                                        [PRINTED_POINTER] = "a pointer"};
    if (argument < 0) {
        return;
    }
    const printed_type given = plan->call.given[argument];
    if (!converts(given, expected)) {
        plan->error = format(plan->run, "printf's '%s' takes %s, but argument %d is %s: cast it, or change the format",
                             spelling, names[expected], argument + 2, names[given]);
    } else if (plan->taken[argument] && plan->types[argument] != expected) {
        plan->error = format(plan->run, "printf's '%s' takes argument %d as a second type: pass it twice", spelling,
                             argument + 2);
    }
    plan->types[argument] = expected;
    plan->taken[argument] = true;
}

static const char *why_invalid(const rq_conversion *conversion)
{
    switch (conversion->letter) {
    case 0:
        return "is cut off by the end of the format: write %% for a percent sign";
    case 'n':
        return "cannot store a count on a device: use printf's result";
    case 'L':
        return "takes a long double, which devices lack: print a double";
    default:
        return "is not one of C's conversions: write %% for a percent sign";
    }
}

static void take_arguments(planner *plan, const rq_conversion *conversion, const char *percent)
{
    const char *spelling = format(plan->run, "%.*s", (int)(conversion->end - percent), percent);

    if (!conversion->valid) {
        plan->error = format(plan->run, "printf's '%s' %s", spelling, why_invalid(conversion));
    } else if ((size_t)rq_last_argument(conversion) >= plan->call.count) {
        plan->error = format(plan->run, "printf's '%s' has no argument", spelling);
    } else {
        take_argument(plan, spelling, conversion->width_argument, PRINTED_INT);
        take_argument(plan, spelling, conversion->precision_argument, PRINTED_INT);
        take_argument(plan, spelling, conversion->argument, expected_type(conversion));
    }
}

/* Whether every device's printf has it, once its length is spelled l or dropped. */
static bool devices_have(const rq_conversion *conversion)
{
    const bool cuts_string = conversion->letter == 's' && conversion->precision >= 0;
    return !cuts_string && conversion->precision_argument < 0 && conversion->bits >= 32 && !conversion->grouped &&
           !conversion->numbered && !rq_prints_wide(conversion);
}

/* Goes through a literal format. Returns it as the devices take it, or NULL if they cannot. */
static const char *read_format(planner *plan)
{
    text rewritten = new_text(plan->run);
    const char *rest = plan->call.format, *percent;
    bool direct = true, numbered = false;
    int in_order = 0;

    while (!plan->error && (percent = strchr(rest, '%'))) {
        if (percent[1] == '%') {
            put_bytes(&rewritten, rest, (size_t)(percent + 2 - rest));
            rest = percent + 2;
            continue;
        }
        const rq_conversion conversion = rq_read_conversion(percent, &in_order);
        take_arguments(plan, &conversion, percent);
        direct &= devices_have(&conversion);
        numbered |= conversion.numbered;

        put_bytes(&rewritten, rest, (size_t)(conversion.length - rest));
        put(&rewritten, "%s%c", expected_type(&conversion) == PRINTED_LONG ? "l" : "", conversion.letter);
        rest = conversion.end;
    }
    if (!plan->error && numbered && in_order > 0) {
        plan->error = "printf's format numbers some of its arguments, as in %1$d: number all of them, or none";
    }
    put(&rewritten, "%s", rest);
    return direct ? rewritten.bytes : NULL;
}

printf_plan plan_printf(context *run, printf_call call)
{
    planner plan = {.run = run,
                    .call = call,
                    .types = allocate(run, call.count * sizeof *plan.types),
                    .taken = allocate(run, call.count * sizeof *plan.taken)};
    for (size_t k = 0; k < call.count; k++) {
        plan.types[k] = call.given[k];
    }
    const char *rewritten = call.format ? read_format(&plan) : NULL;
    const bool may_be_direct = !call.result_is_used && call.count <= MOST_DIRECT_ARGUMENTS;
    return (printf_plan){.error = plan.error, .direct_format = may_be_direct ? rewritten : NULL, .types = plan.types};
}

const char *print_wrapper(printed_type type)
{
    switch (type) {
    case PRINTED_INT:
    case PRINTED_LONG:
        return "rq_print_integer";
    case PRINTED_DOUBLE:
        return "rq_print_double";
    default:
        return "rq_print_pointer";
    }
}
