/* The making of one module: its state, and the steps that main.c takes it through. */
#ifndef RUNQ_CC_BUILD_H
#define RUNQ_CC_BUILD_H

#include "jobs.h"
#include "lanes.h"
#include "module_details.h"
#include "options.h"
#include "print.h"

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
    bool is_for_x86;

    unit source;
    rq_kernel_info *kernels;        /* One for each of the source's entry points ... */
    module_kernel_details *details; /* ... and so are these. */
    spreading *spreadings;          /* The same, once the host's code is made. */
    spreading_list thread_loops;
    LIST(shared_type) shared;    /* In the order of their records' shared_number. */
    const char *embedded_source; /* In the dialect. */
    const char *host_opening;    /* What the host's code starts with. */
    LIST(device_target) targets;
    string_list plugin_paths; /* Of the plugins that make those. */
    string_list host_objects;
    LIST(rq_image) images;
    const char *symbol; /* The module's, which the launchers refer to. */
} build;

/* ---- installation.c ---- */

/* Finds runq's headers and the stubs, beside the running program. */
void find_installation(build *state);

/* ---- compiler.c: the user's C compiler ---- */

/* Leaves out of a compiler's command the flags that it calls C++'s or Fortran's alone. */
void drop_foreign_flags(build *state);

/* A job for the compiler, with the user's flags. `first_folder` has the runq headers to use, and is searched first. */
job compiler_job(const build *state, const char *first_folder, const char *extra_flags, const char *output);

/* A job that silently compiles runq-cc's own C into an object, with the user's flags and then the words of
 * `extra_flags`. */
job compile_job(const build *state, const char *code, const char *extra_flags, const char *object);

/* The ld or objcopy that goes with the compiler. */
const char *find_tool(build *state, const char *name);

/* Asks the compiler what it builds for, which need not be what runq-cc runs on. */
void find_processor(build *state);

/* ---- tools.c ---- */

/* Runs one job, which must succeed, and returns what it prints. */
const char *answer_of(build *state, job question);

/* Runs one job, and fails with its output if it fails. */
void run_tool(build *state, job tool);

/* Runs the jobs, shows what they print, and fails if one does. */
void run_tools(build *state, job_list tools);

/* Shows a tool's output, without the lines about the text that stands between it and the user's file. */
void show_output(const build *state, const job *tool);

/* Shows it, and says that the tool failed. */
_Noreturn void fail_with_tool(const build *state, const job *tool);

/* ---- preprocess.c and warnings.c ---- */

/* Preprocesses the kernel file, and reads it into the source. */
void read_kernel_file(build *state);

/* Afterwards: the number that the compiler predefines under this name, or 0. */
long predefined_number(build *state, const char *name);

/* The job that gives the compiler's warnings. It sees the user's file alone, and runq's headers as the system's. */
job warning_job(build *state);

/* Once that has run, shows its warnings, or fails with its errors. */
void heed_warning_job(const build *state, const job *check);

/* Fails with the compiler's own words if the file is not valid C. */
void check_syntax(build *state);

/* ---- shared_types.c ---- */

typedef LIST(member) member_list;
typedef LIST(const source_file *) file_list;

/* Lists the shared types, and fails for a parameter's that a launcher cannot name. */
void list_shared_types(build *state);

/* Whether a launcher has a typedef or a tag to name a type by. */
bool is_named_by_launcher(const unit *source, const type *of);

/* Declares `name`, which may be empty, to be of a type. */
const char *spell_for_launcher(const unit *source, const type *of, const char *name, const char *restrict_word);

/* A struct's members that have names, with those of its anonymous ones, each at its offset in the whole. */
member_list named_members(context *run, const record *holder);

/* The headers that declare what the launchers name, in the kernel file's order. One may come more than once. */
file_list launcher_includes(const unit *source);

/* ---- layout.c, details.c, bindings.c and symbol.c ---- */

/* Lays the kernels' arguments out, and describes the kernels. */
void lay_out_kernels(build *state);

/* A kernel's features, effects, types and variants. The source has been printed for devices. */
module_kernel_details describe_details(const unit *source, const entry_point *described);

/* The type that those describe for a parameter: a value's, a result's, or what a pointer points to. */
const type *subject_of(const argument *described);

/* What its bytes mean, for a type that is no array. */
module_class class_of(const type *of);

/* The text of the section for bindings. */
const char *describe_for_bindings(const build *state);

/* The name of the module's symbol. */
const char *name_symbol(const build *state);

/* The start of a text's SHA-256, as part of a name. */
const char *short_digest(context *run, const char *string);

/* ---- devices.c ---- */

/* Decides which device images to make. */
void choose_targets(build *state);

/* Adds a job for each. */
void add_device_jobs(build *state, job_list *jobs);

/* Adds what those jobs made to the images. */
void collect_device_images(build *state);

/* The RQ_COMPILE_ bits that the options ask for. */
uint32_t compile_flags(const build *state);

/* ---- rounds.c and report.c ---- */

/* Once the source has been printed for devices, adds the vector rounds that pay. */
void add_vector_rounds(build *state, bool is_clang);

/* The macros that make an instruction set's code run them. */
const char *round_macros(build *state);

/* Once the object is made, prints what was vectorised. That leaves the source fit for nothing else. */
void print_report(build *state);

/* ---- object.c ---- */

/* Adds a job, and an image, for each of the host's instruction sets. */
void add_host_jobs(build *state, job_list *jobs);

/* Jobs that compile the host's code with more flags, for the instruction sets that have vectors, and their names. */
job_list vector_jobs(build *state, const char *extra_flags);
const char *vector_set_name(const build *state, size_t index);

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

/* Fortran's type for a number, enum or pointer, or else NULL. */
const char *fortran_scalar(context *run, const type *of);

/* Whether Fortran takes this for a name. */
bool is_fortran_name(const char *name);

/* The most characters in one. */
#define MAX_FORTRAN_NAME 63

/* The rule that tells make or ninja what the object depends on. */
text dependency_rule(const build *state);

#endif
