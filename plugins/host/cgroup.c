#include "cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers from a group's file. One that is missing, or is a word such as "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char path[PATH_MAX + 32], line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line, sizeof line, file)) {
            line[0] = '\0';
        }
        fclose(file);
    }
    char *rest = NULL;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static int32_t quota_of_group(const char *folder, bool is_version_2)
{
    long long quota[2], period[2];
    read_numbers(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (is_version_2) {
        period[0] = quota[1];
    } else {
        read_numbers(folder, "cpu.cfs_period_us", period);
    }
    if (quota[0] <= 0 || period[0] <= 0 || quota[0] / period[0] > INT32_MAX) {
        return INT32_MAX;
    }
    return quota[0] < period[0] ? 1 : (int32_t)(quota[0] / period[0]);
}

/* Walks up to the mount. In a container the group's own folder may be absent, and the mount is then the group. */
static int32_t quota_of_branch(const char *root, const char *group, bool is_version_2)
{
    char folder[PATH_MAX];
    const int mount_length = snprintf(folder, sizeof folder, "%s%s", root, is_version_2 ? "" : "/cpu");
    if (mount_length < 0 || (size_t)mount_length >= sizeof folder) {
        return INT32_MAX;
    }
    snprintf(folder + mount_length, sizeof folder - (size_t)mount_length, "%s", group);

    int32_t tightest = INT32_MAX;
    for (char *cut = folder + strlen(folder); cut; cut = strrchr(folder + mount_length, '/')) {
        *cut = '\0';
        const int32_t quota = quota_of_group(folder, is_version_2);
        tightest = quota < tightest ? quota : tightest;
    }
    return tightest;
}

static bool lists_cpu(char *controllers)
{
    char *place = NULL;
    for (const char *name = strtok_r(controllers, ",", &place); name; name = strtok_r(NULL, ",", &place)) {
        if (strcmp(name, "cpu") == 0) {
            return true;
        }
    }
    return false;
}

int32_t cgroup_cpu_quota(const char *membership, const char *root)
{
    int32_t tightest = INT32_MAX;
    FILE *file = fopen(membership, "re");
    if (!file) {
        return tightest;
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
        const bool is_version_2 = !*controllers;
        if (is_version_2 || lists_cpu(controllers)) {
            const int32_t quota = quota_of_branch(root, group, is_version_2);
            tightest = quota < tightest ? quota : tightest;
        }
    }
    fclose(file);
    return tightest;
}
