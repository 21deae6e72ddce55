/* The making of one module: its state, and the steps that main.c takes it through. */
#ifndef RUNQ_CC_BUILD_H
#define RUNQ_CC_BUILD_H

#include "jobs.h"
#include "options.h"
#include "types.h"

#include <runq/plugin.h>

/* Jobs that run together. */
typedef LIST(job) job_list;

/* One device image to make. */
typedef struct device_target {
    const struct build *build;
    const IRunnerRuntime *runtime;
    const char *name;       /* Such as "sm_90". */
    const char *image_path; /* Where its child leaves the image, followed by the image's layout version. */
} device_target;

/* One run of runq-cc. */
typedef struct build {
    context *run;
    options options;
    job_pool jobs;
    const char *include_folder; /* Of runq's real headers. */

    unit source;
    rq_kernel_info *kernels;     /* One for each of the source's. */
    const char *embedded_source; /* In the dialect. */
    LIST(device_target) targets;
    string_list plugin_paths; /* Of the plugins that make those. */
    string_list host_objects;
    LIST(rq_image) images;
    const char *symbol; /* The one that the object defines. */
} build;

/* ---- compiler.c: the user's C compiler ---- */

/* Finds runq's headers and the stubs, beside the running program. */
void find_installation(build *state);

/* Gives the source its preprocessed text. */
void preprocess(build *state);

/* The original file, made ready for generated code to follow. */
text host_preamble(const build *state);

/* A job that compiles C text into an object, with the user's flags and then `extra_flags`, split by spaces. */
job compile_job(const build *state, const char *code, const char *extra_flags, const char *object);

/* Runs one job, and fails with its output if it fails. */
void run_tool(build *state, job tool);

/* Runs the jobs, shows what they print, and fails if one does. */
void run_tools(build *state, job_list tools);

/* Fails with the compiler's own words if the file is not valid C. */
void check_syntax(build *state);

/* ---- layout.c ---- */

/* Asks the compiler for sizes and alignments, and describes the kernels. */
void lay_out_kernels(build *state);

/* ---- source.c ---- */

/* The table of kernels that follows the source. */
const char *kernel_table(const build *state, audience reader);

/* The self-contained source. */
const char *embedded_source(const build *state);

/* ---- devices.c ---- */

/* Decides which device images to make. */
void choose_targets(build *state);

/* Adds a job for each. */
void add_device_jobs(build *state, job_list *jobs);

/* Adds what those jobs made to the images. */
void collect_device_images(build *state);

/* The RQ_COMPILE_ bits that the options ask for. */
uint32_t compile_flags(const build *state);

/* ---- object.c ---- */

/* Adds a job, and an image, for each of the host's instruction sets. */
void add_host_jobs(build *state, job_list *jobs);

/* Names the symbol, joins the module and the host code, and returns the object's bytes. */
text link_object(build *state);

/* ---- header.c, fortran.c and depfile.c ---- */

/* The C header of the launchers. */
text launcher_header(const build *state);

/* Their Fortran module. */
text fortran_module(const build *state);

/* The rule that tells make or ninja what the object depends on. */
text dependency_rule(const build *state);

#endif
