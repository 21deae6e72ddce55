/* Adapts signed and floating-point items to a vendor's sort, which is given unsigned keys. */
#include <runq/kernel.h>

#include "keys.h"
#include "tile.h"

/* All NaNs get one key, so for floating-point items `is_nan` notes which ones to keep aside. It is NULL for others. */
RQ_KERNEL void encode_keys(rq_index i, const void *restrict in, void *restrict keys, uint8_t *restrict is_nan,
                           key_order order, int item_size)
{
    const uint64_t bits = load_item(in, i, item_size);
    store_item(keys, i, item_size, key_of(order, bits));
    if (is_nan) {
        is_nan[i] = is_unordered(order, bits);
    }
}

/* Turns `count` sorted keys back into items. The NaNs that were kept aside, if any, take the last places. */
RQ_KERNEL void decode_keys(rq_index i, void *restrict keys, rq_index count, const void *restrict nans,
                           const rq_index *restrict nan_count, key_order order, int item_size)
{
    uint64_t bits = item_of(order, load_item(keys, i, item_size));
    if (is_unordered(order, bits)) {
        bits = load_item(nans, i - (count - *nan_count), item_size);
    }
    store_item(keys, i, item_size, bits);
}
