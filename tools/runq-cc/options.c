#include "options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char usage[] =
    "usage: runq-cc -c FILE.rq.c [-o OBJECT] [options]\n"
    "\n"
    "Compiles a kernel file for the host and for devices, and writes its launchers to FILE.rq.h beside OBJECT.\n"
    "\n"
    "  --target=LIST     device images to embed, such as cuda:sm_90,hip:gfx942; `cuda` for its usual ones; `none`\n"
    "                    (default: the usual ones of each plugin that has a compiler here)\n"
    "  --fp=MODE         `contract` lets compilers fuse a multiply and an add (default); `strict` does not\n"
    "  --prefix=P        put P before the generated names\n"
    "  --fortran         also write FILE.rq.f90, a Fortran module of the launchers\n"
    "  -MD, -MF FILE     write the dependencies for make or ninja; also -MMD, -MP, -MT and -MQ\n"
    "  -I, -D, -U, -O, -g and other flags go to the C compiler, except -march and those that change arithmetic\n"
    "  --help, --version\n"
    "\n"
    "CC names the C compiler (default: cc), and OBJCOPY the objcopy.\n";

/* Flags whose value may be the next word. */
static const char flags_with_values[] = "-I -D -U -include -imacros -isystem -iquote -idirafter -isysroot --sysroot "
                                        "--param -B -Xclang -Xpreprocessor -Xassembler -mllvm -target";

/* Flags that are left out, because they would ... */
static const char dropped_flags[] =
    /* ... tie the object to one processor, */
    "-march=... -mcpu=... "
    /* change results, */
    "-ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only -mrecip... "
    "-fno-signed-zeros -fapprox-func -fno-honor-... -ffp-contract=... -ffp-model=... -fdenormal-fp-math... "
    "-mfpmath=... -fallow-store-data-races "
    /* keep symbols from being made local, */
    "-flto... -fcommon -fwhole-program "
    /* write side files into a folder that is about to go, */
    "--coverage -fprofile-arcs -ftest-coverage -gsplit-dwarf... -save-temps... "
    /* or ask for what is done anyway. */
    "-c -O2 -Ofast";

/* Flags that change the meaning of C in a way that devices would not follow. */
static const char refused_flags[] = "-funsigned-char -fsigned-char -fno-signed-char -fno-unsigned-char -fshort-enums "
                                    "-fpack-struct... -fsingle-precision-constant -funsigned-bitfields -m32 -mx32";

typedef struct command_line {
    context *run;
    char *const *next, *const *end;
    options *read;
    bool wants_depfile, wants_fortran;
} command_line;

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
        put(&out, "%s%c", is_escaped ? "\\" : *path == '$' ? "$" : "", *path);
    }
    return out.bytes;
}

static const char *next_value(command_line *line, const char *flag)
{
    if (line->next == line->end) {
        fail(line->run, TOOL_NAME, "%s needs a value after it", flag);
    }
    return *line->next++;
}

/* The value of `-oVALUE`, `--name=VALUE` or either with a space. NULL if `word` is another flag. */
static const char *value_of(command_line *line, const char *word, const char *flag)
{
    if (same(word, flag)) {
        return next_value(line, flag);
    }
    const char *joined = flag[1] == '-' ? format(line->run, "%s=", flag) : flag;
    return starts_with(word, joined) ? word + strlen(joined) : NULL;
}

static void read_targets(command_line *line, const char *value)
{
    const string_list named = split(line->run, value, ",; \t");
    for (size_t k = 0; k < named.count; k++) {
        APPEND(line->run, line->read->targets, named.items[k]);
    }
}

static void read_floating_point(command_line *line, const char *value)
{
    line->read->strict = strcasecmp(value, "strict") == 0;
    if (!line->read->strict && strcasecmp(value, "contract") != 0) {
        fail(line->run, TOOL_NAME, "--fp=%s is not known: use strict or contract", value);
    }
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
    } flags[] = {{"--target", read_targets},
                 {"--fp", read_floating_point},
                 {"--prefix", read_prefix},
                 {"-o", read_object},
                 {"-MF", read_depfile},
                 {"-MT", read_rule_target},
                 {"-MQ", read_unspelled_rule_target}};
    for (size_t k = 0; k < sizeof flags / sizeof *flags; k++) {
        const char *value = value_of(line, word, flags[k].flag);
        if (value) {
            flags[k].read(line, value);
            return true;
        }
    }
    return false;
}

/* Whether a flag goes on to the C compiler. */
static bool is_passed_on(context *run, const char *flag)
{
    if (is_one_of(flag, refused_flags)) {
        fail(run, TOOL_NAME, "%s would make the host's code differ from the devices': leave it out", flag);
    }
    return !is_one_of(flag, dropped_flags);
}

static void read_compiler_flag(command_line *line, const char *flag)
{
    if (is_one_of(flag, "- -E -S -M -MM -x... -fsyntax-only")) {
        fail(line->run, TOOL_NAME, "%s is not supported: runq-cc makes an object from a file", flag);
    }
    if (is_one_of(flag, "-g -g0 -g1 -g2 -g3 -ggdb... -gdwarf... -gline-tables-only")) {
        line->read->debug = !ends_with(flag, "0");
    }
    if (is_passed_on(line->run, flag)) {
        APPEND(line->run, line->read->flags, flag);
    }
    if (is_one_of(flag, flags_with_values)) {
        const char *value = next_value(line, flag);
        APPEND(line->run, line->read->flags, value);
    }
}

static void read_word(command_line *line, const char *word)
{
    options *read = line->read;
    if (word[0] != '-') {
        if (read->input) {
            fail(line->run, TOOL_NAME, "one kernel file at a time, but both '%s' and '%s' were given", read->input,
                 word);
        }
        read->input = word;
    } else if (is_one_of(word, "-h --help --version --fortran -MD -MMD -MP")) {
        read->wants_help |= is_one_of(word, "-h --help");
        read->wants_version |= same(word, "--version");
        read->phony_dependencies |= same(word, "-MP");
        line->wants_fortran |= same(word, "--fortran");
        line->wants_depfile |= is_one_of(word, "-MD -MMD");
    } else if (!read_valued_flag(line, word)) {
        read_compiler_flag(line, word);
    }
}

/* $CC is one program, whose path may hold spaces, or else words such as "ccache gcc". */
static string_list read_compiler(context *run)
{
    const char *named = getenv("CC");
    string_list kept = {0};
    if (named && strchr(named, '/') && access(named, X_OK) == 0) {
        APPEND(run, kept, named);
        return kept;
    }
    const string_list words = split(run, named ? named : "", " \t");
    for (size_t k = 0; k < words.count; k++) {
        if (is_passed_on(run, words.items[k])) {
            APPEND(run, kept, words.items[k]);
        }
    }
    if (kept.count == 0) {
        APPEND(run, kept, "cc");
    }
    return kept;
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
    read->header = format(run, "%.*s%s.rq.h", folder_length, read->object, read->name);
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
    command_line line = {.run = run, .next = words + 1, .end = words + count, .read = &read};
    while (line.next < line.end) {
        read_word(&line, *line.next++);
    }
    if (read.wants_help || read.wants_version) {
        return read;
    }
    if (!read.input) {
        fail(run, TOOL_NAME, "no kernel file was given: try runq-cc -c FILE.rq.c -o FILE.o, or --help");
    }
    read.compiler = read_compiler(run);
    name_outputs(&line);
    return read;
}
