#include "options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char usage[] =
    "usage: runq-cc -c FILE.rq.c [-o OBJECT] [options] [-- COMPILER FLAGS...]\n"
    "\n"
    "Compiles a kernel file for the host and for devices, and writes its launchers to FILE.rq.h beside OBJECT.\n"
    "\n"
    "  --target=LIST     device images to embed, such as cuda:sm_90,hip:gfx942; `cuda` for its usual ones; `none`\n"
    "                    (default: the usual ones of each plugin that has a compiler here)\n"
    "  --fp=MODE         `contract` lets compilers fuse a multiply and an add (default); `strict` gives the same bits\n"
    "                    on every backend; `fast` lets them reassociate, approximate and flush denormals\n"
    "  --prefix=P        put P before the generated names\n"
    "  --fortran         also write FILE.rq.f90, a Fortran module of the launchers\n"
    "  --no-header       write no launchers, as for Python; a signature's struct may then be the kernel file's own\n"
    "  --report          say for each kernel whether its host code is vectorised, and if not, which line stopped it\n"
    "  --keep-unchanged  leave a header or Fortran module as it is, with its date, unless it changes\n"
    "  -MD, -MF FILE     write the dependencies for make or ninja; also -MMD, -MP, -MT and -MQ\n"
    "  @FILE             read more options from FILE\n"
    "  -I, -D, -U, -O, -g and other flags go to the C compiler, except -march and those that change C's meaning\n"
    "  --help, --version\n"
    "\n"
    "The C compiler is the one after --, or else CC, or else cc. OBJCOPY names the objcopy.\n";

typedef struct command_line {
    context *run;
    argument_stream stream;
    options *read;
    bool has_fp_mode, wants_depfile, wants_fortran, wants_no_header;
} command_line;

static const char *const fp_names[] = {[FP_CONTRACT] = "contract", [FP_STRICT] = "strict", [FP_FAST] = "fast"};

const char *spell_for_make(context *run, const char *path)
{
    static const char marks[] = " \t#:|";
    if (strpbrk(path, ";\r\n")) { /* To make, what follows would be a command or a rule. */
        fail(run, TOOL_NAME, "a dependency file cannot name '%s': its path holds a semicolon or a line break", path);
    }
    text out = new_text(run);
    for (; *path; path++) {
        /* A backslash is itself, unless it leads up to a mark or the end. */
        const bool is_escaped = strchr(marks, path[strspn(path, "\\")]);
        if (is_escaped || *path == '$') {
            put(&out, is_escaped ? "\\" : "$");
        }
        put(&out, "%c", *path);
    }
    return out.bytes;
}

/* The value of `-oVALUE`, `--name=VALUE` or either with a space. NULL if `word` is another flag. */
static const char *value_of(command_line *line, const char *word, const char *flag)
{
    if (same(word, flag)) {
        return take_value(&line->stream, flag).text;
    }
    const char *joined = strlen(flag) > strlen("-MF") ? format(line->run, "%s=", flag) : flag;
    return starts_with(word, joined) ? word + strlen(joined) : NULL;
}

/* These hold for the linker too, so they stay with the compiler's name. */
static void read_triple(command_line *line, const char *value)
{
    APPEND(line->run, line->read->compiler, format(line->run, "--target=%s", value));
}

static void read_toolchain(command_line *line, const char *value)
{
    APPEND(line->run, line->read->compiler, format(line->run, "--gcc-toolchain=%s", value));
}

static void read_targets(command_line *line, const char *value)
{
    if (strstr(value, "-linux") && !strpbrk(value, ":,")) { /* clang's flag of the same name. */
        read_triple(line, value);
    } else {
        append_all(line->run, &line->read->targets, split(line->run, value, ",; \t"));
    }
}

static void read_floating_point(command_line *line, const char *value)
{
    for (fp_mode mode = FP_CONTRACT; mode <= FP_FAST; mode++) {
        if (strcasecmp(value, fp_names[mode]) == 0) {
            line->read->fp = mode;
            line->has_fp_mode = true;
            return;
        }
    }
    fail(line->run, TOOL_NAME, "--fp=%s is not known: use strict, contract or fast", value);
}

static void read_prefix(command_line *line, const char *value)
{
    if (value[strspn(value, NAME_CHARACTERS)] || isdigit((unsigned char)value[0])) {
        fail(line->run, TOOL_NAME, "--prefix=%s cannot start a C name: use letters, digits and underscores", value);
    }
    line->read->prefix = value;
}

static void read_object(command_line *line, const char *value)
{
    line->read->object = value;
}

static void read_depfile(command_line *line, const char *value)
{
    line->read->depfile = value;
}

static void read_rule_target(command_line *line, const char *value)
{
    APPEND(line->run, line->read->depfile_targets, value);
}

static void read_unspelled_rule_target(command_line *line, const char *value)
{
    read_rule_target(line, spell_for_make(line->run, value));
}

/* Reads one of runq-cc's own flags that take a value, if `word` is one. */
static bool read_valued_flag(command_line *line, const char *word)
{
    static const struct {
        const char *flag;
        void (*read)(command_line *line, const char *value);
    } flags[] = {{"--target", read_targets},    {"-target", read_triple},  {"--gcc-toolchain", read_toolchain},
                 {"--fp", read_floating_point}, {"--prefix", read_prefix}, {"-o", read_object},
                 {"-MF", read_depfile},         {"-MT", read_rule_target}, {"-MQ", read_unspelled_rule_target}};
    for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) {
        const char *value = value_of(line, word, flags[k].flag);
        if (value) {
            flags[k].read(line, value);
            return true;
        }
    }
    return false;
}

