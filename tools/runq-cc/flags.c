/*
 * A flag goes on to the host's compiler, unless it is in one of the tables here. A device's compiler gets no flag of
 * the user's: it follows those that act through the preprocessor, and --fp.
 */
#include "flags.h"

#include "files.h"

#include <string.h>

/* Flags that change the meaning of C. As in a compiler, the last of a rule's flags decides. */
typedef struct meaning_rule {
    const char *changing, *restoring; /* The first of `restoring` is the one that a message suggests. */
    const char *advice;
} meaning_rule;

static const meaning_rule meaning_rules[] = {
    {"-fwrapv", "-fno-wrapv", "compute in an unsigned type where a value must wrap"},
    {"-fwrapv-pointer", "-fno-wrapv-pointer", "compute in uintptr_t where an address must wrap"},
    {"-fno-strict-overflow", "-fstrict-overflow", "compute in an unsigned type where a value must wrap"},
    {"-ftrapv", "-fno-trapv", "find overflows on the host with -fsanitize=signed-integer-overflow"},
    {"-fno-strict-aliasing -relaxed-aliasing", "-fstrict-aliasing", "read one type as another with memcpy"},
    {"-fno-strict-float-cast-overflow", "-fstrict-float-cast-overflow", "clamp a number before casting it"},
    {"-ftrivial-auto-var-init=zero", "-ftrivial-auto-var-init=uninitialized", "initialise the variables"},
    {"-funsigned-bitfields -fno-signed-bitfields", "-fsigned-bitfields -fno-unsigned-bitfields",
     "declare the bit-fields unsigned"},
    {"-fshort-enums", "-fno-short-enums", "give the enums __attribute__((packed))"},
    {"-fshort-wchar -fwchar-type=... -fno-signed-wchar", "-fno-short-wchar", "write u\"...\" for 16-bit text"},
    {"-fpack-struct...", "-fno-pack-struct", "give the structs __attribute__((packed))"},
    {"-mms-bitfields", "-mno-ms-bitfields", "write the padding between bit-fields out"},
    {"-fsso-struct=...", "-fsso-struct=native -fsso-struct=little-endian", "swap the bytes yourself"},
    {"-fms-extensions -fms-compatibility", "-fno-ms-extensions -fno-ms-compatibility", "name each struct's members"},
    {"-fplan9-extensions", "-fno-plan9-extensions", "name each struct's members"},
    {"-fsingle-precision-constant -cl-single-precision-constant", "-fno-single-precision-constant",
     "write constants as 1.5f"},
    {"-frounding-math", "-fno-rounding-math", "expect kernels to round to nearest"},
    {"-fsignaling-nans", "-fno-signaling-nans", "test for NaN with isnan"},
    {"-ffp-model=strict", "-ffp-model=precise -ffp-model=fast", "write --fp=strict"},
    {"-ffp-exception-behavior=...", "-ffp-exception-behavior=ignore", "test results with isfinite"},
    {"-ffp-eval-method=...", "-ffp-eval-method=source", "cast the operands to double"},
    {"-mfpmath=...", "-mfpmath=sse", "compute in double"},
    {"-fexec-charset=...", "-fexec-charset=UTF-8 -fexec-charset=utf-8 -fexec-charset=UTF8 -fexec-charset=utf8",
     "write other characters as escapes, such as \\xe9"},
    {"-fwide-exec-charset=...", "-fwide-exec-charset=UTF-32LE -fwide-exec-charset=utf-32le",
     "write other characters as escapes, such as \\xe9"},
    {"-fwritable-strings", "-fno-writable-strings", "copy the string into an array"},
    {"-fpascal-strings", "-fno-pascal-strings", "write the string's length as an escape"},
    {"-m16 -m32 -mx32", "-m64", "build a 64-bit program"},
    {"-mabi=...", "-mabi=sysv -mabi=lp64", "give the functions that need it an attribute"},
};

/* Flags whose value may be the next word: first those where it is a path that the preprocessor searches or reads. */
static const char path_flags[] = "-I -include -imacros -isystem -iquote -idirafter";
static const char other_valued_flags[] =
    "-D -U -A -B -L -isysroot -iprefix -iwithprefix -iwithprefixbefore "
    "-imultilib --include --sysroot --param --config -specs -Xassembler -Xlinker -mllvm";

/* Left out, with the word after them. They name a processor, a header compiled for other flags, or a side file. */
static const char dropped_valued_flags[] = "-target-cpu -target-feature -include-pch -MJ -J -dependency-file";

/* Flags that are left out, because they would ... */
static const char dropped_flags[] =
    /* ... tie the object to some processors, as all of -m... may but kept_machine_flags, */
    "-m... --machine... "
    /* let the compiler change results, */
    "-ffast-math -funsafe-math-optimizations -fassociative-math -freciprocal-math -ffinite-math-only "
    "-fno-signed-zeros -fapprox-func -fno-honor-... -ffp-contract=... -ffp-model=... -fdenormal-fp-math... "
    "-fallow-store-data-races "
    /* keep symbols from being made local, */
    "-flto... -ffat-lto-objects -fno-fat-lto-objects -fwhole-program... -fcommon "
    /* keep side files in a folder that is about to go, */
    "--coverage -fprofile-arcs -ftest-coverage -fprofile-generate... -fprofile-use... -fbranch-probabilities "
    "-gsplit-dwarf... -save-temps... "
    /* change the form of the preprocessor's output, */
    "-P -C -CC -dM -dN -dI -dU -fdirectives-only -fpch-preprocess -Winvalid-pch "
    /* name a language that kernels are not in, */
    "-ansi -std=c89 -std=c90 -std=gnu89 -std=gnu90 -std=iso9899:1990 -std=iso9899:199409 -std=c++... -std=gnu++... "
    "-std=f... -std=gnu -std=legacy -J... "
    /* or ask for what is done anyway. */
    "-c -O2 -Ofast";

