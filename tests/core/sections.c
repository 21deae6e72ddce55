/* A module's sections. The sample was put together apart from the writer, and ends with a section of kind 1000. */
#include "fixture.h"

#include <module_sections.h>

#define SAMPLE "tests/fuzz/seeds/module/sections.module"
#define LATER_SECTION 3 /* Its place in the sample's table. */

/* A copy of the sample that a test may change, with room after it. */
static unsigned char bytes[16384] __attribute__((aligned(MODULE_ALIGNMENT)));
static module_header *const header = (module_header *)bytes;
static module_table *const table = (module_table *)(bytes + sizeof(module_header));

/* Renews the copy, and gives its sections. */
static module_section *fresh_sample(void)
{
    size_t size = 0;
    const char *stored = read_file(source_path(SAMPLE), &size);
    memset(bytes, 0, sizeof bytes);
    memcpy(bytes, stored, size);
    return (module_section *)(bytes + table->offset);
}

/* Renews the copy, and gives the records of one of its sections. */
static void *fresh_records(uint32_t kind)
{
    return bytes + fresh_sample()[kind - 1].records.offset;
}

/* Adds that many bytes of text to the copy's end. */
static module_bytes append_text(uint32_t size)
{
    const module_bytes added = {header->size, size};
    memset(bytes + added.offset, 'x', size);
    header->size += size + 1;
    return added;
}

static void assert_read_gives(rq_status status, const char *part)
{
    module_contents read = {0};
    rq_error error = {""};
    assert_int_equal(module_read(bytes, header->size, &read, &error), status);
    assert_contains(error.message, part);
    module_contents_free(&read);
}

#define assert_damaged(part) assert_read_gives(RQ_ERROR_INVALID_ARGUMENT, part)

/* A line for each kernel: its features and effects, then each parameter's details in the order of their members. */
static const char *details_of(const module_contents *module)
{
    const char *lines = "";
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        const module_kernel_details *kernel = &module->details[k];
        lines = text("%s[%s] %u", lines, kernel->features, kernel->effects);
        for (uint32_t p = 0; p < module->kernels[k].parameter_count; p++) {
            const module_parameter_details *each = &kernel->parameters[p];
            lines = text("%s, %s %d %u %d %u %u", lines, each->type ? each->type : "?", each->type_class,
                         each->type_size, each->points_to_const, each->access, each->item_size);
        }
        lines = text("%s\n", lines);
    }
    return lines;
}

static const char sample_details[] =
    "[] 0, double 5 8 0 0 0, const double *restrict 5 8 1 1 8, float (*)[3] 5 4 0 6 12, uint32_t * 4 4 0 16 0\n"
    "[stop] 7, struct node *const * 7 8 1 2 0, void * 1 0 0 0 0\n"
    "[] 4, rq_sum_i64 * 3 8 0 0 0\n";

static module_contents read_whole(const void *start, size_t size)
{
    module_contents read;
    assert_int_equal(module_read(start, size, &read, NULL), RQ_OK);
    assert_true(module_is_intact(start));
    return read;
}

/* Replaces the contents with what they read back as. */
static void write_and_read(module_contents *contents)
{
    const rq_module *written = make_module(contents);
    assert_int_equal(((const module_header *)written->data)->version, 2);
    module_contents_free(contents);
    *contents = read_whole(written->data, written->size);
}

static void details_are_read_and_written_again(void **unused)
{
    fresh_sample();
    module_contents module = read_whole(bytes, header->size);
    assert_string_equal(details_of(&module), sample_details);
    write_and_read(&module);
    assert_true(module.has_effects && module.has_types);
    assert_string_equal(details_of(&module), sample_details);
    module_contents_free(&module);
}

static void each_section_can_be_left_out_alone(void **unused)
{
    fresh_sample();
    module_contents module = read_whole(bytes, header->size);
    module.has_effects = false;
    write_and_read(&module);
    assert_true(!module.has_effects && module.has_types);
    assert_contains(details_of(&module), "[stop] 7, struct node *const * 7 8 1 31 0, void * 1 0 0 31 0\n[] 7, ");
    module_contents_free(&module);

    module = read_whole(bytes, header->size);
    module.has_types = false;
    module.details[1].features = NULL;
    write_and_read(&module);
    assert_true(module.has_effects && !module.has_types);
    assert_contains(details_of(&module), "[] 7, ? 0 0 0 2 0, ? 0 0 0 0 0\n[] 4, ");
    module_contents_free(&module);
}

static void the_text_for_bindings_is_kept_as_it_is(void **unused)
{
    fresh_sample();
    module_contents module = read_whole(bytes, header->size);
    assert_null(module.bindings);
    module.bindings = "{\"structs\":{}}";
    write_and_read(&module);
    assert_string_equal(module.bindings, "{\"structs\":{}}");
    module_contents_free(&module);
}

