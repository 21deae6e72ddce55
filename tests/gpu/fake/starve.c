/* Linked into a copy of the cuda plugin with --wrap, so that its host allocations fail in turn with the driver's calls.
 */
#include "fake.h"

#include <dlfcn.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);

static bool fails(const char *symbol)
{
    static fake_driver *fake;
    fake = fake ? fake : dlsym(RTLD_DEFAULT, "fake_cuda");
    return fake->fails(symbol);
}

void *__wrap_malloc(size_t size)
{
    return fails("malloc") ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails("calloc") ? NULL : __real_calloc(count, size);
}
