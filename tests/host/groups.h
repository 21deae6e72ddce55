/* Control groups in a scratch folder. */
#ifndef RUNQ_TESTS_GROUPS_H
#define RUNQ_TESTS_GROUPS_H

#include "support.h"

/* Writes the file `membership` and PATH, CONTENTS pairs under a new root, which it returns. */
#define GROUPS(membership, ...) write_groups(membership, (const char *const[]){__VA_ARGS__, NULL})

static inline const char *write_groups(const char *membership, const char *const *files)
{
    const char *root = scratch_folder();
    for (; *files; files += 2) {
        const char *path = text("%s/%s", root, files[0]);
        assert_succeeds(run("install", "-D", "/dev/null", path));
        write_file(path, files[1]);
    }
    write_file(text("%s/membership", root), membership);
    return root;
}

#endif