static void a_module_1_is_read_whole_and_touches_everything(void **unused)
{
    size_t size = 0;
    const char *stored = read_file(source_path("tests/abi/release-0.1/stored.module"), &size);
    module_contents module = read_whole(stored, size);
    assert_string_equal(module.name, "stored");
    assert_contains(module.source, "RQ_BLOCK_KERNEL(reverse, ");
    assert_string_equal(module.kernels[0].parameters[2].name, "total");
    assert_string_equal(module.images[0].target, "baseline");
    assert_false(module.has_effects || module.has_types);
    assert_string_equal(details_of(&module), "[] 7, ? 0 0 0 0 0, ? 0 0 0 31 0, ? 0 0 0 0 0\n"
                                             "[] 7, ? 0 0 0 31 0, ? 0 0 0 0 0\n");
    module_contents_free(&module);
}

static void what_a_later_release_requires_is_refused(void **unused)
{
    fresh_sample()[LATER_SECTION].flags = MODULE_SECTION_REQUIRED;
    assert_read_gives(RQ_ERROR_UNSUPPORTED, "a section of kind 1000, which this runq does not know: use a newer runq");
    fresh_sample();
    header->version = 3;
    assert_read_gives(RQ_ERROR_UNSUPPORTED, "has version 3, and this runq reads up to version 2");
    header->version = 0;
    assert_damaged("its version is 0");

    int64_t total = 0;
    the.module->version = 3;
    assert_refused(launch_count(the.queue, the.module, 1, &total), RQ_ERROR_UNSUPPORTED, "use a newer runq");
}

static void a_damaged_table_of_sections_is_refused(void **unused)
{
    fresh_sample();
    table->offset = header->size - sizeof(module_section);
    assert_damaged("its table of sections");
    fresh_sample()[LATER_SECTION].records.size = UINT32_MAX;
    assert_damaged("a section is");
    fresh_sample()[LATER_SECTION].kind = MODULE_SECTION_TYPES;
    assert_damaged("the order of its sections");

    /* A module that ends inside the place of the table. The header's last byte serves as an empty text. */
    header->name = header->source = (module_bytes){sizeof *header - 1, 0};
    header->kernels = header->images = (module_table){0, 0};
    header->size = sizeof *header + 4;
    assert_damaged("its table of sections");
}

static void a_section_with_too_few_or_too_many_records_is_refused(void **unused)
{
    const char *const names[] = {"section of features", "section of effects", "section of types"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        for (int change = -1; change <= 1; change += 2) {
            module_bytes *records = &fresh_sample()[k].records;
            records->size += change;
            bytes[records->offset + records->size] = 0;
            assert_damaged(names[k]);
        }
    }
}

static void a_record_that_means_nothing_is_refused(void **unused)
{
    ((module_bytes *)fresh_records(MODULE_SECTION_FEATURES))[1].offset = UINT32_MAX;
    assert_damaged("a kernel's list of features");
    ((module_effect *)fresh_records(MODULE_SECTION_EFFECTS))[0].bits = 8;
    assert_damaged("a kernel's effect");
    ((module_effect *)fresh_records(MODULE_SECTION_EFFECTS))[2].bits = 32;
    assert_damaged("a parameter's access");
    ((module_type *)fresh_records(MODULE_SECTION_TYPES))[6].type_class = 8;
    assert_damaged("a parameter's type");
    ((module_type *)fresh_records(MODULE_SECTION_TYPES))[6].points_to_const = 2;
    assert_damaged("a parameter's type");
    bytes[((module_type *)fresh_records(MODULE_SECTION_TYPES))[0].spelling.offset] = 0;
    assert_damaged("a parameter's type");
}

static void sections_are_read_up_to_each_limit_and_not_past_it(void **unused)
{
    for (uint32_t over = 0; over < 2; over++) {
        const rq_status expected = over ? RQ_ERROR_INVALID_ARGUMENT : RQ_OK;
        module_bytes *features = fresh_records(MODULE_SECTION_FEATURES);
        *features = append_text(4096 + over);
        assert_read_gives(expected, "");

        /* A spelling may be of any length, but two cannot share one to outgrow the module. */
        module_type *types = fresh_records(MODULE_SECTION_TYPES);
        types[0].spelling = append_text(10000);
        types[over].spelling = types[0].spelling;
        assert_read_gives(expected, "");

        const module_section later = fresh_sample()[LATER_SECTION];
        *table = (module_table){4096, 256 + over};
        header->size = sizeof bytes;
        for (uint32_t k = 0; k < table->count; k++) {
            ((module_section *)(bytes + table->offset))[k] = (module_section){later.kind + k, 0, later.records};
        }
        assert_read_gives(expected, "");
    }
}

int test_sections(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(details_are_read_and_written_again),
        cmocka_unit_test(each_section_can_be_left_out_alone),
        cmocka_unit_test(the_text_for_bindings_is_kept_as_it_is),
        cmocka_unit_test(a_module_1_is_read_whole_and_touches_everything),
        FIXTURE_TEST(what_a_later_release_requires_is_refused),
        cmocka_unit_test(a_damaged_table_of_sections_is_refused),
        cmocka_unit_test(a_section_with_too_few_or_too_many_records_is_refused),
        cmocka_unit_test(a_record_that_means_nothing_is_refused),
        cmocka_unit_test(sections_are_read_up_to_each_limit_and_not_past_it),
    };
    return cmocka_run_group_tests_name("sections", tests, NULL, NULL);
}
