/*
 * One pass over the commands gathers a run of launches until the next cannot join it. A run is short, so the time grows
 * in step with the graph. No command moves past another.
 */
#include "joining.h"

#include "footprint.h"
#include "joined_command.h"
#include "module/joins.h"
#include "runner.h"
#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

/* The most joined kernels that one graph has compiled, each of which takes some tenths of a second. */
#define MAX_COMPILED_JOINS 32

struct run {
    struct recorded_command **link; /* Points to the first. */
    const struct launch_command *parts[RQ_MAX_JOINED];
    uint32_t count;
    const struct launch_command *reducing; /* The first with a reducer, whose grid decides its bits, or NULL. */
};

struct planner {
    const rq_runner *runner;
    bool compiles; /* If not, the plugin runs the parts' own code. */
    uint32_t compilations_left;
    struct run run;
};

/* ---- What can be joined ---- */

/* Why a command joins no other, or NULL. */
static const char *objection_to(const struct planner *planner, const struct command *command)
{
    if (command->kind != COMMAND_LAUNCH) {
        return "it is no launch";
    }
    const rq_kernel_info *info = command->kernel.launch.info;
    const struct loaded_kernel *kernel = command->kernel.loaded;
    const struct {
        bool holds;
        const char *reason;
    } objections[] = {
        {!kernel->contents->has_effects, "its module does not say what it touches"},
        {info->rank != 1 || command->kernel.launch.count == 0, "it is not a loop of rank 1 with some iterations"},
        {info->flags & RQ_KERNEL_HAS_HOOKS, "it has hooks or an array sum"},
        {(info->flags & RQ_KERNEL_NEEDS_GUARD) || (kernel->details->effects & MODULE_EFFECT_PRINTS),
         "it may stop or print"},
        {info->flags & RQ_KERNEL_IS_HEAVY, "it has a loop or much arithmetic"},
        {info->value_size > RQ_SMALL_VALUES || info->argument_size > JOIN_MAX_ARGUMENT_BYTES ||
             info->parameter_count > JOIN_MAX_PARAMETERS,
         "its reducers or its arguments are large"},
        {planner->compiles && kernel->details->open_variant, "it is specialized"},
        {planner->compiles && !(info->flags & RQ_KERNEL_ROUNDS_ALIKE), "compiled anew, it might round otherwise"},
    };
    for (size_t k = 0; k < sizeof objections / sizeof *objections; k++) {
        if (objections[k].holds) {
            return objections[k].reason;
        }
    }
    return NULL;
}

static bool have_one_grid(const rq_launch *one, const rq_launch *other)
{
    return one->grid.blocks == other->grid.blocks && one->grid.threads_per_block == other->grid.threads_per_block;
}

/* Fails with the reason, unless a launch to which there is no objection can join the run. */
static rq_status admit(const struct planner *planner, const struct launch_command *next, rq_error *why)
{
    const struct run *run = &planner->run;
    const struct launch_command *first = run->parts[0];
    if (run->count == RQ_MAX_JOINED) {
        return invalid_argument(why, "%d are joined already", RQ_MAX_JOINED);
    }
    if (next->launch.count != first->launch.count || next->launch.begin[0] != first->launch.begin[0]) {
        return invalid_argument(why, "it has another range");
    }
    if (run->reducing && next->launch.info->value_size > 0 && !have_one_grid(&run->reducing->launch, &next->launch)) {
        return invalid_argument(why, "it reduces over another grid than %s", run->reducing->launch.info->name);
    }
    if (planner->compiles && next->loaded->contents->compile_flags != first->loaded->contents->compile_flags) {
        return invalid_argument(why, "its file was built with another --fp or -g");
    }
    for (uint32_t k = 0; k < run->count; k++) {
        struct clash found;
        if (footprints_clash(run->parts[k], next, &found)) {
            const char *other = "stored pointer";
            return invalid_argument(why, "its %s may touch what another iteration of %s does through its %s",
                                    found.later ? found.later : other, run->parts[k]->launch.info->name,
                                    found.earlier ? found.earlier : other);
        }
    }
    return RQ_OK;
}

/* ---- Joining ---- */

/* Puts the run's joined command in its place. If there is none, the reason is logged. */
static rq_status close_run(struct planner *planner, rq_error *error)
{
    const struct run run = planner->run;
    planner->run = (struct run){0};
    if (run.count < 2) {
        return RQ_OK;
    }
    struct recorded_command *made = NULL;
    RQ_TRY(joined_command_create(run.parts, run.count, run.reducing ? run.reducing : run.parts[0], &made, error));
    made->number = (*run.link)->number;
    rq_error why;
    if (planner->compiles &&
        joined_command_compile(planner->runner, made, &planner->compilations_left, &why) != RQ_OK) {
        log_message(RQ_LOG_DEBUG, "graph: from command %zu on, %s are not joined: %s", made->number, made->command.name,
                    why.message);
        free(made);
        return RQ_OK;
    }
    log_message(RQ_LOG_DEBUG, "graph: from command %zu on, %s are joined", made->number, made->command.name);
    made->next = *run.link;
    for (uint32_t k = 0; k < run.count; k++) {
        struct recorded_command *part = made->next;
        made->next = part->next;
        free(part);
    }
    *run.link = made;
    return RQ_OK;
}

/* The link that points to a command, at or after `from`. */
static struct recorded_command **link_to(const struct recorded_command *wanted, struct recorded_command **from)
{
    while (*from != wanted) {
        from = &(*from)->next;
    }
    return from;
}

static void extend_run(struct run *run, struct recorded_command **link)
{
    const struct launch_command *next = &(*link)->command.kernel;
    run->link = run->count > 0 ? run->link : link;
    run->parts[run->count++] = next;
    run->reducing = !run->reducing && next->launch.info->value_size > 0 ? next : run->reducing;
}

rq_status join_launches(const rq_runner *runner, struct recording *recording, rq_error *error)
{
    const IRunnerRuntime *runtime = runner->device->runtime;
    struct planner planner = {runner, !runtime->stream->launch_joined, MAX_COMPILED_JOINS, {0}};
    if (settings_say(&runner->settings, SETTING_FUSE, "off") ||
        (planner.compiles && !(runtime->compile && (runtime->flags & RQ_RUNTIME_COMPILES_JOINS)))) {
        return RQ_OK;
    }
    for (struct recorded_command **link = &recording->first; *link; link = &(*link)->next) {
        const struct recorded_command *next = *link;
        const char *objection = objection_to(&planner, &next->command), *reason = objection;
        rq_error why;
        if (!objection && planner.run.count > 0 && admit(&planner, &next->command.kernel, &why) != RQ_OK) {
            reason = why.message;
        }
        if (reason) {
            struct recorded_command **start = planner.run.count > 0 ? planner.run.link : link;
            RQ_TRY(close_run(&planner, error));
            link = link_to(next, start);
        }
        if (reason && next->command.kind == COMMAND_LAUNCH) {
            log_message(RQ_LOG_DEBUG, "graph: command %zu, %s, joins none before it: %s", next->number,
                        next->command.name, reason);
        }
        if (!objection) {
            extend_run(&planner.run, link);
        }
    }
    return close_run(&planner, error);
}
