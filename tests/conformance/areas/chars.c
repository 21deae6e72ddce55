#define AREA "language"
#include "conformance.h"

#include "signed_/areas/chars.rq.h"
#include "unsigned_/areas/chars.rq.h"

TEST(plain_char_has_the_sign_that_the_hosts_compiler_gives_it)
{
    static const int expected[2][15] = {
        {-128, -56, -56, -56, -23, -23, -23, -28, -28, -56, -1, -100, 0, -28, 2},
        {0, 200, 200, 200, 233, 233, 233, 100, 100, 199, 7, 250, 1, 100, 1},
    };
    const char byte = (char)200, *bytes = upload(&byte, 1);
    int *out = device_array(int, 2 * COUNT(*expected));
    assert_ok(signed_use_chars_launch(queue, rq_range1(1), byte, -100.5, bytes, out));
    assert_ok(unsigned_use_chars_launch(queue, rq_range1(1), byte, 250.5, bytes, out + COUNT(*expected)));
    assert_memory_equal(download(out, 2 * COUNT(*expected)), expected, sizeof expected);
}
