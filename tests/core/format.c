#include "fixture.h"

static const char *digest_of(const char *piece, size_t repeats)
{
    sha256 hash;
    sha256_begin(&hash);
    for (size_t k = 0; k < repeats; k++) {
        sha256_add(&hash, piece, strlen(piece));
    }
    uint8_t digest[SHA256_SIZE];
    char spelled[2 * SHA256_SIZE + 1];
    sha256_end(&hash, digest);
    sha256_spell(digest, spelled);
    return text("%s", spelled);
}

static void sha256_gives_the_published_digests(void **unused)
{
    assert_string_equal(digest_of("", 1), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
    assert_string_equal(digest_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1),
                        "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    assert_string_equal(digest_of("aaaaa", 200000), "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

static void a_module_reads_back_as_it_was_written(void **unused)
{
    module_contents read;
    assert_int_equal(module_read(the.module->data, the.module->size, &read, NULL), RQ_OK);
    assert_true(module_is_intact(the.module->data));
    assert_string_equal(read.source, "source");
    assert_string_equal(read.kernels[KERNEL_TILES].parameters[2].name, "values");
    assert_int_equal(read.kernels[KERNEL_TILES].parameters[2].offset, 16);
    assert_string_equal(read.images[1].data, "embedded");
    assert_int_equal(((const unsigned char *)read.images[1].data - the.module->data) % MODULE_ALIGNMENT, 0);

    const rq_module *again = make_module(&read);
    assert_int_equal(again->size, the.module->size);
    assert_memory_equal(again->data, the.module->data, again->size);
    module_contents_free(&read);
}

static void a_module_that_is_cut_short_is_refused(void **unused)
{
    module_contents read;
    for (size_t size = 0; size < the.module->size; size++) {
        assert_int_equal(module_read(the.module->data, size, &read, NULL), RQ_ERROR_INVALID_ARGUMENT);
    }
}

static void any_flipped_bit_is_noticed(void **unused)
{
    const size_t size = the.module->size;
    unsigned char *bytes = test_malloc(size);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        memcpy(bytes, the.module->data, size);
        bytes[bit / 8] ^= 1 << bit % 8;
        module_contents read;
        if (module_read(bytes, size, &read, NULL) == RQ_OK) {
            assert_false(module_is_intact(bytes));
            module_contents_free(&read);
        }
    }
    test_free(bytes);
}

static void an_argument_outside_its_kernels_arguments_is_refused(void **unused)
{
    module_contents contents = sample_contents("");
    rq_kernel_info kernel = contents.kernels[KERNEL_TILES];
    kernel.argument_size--;
    contents.kernels = &kernel;
    contents.kernel_count = 1;
    int64_t total = 0;
    assert_invalid(launch_count(the.queue, make_module(&contents), 1, &total), "damaged");
}

int test_format(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sha256_gives_the_published_digests),
        FIXTURE_TEST(a_module_reads_back_as_it_was_written),
        FIXTURE_TEST(a_module_that_is_cut_short_is_refused),
        FIXTURE_TEST(any_flipped_bit_is_noticed),
        FIXTURE_TEST(an_argument_outside_its_kernels_arguments_is_refused),
    };
    return cmocka_run_group_tests_name("format", tests, NULL, NULL);
}
