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

/* A struct, union or enum that the kernels' arguments hold or point to. */
typedef struct shared_type {
    const type *type;
    const char *fortran_name;
    bool is_in_runq_module; /* The Fortran module `runq` defines it. */
} shared_type;

/* One run of runq-cc. */
typedef struct build {
    context *run;
    options options;
    job_pool jobs;
    const char *include_folder; /* Of runq's real headers. */

    unit source;
    rq_kernel_info *kernels;     /* One for each of the source's. */
    LIST(shared_type) shared;    /* In the order of their symbols' shared_number. */
    const char *embedded_source; /* In the dialect. */
    LIST(device_target) targets;
    string_list plugin_paths; /* Of the plugins that make those. */
    string_list host_objects;
    LIST(rq_image) images;
    const char *symbol; /* The module's, which the launchers refer to. */
} build;

/* ---- compiler.c: the user's C compiler ---- */

/* Finds runq's headers and the stubs, beside the running program. */
void find_installation(build *state);

/* Leaves out of a compiler's command the flags that it calls C++'s or Fortran's alone. */
void drop_foreign_flags(build *state);

/* A job for the compiler, with the user's flags. `first_folder` has the runq headers to use, and is searched first. */
job compiler_job(const build *state, const char *first_folder, const char *extra_flags, const char *output);

/* The same without the user's forced includes. */
job unforced_job(const build *state, const char *first_folder, const char *extra_flags, const char *output);

/* The original file, made ready for generated code to follow. */
text host_preamble(const build *state);

/* A job that silently compiles C text into an object, with the user's flags and then the words of `extra_flags`. */
job compile_job(const build *state, const char *code, const char *extra_flags, const char *object);

/* The job that gives the compiler's warnings. It sees the user's file alone, and runq's headers as the system's. */
job warning_job(build *state);

/* The linker that the compiler would run. */
const char *find_linker(build *state);

/* Runs one job, and fails with its output if it fails. */
void run_tool(build *state, job tool);

/* Runs the jobs, shows what they print, and fails if one does. */
void run_tools(build *state, job_list tools);

/* Runs one job, and returns what it prints. If it fails that is "", and a later job is left to explain. */
const char *answer_of(build *state, job question);

/* Shows a tool's output, without the lines about the text that stands between it and the user's file. */
void show_output(const build *state, const job *tool);

/* Shows it, and says that the tool failed. */
_Noreturn void fail_with_tool(const build *state, const job *tool);

/* Fails with the compiler's own words if the file is not valid C. */
void check_syntax(build *state);

/* ---- preprocess.c ---- */

/* Gives the source its preprocessed text. */
void preprocess(build *state);

/* Afterwards: the number that the compiler predefines under this name, or 0. */
long predefined_number(const build *state, const char *name);

/* ---- probe.c, layout.c and symbol.c ---- */

/* Lists the shared types, and asks the compiler for every size, alignment, offset and constant in the signatures. */
void measure_signatures(build *state);

/* Measures the kernels, and describes them. */
void lay_out_kernels(build *state);

/* The name of the module's symbol. */
const char *name_symbol(const build *state);

/* The start of a text's SHA-256, as part of a name. */
const char *short_digest(context *run, const char *string);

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

/* Joins the module and the host code, and returns the object's bytes. */
text link_object(build *state);

/* ---- stack.c ---- */

/* Once the host code is compiled, notes in each kernel's flags how much stack it needs. */
void measure_stacks(build *state);

/* ---- header.c, fortran.c, fortran_types.c and depfile.c ---- */

/* The C header of the launchers. */
text launcher_header(const build *state);

/* Their Fortran module. */
text fortran_module(const build *state);

/* Names the shared types for Fortran, and returns the module that defines them. It is empty if there are none. */
text fortran_types_module(build *state);

/* That module's name. */
const char *fortran_types_module_name(const build *state);

/* Fortran's type for a number, enum or pointer of this size, or else NULL. */
const char *fortran_scalar(context *run, const type *of, uint64_t size);

/* Whether Fortran takes this for a name. */
bool is_fortran_name(const char *name);

/* The most characters in one. */
#define MAX_FORTRAN_NAME 63

/* The rule that tells make or ninja what the object depends on. */
text dependency_rule(const build *state);

#endif
