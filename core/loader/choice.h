/* Which backend and device a runner gets. */
#ifndef RUNQ_CORE_CHOICE_H
#define RUNQ_CORE_CHOICE_H

#include "plugin.h"
#include "settings.h"

struct choice {
    struct plugin *plugin;
    int32_t device, device_count;
    bool names_device; /* The request did, so no other will do. */
    rq_text reason;
};

/* Follows `request`, which has RUNQ_BACKEND's syntax, or the settings if it is NULL or empty. Opens no device. A
 * negative `local_rank` leaves it to the variables of mpirun and its kin. */
rq_status choice_make(const char *request, int32_t local_rank, const struct settings *settings, struct choice *out,
                      rq_error *error);

#endif
