/* A limit on a control group holds for all the groups below it, so each answer is the tightest on the way up. */
#include "cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Reading ---- */

/* Reads up to two numbers from the first line that begins with `label`. One that is missing, or a word, is -1. */
static void read_numbers(const char *folder, const char *name, const char *label, long long numbers[2])
{
    char path[PATH_MAX + 32], line[128];
    numbers[0] = numbers[1] = -1;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            char *rest = line + strlen(label);
            for (int k = 0; k < 2; k++) {
                const char *start = rest;
                const long long number = strtoll(start, &rest, 10);
                numbers[k] = rest == start ? -1 : number;
            }
            break;
        }
    }
    fclose(file);
}

static uint64_t read_amount(const char *folder, const char *name, const char *label, uint64_t otherwise)
{
    long long numbers[2];
    read_numbers(folder, name, label, numbers);
    return numbers[0] < 0 ? otherwise : (uint64_t)numbers[0];
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* ---- Walking ---- */

typedef void group_visitor(const char *folder, bool is_version_2, void *tightest);

/* Walks up to the mount. In a container the group's own folder may be absent, and the mount is then the group. */
static void visit_branch(const char *root, const char *controller, const char *group, group_visitor *visit,
                         void *tightest)
{
    char folder[PATH_MAX];
    const int mount_length = snprintf(folder, sizeof folder, "%s%s%s", root, *controller ? "/" : "", controller);
    if (mount_length < 0 || (size_t)mount_length >= sizeof folder) {
        return;
    }
    snprintf(folder + mount_length, sizeof folder - (size_t)mount_length, "%s", group);
    for (char *cut = folder + strlen(folder); cut; cut = strrchr(folder + mount_length, '/')) {
        *cut = '\0';
        visit(folder, !*controller, tightest);
    }
}

static bool lists_controller(char *controllers, const char *wanted)
{
    char *place = NULL;
    for (const char *name = strtok_r(controllers, ",", &place); name; name = strtok_r(NULL, ",", &place)) {
        if (strcmp(name, wanted) == 0) {
            return true;
        }
    }
    return false;
}

static void visit_groups(const char *membership, const char *root, const char *controller, group_visitor *visit,
                         void *tightest)
{
    FILE *file = fopen(membership, "re");
    if (!file) {
        return;
    }
    char line[PATH_MAX]; /* NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(++controllers, ':') : NULL;
        if (!group) {
            continue;
        }
        *group++ = '\0';
        if (!*controllers) {
            visit_branch(root, "", group, visit, tightest);
        } else if (lists_controller(controllers, controller)) {
            visit_branch(root, controller, group, visit, tightest);
        }
    }
    fclose(file);
}

/* ---- CPUs ---- */

static void tighten_quota(const char *folder, bool is_version_2, void *tightest)
{
    int32_t *cpus = tightest;
    long long quota[2], period[2];
    if (is_version_2) {
        read_numbers(folder, "cpu.max", "", quota);
        period[0] = quota[1];
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", "", quota);
        read_numbers(folder, "cpu.cfs_period_us", "", period);
    }
    if (quota[0] > 0 && period[0] > 0 && quota[0] / period[0] < *cpus) {
        *cpus = quota[0] < period[0] ? 1 : (int32_t)(quota[0] / period[0]);
    }
}

int32_t cgroup_cpu_quota(const char *membership, const char *root)
{
    int32_t cpus = INT32_MAX;
    visit_groups(membership, root, "cpu", tighten_quota, &cpus);
    return cpus;
}

/* ---- Memory ---- */

/* Past memory.high a job is throttled to a crawl. Version 1 also tells of the groups above that a container hides. */
static uint64_t memory_limit_of(const char *folder, bool is_version_2)
{
    if (is_version_2) {
        return least(read_amount(folder, "memory.max", "", UINT64_MAX),
                     read_amount(folder, "memory.high", "", UINT64_MAX));
    }
    return least(read_amount(folder, "memory.limit_in_bytes", "", UINT64_MAX),
                 read_amount(folder, "memory.stat", "hierarchical_memory_limit ", UINT64_MAX));
}

/* The lists of file pages leave out tmpfs and shared memory, which cannot be given up. */
static uint64_t memory_held_by(const char *folder, bool is_version_2)
{
    const uint64_t used = read_amount(folder, is_version_2 ? "memory.current" : "memory.usage_in_bytes", "", 0);
    const uint64_t cached =
        read_amount(folder, "memory.stat", is_version_2 ? "active_file " : "total_active_file ", 0) +
        read_amount(folder, "memory.stat", is_version_2 ? "inactive_file " : "total_inactive_file ", 0);
    return used - least(cached, used);
}

static void tighten_memory(const char *folder, bool is_version_2, void *tightest)
{
    memory_budget *budget = tightest;
    const uint64_t limit = memory_limit_of(folder, is_version_2);
    if (limit < INT64_MAX / 2) { /* For no limit, version 1 writes nearly INT64_MAX. */
        budget->total = least(budget->total, limit);
        budget->free = least(budget->free, limit - least(memory_held_by(folder, is_version_2), limit));
    }
}

memory_budget cgroup_memory(const char *membership, const char *root, memory_budget machine)
{
    visit_groups(membership, root, "memory", tighten_memory, &machine);
    return machine;
}

memory_budget cgroup_own_memory(void)
{
    const uint64_t page_kib = (uint64_t)sysconf(_SC_PAGESIZE) / 1024;
    const uint64_t unused_kib = (uint64_t)sysconf(_SC_AVPHYS_PAGES) * page_kib;
    const memory_budget machine = {.total = (uint64_t)sysconf(_SC_PHYS_PAGES) * page_kib * 1024,
                                   .free = read_amount("/proc", "meminfo", "MemAvailable:", unused_kib) * 1024};
    return cgroup_memory(CGROUP_MEMBERSHIP, CGROUP_ROOT, machine);
}
