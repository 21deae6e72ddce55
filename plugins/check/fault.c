#include "fault.h"

#include "finding.h"
#include "memory.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <ucontext.h>

/* A call of fault_try that is under way. */
typedef struct attempt {
    sigjmp_buf escape;
    fault *out;
    volatile sig_atomic_t is_breaking;
} attempt;

/* A signal, and the program's handlers for it. */
typedef struct watched_signal {
    int number;
    atomic_bool has_earlier, has_later;
    struct sigaction earlier; /* Was there before ours, so it knows nothing of ours. */
    struct sigaction later;   /* Replaced ours, and may pass signals back to it. */
} watched_signal;

static watched_signal watched[] = {{.number = SIGSEGV}, {.number = SIGBUS}, {.number = SIGFPE}, {.number = SIGILL}};

/* In the initial-exec model, reading it from a signal handler never allocates. */
static _Thread_local attempt *current __attribute__((tls_model("initial-exec")));

static const char *verb_of(const ucontext_t *context)
{
#ifdef __x86_64__
    const greg_t page_fault = 14, write_bit = 2;
    if (context->uc_mcontext.gregs[REG_TRAPNO] == page_fault) {
        return context->uc_mcontext.gregs[REG_ERR] & write_bit ? "wrote" : "read";
    }
#elif defined(__aarch64__)
    /* A chain of records follows the registers. One holds the exception's syndrome, whose class may be a data abort. */
    const uint64_t data_abort = 0x24, write_bit = 0x40;
    const unsigned char *next = context->uc_mcontext.__reserved;
    struct esr_context record;
    for (; memcpy(&record, next, sizeof record), record.head.size > 0; next += record.head.size) {
        if (record.head.magic == ESR_MAGIC && (record.esr >> 26 & 0x3f) == data_abort) {
            return record.esr & write_bit ? "wrote" : "read";
        }
    }
#else
    (void)context;
#endif
    return "touched";
}

static void report_host_fault(const fault *happened)
{
    allocation memory;
    if (happened->signal != SIGSEGV || !memory_find_after_fault(happened->address, &memory)) {
        return;
    }
    const bool is_off_limits = memory.kind == RQ_MEMORY_DEVICE && !memory.freed && !memory.is_pooled;
    rq_error finding;
    rq_describe(&finding, "the host %s %s%s", happened->verb, memory_describe(&memory, happened->address).text,
                is_off_limits ? "; only kernels and copies reach device memory: use rq_copy, or RQ_MEMORY_UNIFIED"
                              : "");
    finding_print(finding.message);
}

/* Puts another disposition in place of ours. A fault then happens again by itself, and a sent signal is sent again. */
static void step_aside(const struct sigaction *other, const siginfo_t *info)
{
    sigaction(info->si_signo, other, NULL);
    if (info->si_code <= 0) {
        raise(info->si_signo);
    }
}

/* Gives the program a signal that it would have had without this plugin. */
static void pass_on(siginfo_t *info, void *context)
{
    watched_signal *entry = watched;
    while (entry->number != info->si_signo) {
        entry++;
    }
    const struct sigaction *earlier = &entry->earlier;
    if (atomic_exchange(&entry->has_later, false)) {
        step_aside(&entry->later, info);
    } else if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN ||
               (unsigned)earlier->sa_flags & SA_RESETHAND) {
        step_aside(earlier, info);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(info->si_signo, info, context);
    } else {
        earlier->sa_handler(info->si_signo);
    }
}

/* Not a signal from kill, nor a floating-point trap, which the program has asked for and gets as on the host. */
static bool is_a_mistake(const siginfo_t *info)
{
    if (info->si_signo == SIGFPE) {
        return info->si_code == FPE_INTDIV || info->si_code == FPE_INTOVF;
    }
    return info->si_code > 0;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    if (current && current->is_breaking) {
        return;
    }
    const int saved_errno = errno;
    if (is_a_mistake(info)) {
        const fault happened = {number, info->si_addr, verb_of(context)};
        if (current) {
            *current->out = happened;
            siglongjmp(current->escape, 1);
        }
        report_host_fault(&happened);
    }
    pass_on(info, context);
    errno = saved_errno;
}

static void install_handler(watched_signal *entry)
{
    /* With SA_NODEFER, jumping out of the handler leaves no signal blocked. */
    const struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    struct sigaction replaced;
    if (sigaction(entry->number, &ours, &replaced) != 0 || replaced.sa_sigaction == on_signal) {
        return;
    }
    if (!atomic_exchange(&entry->has_earlier, true)) {
        entry->earlier = replaced;
    } else {
        entry->later = replaced;
        atomic_store(&entry->has_later, true);
    }
}

void fault_watch(void)
{
    struct sigaction present;
    if (sigaction(SIGSEGV, NULL, &present) == 0 && present.sa_sigaction == on_signal) {
        return;
    }
    for (size_t k = 0; k < sizeof watched / sizeof *watched; k++) {
        install_handler(&watched[k]);
    }
}

bool fault_try(void (*work)(void *data), void *data, fault *out)
{
    attempt this_one = {.out = out};
    if (sigsetjmp(this_one.escape, 0) != 0) {
        current = NULL;
        return false;
    }
    current = &this_one;
    work(data);
    current = NULL;
    return true;
}

void fault_abandon(void)
{
    *current->out = (fault){0};
    siglongjmp(current->escape, 1);
}

void fault_break(void)
{
    current->is_breaking = true;
    raise(SIGSEGV);
    fault_abandon();
}

rq_text fault_describe(const fault *happened)
{
    rq_text story;
    allocation memory;
    if (happened->signal == SIGFPE) {
        snprintf(story.text, sizeof story.text, "divided an integer by zero, or overflowed in a division");
    } else if (happened->signal == SIGILL) {
        snprintf(story.text, sizeof story.text, "ran into a trap or an illegal instruction");
    } else if (memory_find(happened->address, &memory)) {
        snprintf(story.text, sizeof story.text, "%s %.900s", happened->verb,
                 memory_describe(&memory, happened->address).text);
    } else {
        snprintf(story.text, sizeof story.text, "%s address 0x%jx, which is in no allocation", happened->verb,
                 (uintmax_t)(uintptr_t)happened->address);
    }
    return story;
}