/* Reads one of runq-cc's own flags that take no value, if `word` is one. */
static bool read_switch(command_line *line, command_word word)
{
    options *read = line->read;
    if (is_one_of(word.text, "-MD -MMD")) {
        line->wants_depfile = true;
        if (word.carrier) { /* The preprocessor's own takes the file: -Wp,-MD,FILE */
            read->depfile = take_value(&line->stream, word.text).text;
        }
        return true;
    }
    read->wants_help |= is_one_of(word.text, "-h --help");
    read->wants_version |= same(word.text, "--version");
    read->wants_report |= same(word.text, "--report");
    read->phony_dependencies |= same(word.text, "-MP");
    read->keeps_unchanged |= same(word.text, "--keep-unchanged");
    line->wants_fortran |= same(word.text, "--fortran");
    line->wants_no_header |= same(word.text, "--no-header");
    return is_one_of(word.text, "-h --help --version -MP --keep-unchanged --fortran --no-header --report");
}

static void read_input(command_line *line, const char *path)
{
    if (line->read->input) {
        fail(line->run, TOOL_NAME, "one kernel file at a time, but both '%s' and '%s' were given", line->read->input,
             path);
    }
    line->read->input = path;
}

/* Reads runq-cc's own words, or the flags of a compiler's command, where a word that is no flag is some flag's value.
 */
static void read_words(command_line *line, string_list words, bool are_own)
{
    options *read = line->read;
    line->stream = open_arguments(line->run, words, &read->response_files);
    while (has_argument(&line->stream)) {
        const command_word word = take_argument(&line->stream);
        if (are_own && word.text[0] != '-' && !word.carrier) {
            read_input(line, word.text);
        } else if (!read_switch(line, word) && !read_valued_flag(line, word.text)) {
            read_c_flag(&read->c, &line->stream, word, &read->flags);
        }
    }
}

static void read_compiler_command(command_line *line, char *const *word, char *const *end)
{
    string_list flags = {0};
    for (; word < end && !strchr("-@", **word); word++) {
        APPEND(line->run, line->read->compiler, *word);
    }
    if (line->read->compiler.count == 0) {
        fail(line->run, TOOL_NAME, "-- needs a C compiler after it");
    }
    for (; word < end; word++) {
        APPEND(line->run, flags, *word);
    }
    line->read->follows_command = true;
    read_words(line, flags, false);
}

/* $CC is one program, whose path may hold spaces, or else words such as "ccache gcc -m64". */
static void read_compiler_variable(context *run, options *read)
{
    const char *named = getenv("CC");
    if (named && strchr(named, '/') && access(named, X_OK) == 0) {
        APPEND(run, read->compiler, named);
        return;
    }
    argument_stream stream = open_arguments(run, split(run, named ? named : "", " \t"), &read->response_files);
    while (has_argument(&stream)) {
        read_c_flag(&read->c, &stream, take_argument(&stream), &read->compiler);
    }
    if (read->compiler.count == 0) {
        APPEND(run, read->compiler, "cc");
    }
}

static void heed_flag_against_fusing(const command_line *line)
{
    options *read = line->read;
    if (!read->c.against_fusing) {
        return;
    }
    if (line->has_fp_mode && read->fp != FP_STRICT) {
        fail(line->run, TOOL_NAME, "%s forbids what --fp=%s allows: write --fp=strict, or -ffp-contract=fast last",
             read->c.against_fusing, fp_names[read->fp]);
    }
    read->fp = FP_STRICT;
}

static const char *without_ending(context *run, const char *name, const char *ending)
{
    return ends_with(name, ending) ? format(run, "%.*s", (int)(strlen(name) - strlen(ending)), name) : name;
}

static void name_outputs(const command_line *line)
{
    context *run = line->run;
    options *read = line->read;
    const char *stem = without_ending(run, base_name(read->input), ".c");
    read->name = without_ending(run, stem, ".rq");
    if (!read->object) {
        read->object = format(run, "%s.o", stem);
    }
    const int folder_length = (int)(base_name(read->object) - read->object);
    if (!line->wants_no_header) {
        read->header = format(run, "%.*s%s.rq.h", folder_length, read->object, read->name);
    }
    if (line->wants_fortran) {
        read->fortran_module = format(run, "%.*s%s.rq.f90", folder_length, read->object, read->name);
    }
    if (line->wants_depfile && !read->depfile) {
        read->depfile = format(run, "%s.d", without_ending(run, read->object, ".o"));
    }
    if (read->depfile && read->depfile_targets.count == 0) {
        APPEND(run, read->depfile_targets, spell_for_make(run, read->object));
    }
}

options read_options(context *run, int count, char *const *words)
{
    options read = {.prefix = ""};
    command_line line = {.run = run, .read = &read};
    string_list own = {0};
    char *const *word = words + 1, *const *end = words + count;
    for (; word < end && !same(*word, "--"); word++) {
        APPEND(run, own, *word);
    }
    /* The compiler's flags come first, so that runq-cc's own can undo them. */
    if (word < end) {
        read_compiler_command(&line, word + 1, end);
    } else {
        read_compiler_variable(run, &read);
    }
    read_words(&line, own, true);
    if (read.wants_help || read.wants_version) {
        return read;
    }
    if (!read.input) {
        fail(run, TOOL_NAME, "no kernel file was given: try runq-cc -c FILE.rq.c -o FILE.o, or --help");
    }
    refuse_objections(run, &read.c);
    heed_flag_against_fusing(&line);
    name_outputs(&line);
    return read;
}
