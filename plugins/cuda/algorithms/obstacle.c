#include "companion.h"

/* The companion carries its own runtime, which reports an old driver or an unknown GPU as an ordinary failure. */
const char *companion_obstacle(void)
{
    return NULL;
}
