/* A file of its own, so that the linker passes over it for the conformance driver, which skips in its own way. */
#include "support.h"

#include <stdlib.h>

void skip_because(const char *reason)
{
    print_message("skipped: %s\n", reason);
    skip();
    abort(); /* cmocka does not declare that it never returns. */
}