/* These are about tuning, calls, hardening and profiling, and add no instruction that a processor could lack. */
static const char kept_machine_flags[] =
    "-mtune=... -mllvm -mcmodel=... -mlarge-data-threshold=... -mtls-... -mno-tls-... -momit-leaf-frame-pointer "
    "-mno-omit-leaf-frame-pointer -mred-zone -mno-red-zone -mstack... -mbranch-protection=... -mbranches-within-... "
    "-mindirect-branch... -mfunction-return=... -mretpoline... -mharden-sls=... -mspeculative-load-hardening "
    "-mfentry -mrecord-mcount -mnop-mcount -mlong-double-... -moutline-atomics -mno-outline-atomics -mfix-...";

/* `on` allows fusing only within an expression, and the one mode that keeps to that on devices is to fuse nothing. */
static const char unfused_flags[] = "-ffp-contract=off -ffp-contract=on -ffp-model=precise -mno-fma -mno-fused-madd";
static const char fused_flags[] = "-ffp-contract=fast... -ffp-model=fast -mfma";

static void withdraw_objection(c_flags *flags, const meaning_rule *rule)
{
    for (size_t k = 0; k < flags->objections.count; k++) {
        if (flags->objections.items[k].rule == rule) {
            flags->objections.items[k].flag = NULL;
        }
    }
}

/* Whether a rule covers the flag. None of those goes on, so the compiler keeps its default. */
static bool note_meaning(context *run, c_flags *flags, const char *flag)
{
    for (size_t k = 0; k < sizeof meaning_rules / sizeof *meaning_rules; k++) {
        const meaning_rule *rule = &meaning_rules[k];
        if (is_one_of(flag, rule->restoring)) {
            withdraw_objection(flags, rule);
            return true;
        }
        if (is_one_of(flag, rule->changing)) {
            APPEND(run, flags->objections, ((objection){flag, rule}));
            return true;
        }
    }
    return false;
}

static void note_modes(context *run, c_flags *flags, const char *flag)
{
    if (is_one_of(flag, unfused_flags)) {
        flags->against_fusing = flag;
    } else if (is_one_of(flag, fused_flags)) {
        flags->against_fusing = NULL;
    } else if (is_one_of(flag, "-g -g0 -g1 -g2 -g3 -ggdb... -gdwarf... -gline-tables-only")) {
        flags->debug = !ends_with(flag, "0");
    } else if (is_one_of(flag, "-O2 -O3 -Ofast")) {
        flags->asks_for_speed = true;
    } else if (starts_with(flag, "-ffile-prefix-map=")) {
        APPEND(run, flags->prefix_maps, strchr(flag, '=') + 1);
    }
}

/* `whole` is a flag with its value joined to it. */
static void note_shaping(context *run, c_flags *flags, const char *whole)
{
    const string_list with_paths = split(run, path_flags, " ");
    for (size_t k = 0; k < with_paths.count; k++) {
        if (starts_with(whole, with_paths.items[k])) {
            APPEND(run, flags->shaping, with_paths.items[k]);
            APPEND(run, flags->shaping, resolved_path(run, whole + strlen(with_paths.items[k])));
            return;
        }
    }
    if (is_one_of(whole, "-D... -U... -std=... --include...")) {
        APPEND(run, flags->shaping, whole);
    }
}

static void pass_on(context *run, string_list *passed, command_word word)
{
    if (word.carrier) {
        APPEND(run, *passed, word.carrier);
    }
    APPEND(run, *passed, word.text);
}

void read_c_flag(c_flags *flags, argument_stream *stream, command_word flag, string_list *passed)
{
    context *run = stream->run;
    if (is_one_of(flag.text, "- -E -S -M -MM -x... -fsyntax-only -fpreprocessed -traditional...")) {
        fail(run, TOOL_NAME, "%s is not supported: runq-cc makes an object from a file of standard C", flag.text);
    }
    if (is_one_of(flag.text, dropped_valued_flags)) {
        take_value(stream, flag.text);
        return;
    }

    /* To gcc, --wrapv is -fwrapv. */
    const char *name = starts_with(flag.text, "--") ? format(run, "-f%s", flag.text + 2) : flag.text;
    note_modes(run, flags, name);
    if (note_meaning(run, flags, name) ||
        (is_one_of(flag.text, dropped_flags) && !is_one_of(flag.text, kept_machine_flags))) {
        return;
    }
    const bool has_value = is_one_of(flag.text, path_flags) || is_one_of(flag.text, other_valued_flags);
    command_word value = {"", NULL};
    if (has_value) {
        value = take_value(stream, flag.text);
    }
    note_shaping(run, flags, format(run, "%s%s", flag.text, value.text));

    if (is_one_of(flag.text, "-include... -imacros... --include --include=...")) {
        passed = &flags->forced;
    }
    pass_on(run, passed, flag);
    if (has_value) {
        pass_on(run, passed, value);
    }
}

void refuse_objections(context *run, const c_flags *flags)
{
    for (size_t k = 0; k < flags->objections.count; k++) {
        const objection *next = &flags->objections.items[k];
        if (next->flag) {
            fail(run, TOOL_NAME,
                 "%s would make the host's code differ from the devices': leave it out, and %s. If the kernels do not "
                 "need it, %s after it (in CMake, among the OPTIONS) undoes it for them alone",
                 next->flag, next->rule->advice, split(run, next->rule->restoring, " ").items[0]);
        }
    }
}
