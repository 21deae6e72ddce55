#include <runq/runq.h>

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *rq_version(void)
{
    return SPELL_VERSION(RQ_VERSION_MAJOR, RQ_VERSION_MINOR, RQ_VERSION_PATCH);
}
