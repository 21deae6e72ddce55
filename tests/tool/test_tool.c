/* `runq info` and `runq inspect`, run as a user would run them. */
#include "query.h"
#include "scan.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define runq(...) run("RUNQ_BACKEND=host", program_path("runq"), __VA_ARGS__)

#define MODULE_1 "tests/abi/release-0.1/stored.module"
#define MODULE_2 "tests/fuzz/seeds/module/sections.module"

/* The bytes of a file in the making. */
typedef struct sample {
    unsigned char bytes[4096];
    size_t size;
} sample;

/* Adds three stray bytes and a module. Gives the module's offset. */
static size_t add_contents(sample *file, const module_contents *contents)
{
    unsigned char *bytes = NULL;
    size_t size = 0;
    rq_error error;
    assert_int_equal(module_write(contents, &bytes, &size, &error), RQ_OK);
    const size_t offset = file->size + 3;
    assert_true(offset + size <= sizeof file->bytes);
    memcpy(file->bytes + offset, bytes, size);
    file->size = offset + size;
    free(bytes);
    return offset;
}

/* Likewise, with one kernel and one device image. */
static size_t add_module(sample *file, const char *name, const char *target, const char *code)
{
    rq_kernel_info kernel = {.name = "tick", .rank = 2};
    rq_image images[] = {{"host", "baseline", 1, NULL, 0}, {"cuda", target, 1, code, strlen(code)}};
    const char *source = text("source of %.8s", code);
    return add_contents(file, &(module_contents){name, source, RQ_SOURCE_VERSION, 0, 1, 2, &kernel, .images = images});
}

static const char *save(const sample *file)
{
    const char *path = text("%s/a \"file\".o", scratch_folder());
    write_bytes(path, file->bytes, file->size);
    return path;
}

static void assert_fails(outcome result, int status, const char *cause)
{
    assert_contains(result.err, cause);
    assert_int_equal(result.status, status);
}

static void info_lists_plugins_devices_and_the_choice(void **state)
{
    (void)state;
    const outcome result = runq("info");
    assert_succeeds(result);
    assert_contains(result.out, "host: available");
    assert_contains(result.out, "librunq_host.so");
    assert_contains(result.out, "device 0: ");
    assert_contains(result.out, "chosen: host:0");
    assert_contains(result.out, "RUNQ_BACKEND");

    const outcome json = run("RUNQ_BACKEND=cpu", "RUNQ_THREADS=3", program_path("runq"), "info", "--json");
    assert_succeeds(json);
    assert_string_equal(query(json, ".chosen | [.backend, .device]"), "[\"host\",0]");
    assert_string_equal(query(json, ".plugins[] | select(.name == \"host\") | .devices[0].multiprocessors"), "3");
    assert_string_equal(query(json, "all(.plugins[]; (.devices == []) == (.reason != null))"), "true");
}

static void info_says_why_a_plugin_was_refused(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    write_file(text("%s/librunq_junk.so", folder), "not a library");
    const outcome result =
        run("RUNQ_BACKEND=host", text("RUNQ_PLUGIN_PATH=%s", folder), program_path("runq"), "info", "--json");
    assert_succeeds(result);
    assert_string_equal(query(result, ".plugins[] | select(.name == \"junk\") | [.state, .reason > \"\"]"),
                        "[\"refused\",true]");
}

static void info_lists_the_features_that_a_plugin_states(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = text("RUNQ_PLUGIN_PATH=%s", folder);
    assert_succeeds(
        run("cp", build_path("tests/plugins/planted/librunq_planted.so"), text("%s/librunq_gifted.so", folder)));
    assert_contains(run("RUNQ_BACKEND=host", path, program_path("runq"), "info").out, "  features: stop later\n");
    assert_string_equal(query(run("RUNQ_BACKEND=host", path, program_path("runq"), "info", "--json"),
                              ".plugins[] | select(.name == \"gifted\") | .features"),
                        "[\"stop\",\"later\"]");
}

static void info_fails_when_the_settings_lead_nowhere(void **state)
{
    (void)state;
    const outcome result = run("RUNQ_BACKEND=cdua", program_path("runq"), "info", "--json");
    assert_fails(result, 1, "cdua");
    assert_string_equal(query(result, ".chosen"), "null");
    assert_contains(query(result, ".error"), "cdua");
}

static outcome info_with(const char *variable)
{
    return run("RUNQ_BACKEND=host", variable, program_path("runq"), "info");
}

static void settings_are_read_up_to_each_limit_and_not_past_it(void **state)
{
    (void)state;
    const char *file = text("%s/runq.conf", scratch_folder()), *list = "host";
    write_file(file, text("%*s", 1 << 20, ""));
    assert_succeeds(info_with(text("RUNQ_CONFIG=%s", file)));
    write_file(file, text("%*s", (1 << 20) + 1, ""));
    assert_fails(info_with(text("RUNQ_CONFIG=%s", file)), 1, "too large");
    assert_fails(info_with("RUNQ_CONFIG=/dev/zero"), 1, "too large");

    for (int k = 1; k < 32; k++) {
        list = text("%s,host", list);
    }
    assert_succeeds(info_with(text("RUNQ_BACKEND=%s", list)));
    assert_fails(info_with(text("RUNQ_BACKEND=%s,host", list)), 1, "at most 32");
    assert_succeeds(info_with(text("RUNQ_BACKEND=host,%1018s", "cpu")));
    assert_fails(info_with(text("RUNQ_BACKEND=host,%1019s", "cpu")), 1, "under 1024 bytes");
    assert_succeeds(info_with(text("RUNQ_CACHE_DIR=/%04094d", 0)));
    assert_fails(info_with(text("RUNQ_CACHE_DIR=/%04095d", 0)), 1, "fewer than 4096 bytes");
    assert_succeeds(info_with("OMPI_COMM_WORLD_LOCAL_RANK=2147483647"));
    assert_fails(info_with("OMPI_COMM_WORLD_LOCAL_RANK=2147483648"), 1, "is not a rank");
}

static void a_plugin_folder_does_not_become_two_at_a_colon_in_the_home_folder(void **state)
{
    (void)state;
    assert_fails(run("HOME=/home/a:b", "RUNQ_PLUGIN_PATH=~/plugins", program_path("runq"), "info"), 1,
                 "no colon, and not /home/a:b/plugins");
}

static void inspect_reads_a_stripped_program(void **state)
{
    (void)state;
    const char *stripped = text("%s/stripped", scratch_folder());
    assert_succeeds(run("strip", "-o", stripped, build_path("tests/bin/test_tool")));
    const outcome result = runq("inspect", stripped);
    assert_succeeds(result);
    assert_contains(result.out, "module sample");
    assert_contains(result.out, "trace(matrix, pitch, total): loop of rank 2");
    assert_contains(result.out, "host:baseline");
    assert_string_equal(query(runq("inspect", "--json", stripped), "[.modules[].kernels[].parameters[].kind]"),
                        "[\"pointer\",\"value\",\"reducer\"]");
}

static void inspect_lists_types_effects_and_features(void **state)
{
    (void)state;
    assert_contains(runq("inspect", source_path(MODULE_2)).out,
                    "    scale(a, x, y, counts): loop of rank 1\n"
                    "      a: double\n"
                    "      x: const double *restrict; reads own item\n"
                    "      y: float (*)[3]; reads any item; writes own item\n"
                    "      counts: uint32_t *; updates atomically\n"
                    "      other effects: none\n"
                    "    walk(nodes, spare): blocks\n"
                    "      nodes: struct node *const *; reads any item\n"
                    "      spare: void *; no direct access\n"
                    "      other effects: reads elsewhere; writes elsewhere; prints\n"
                    "      features: stop\n"
                    "    count(total): loop of rank 2\n"
                    "      total: rq_sum_i64 *\n"
                    "      other effects: prints\n");

    const outcome json = runq("inspect", "--json", source_path(MODULE_2));
    assert_string_equal(
        query(json, ".modules[0].kernels[0].parameters[1] | .type, .access"),
        "{\"spelling\":\"const double *restrict\",\"class\":\"float\",\"size\":8,\"points_to_const\":true}"
        "{\"reads\":\"own\",\"writes\":null,\"atomic\":false,\"item_size\":8}");
    assert_string_equal(query(json, "[.modules[0].kernels[].parameters[].type.class] | join(\" \")"),
                        "float float float unsigned pointer void signed");
    assert_string_equal(query(json, ".modules[0].kernels[2].effects"),
                        "{\"known\":true,\"reads_elsewhere\":false,\"writes_elsewhere\":false,\"prints\":true}");
    assert_string_equal(query(json, "[.modules[0].kernels[].features]"), "[[],[\"stop\"],[]]");
}

static void a_kernel_of_a_module_1_is_shown_to_touch_everything(void **state)
{
    (void)state;
    assert_contains(runq("inspect", source_path(MODULE_1)).out, "reverse(x, tile): blocks\n      effects: unknown");
    assert_string_equal(query(runq("inspect", "--json", source_path(MODULE_1)),
                              ".modules[0].kernels[1] | [.effects[], (.parameters[0] | .type, .access[])]"),
                        "[false,true,true,true,null,\"any\",\"any\",true,0]");
}

static void any_type_and_feature_stays_text(void **state)
{
    (void)state;
    const char *odd = "%s\"\\\x1b[2J";
    rq_parameter_info parameter = {.name = "p", .size = 1, .alignment = 1};
    rq_kernel_info kernel = {.name = "k", .argument_size = 1, .parameter_count = 1, .parameters = &parameter};
    module_kernel_details details = {odd, .parameters = &(module_parameter_details){.type = odd}};
    sample file = {0};
    add_contents(&file,
                 &(module_contents){.kernel_count = 1, .kernels = &kernel, .details = &details, .has_types = true});
    const char *listing = runq("inspect", save(&file)).out;
    assert_contains(listing, "p: %s\"\\\\x1b[2J\n");
    assert_contains(listing, "features: %s\"\\\\x1b[2J\n");
    assert_string_equal(query(runq("inspect", "--json", save(&file)),
                              ".modules[0].kernels[0] | .parameters[0].type.spelling, .features[0]"),
                        text("%s%s", odd, odd));
}

static void programs_that_only_know_the_magic_have_no_module(void **state)
{
    (void)state;
    const char *paths[] = {library_path("librunq.so"), program_path("runq"), program_path("runq-cc")};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        assert_fails(runq("inspect", paths[k]), 1, "no runq module");
    }
}

static void any_name_gives_valid_json_and_a_harmless_listing(void **state)
{
    (void)state;
    sample file = {0};
    add_module(&file, "caf\xc3\xa9 \"\\\n\x1b[2J\xff\xed\xa0\x80", "sm_90", "code");
    const outcome json = runq("inspect", save(&file), "--json");
    assert_succeeds(json);
    assert_contains(json.out, "\"caf\xc3\xa9 \\\"\\\\\\u000a\\u001b[2J\\ufffd\\ufffd\\ufffd\\ufffd\"");
    assert_contains(query(json, ".file"), "a \"file\".o");
    assert_contains(runq("inspect", save(&file)).out, "\\x1b[2J\\xff");
}

static void extraction_stays_in_its_folder_and_loses_no_image(void **state)
{
    (void)state;
    sample file = {0};
    add_module(&file, "blas", "sm_90", "first");
    add_module(&file, "blas", "sm_90", "second");
    add_module(&file, "../up", "../x", "third");
    add_module(&file, "blas", "compute_75", ".version 8.0\n.target sm_75\n");
    const char *folder = text("%s/new/images", scratch_folder());
    assert_succeeds(runq("inspect", save(&file), "--extract", folder));
    assert_string_equal(run("LC_ALL=C", "ls", "-A", folder).out,
                        "_._up._._x.bin\n_._up.source.c\nblas-2.sm_90.bin\nblas-2.source.c\nblas-3.compute_75.ptx\n"
                        "blas-3.source.c\nblas.sm_90.bin\nblas.source.c\n");
    assert_string_equal(read_file(text("%s/blas.sm_90.bin", folder), NULL), "first");
    assert_string_equal(read_file(text("%s/blas-2.sm_90.bin", folder), NULL), "second");
    assert_string_equal(read_file(text("%s/blas-2.source.c", folder), NULL), "source of second");
}

static void extraction_writes_the_source_of_a_module_with_no_device_image(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = text("%s/sections.source.c", folder);
    assert_contains(runq("inspect", source_path(MODULE_2), "--extract", folder).out,
                    text("source: 13 bytes, written to %s,", path));
    assert_string_equal(read_file(path, NULL), "/* source */\n");
    const char *filter = ".modules[0].source_file";
    assert_string_equal(query(runq("inspect", "--json", source_path(MODULE_2), "--extract", folder), filter), path);
    assert_string_equal(query(runq("inspect", "--json", source_path(MODULE_2)), filter), "null");
}

static void extraction_replaces_a_link_and_reports_a_folder_that_cannot_be(void **state)
{
    (void)state;
    sample file = {0};
    add_module(&file, "blas", "sm_90", "code");
    const char *folder = scratch_folder(), *precious = text("%s/precious", scratch_folder());
    write_file(precious, "kept");
    assert_int_equal(symlink(precious, text("%s/blas.sm_90.bin", folder)), 0);
    assert_succeeds(runq("inspect", save(&file), "--extract", folder));
    assert_fails(runq("inspect", save(&file), "--extract", precious), 1, "Not a directory");
    assert_string_equal(read_file(precious, NULL), "kept");
}

static void a_damaged_module_is_reported_and_the_others_are_listed(void **state)
{
    (void)state;
    sample file = {0};
    const size_t offset = add_module(&file, "hurt", "sm_90", "code");
    add_module(&file, "whole", "sm_90", "code");
    *(unsigned char *)memmem(file.bytes, file.size, "code", 4) ^= 1;
    const char *folder = scratch_folder();
    const outcome result = runq("inspect", save(&file), "--json", "--extract", folder);
    assert_fails(result, 1, text("at byte %zu: module hurt is damaged", offset));
    assert_string_equal(query(result, "[.modules[] | [.name, has(\"error\")]]"), "[[null,true],[\"whole\",false]]");
    assert_string_equal(run("LC_ALL=C", "ls", "-A", folder).out, "whole.sm_90.bin\nwhole.source.c\n");
}

static void assert_found_damaged(const sample *file, size_t size)
{
    scanner scan = {.bytes = file->bytes, .size = size};
    found_module module;
    assert_true(scan_next(&scan, &module));
    assert_false(module.readable);
    assert_false(scan_next(&scan, &module));
}

static void every_flipped_bit_and_every_cut_after_the_magic_is_noticed(void **state)
{
    (void)state;
    sample file = {0};
    const size_t offset = add_module(&file, "blas", "sm_90", "code");
    for (size_t at = offset + MODULE_MAGIC_SIZE; at < file.size; at++) {
        for (int bit = 0; bit < 8; bit++) {
            file.bytes[at] ^= 1U << bit;
            assert_found_damaged(&file, file.size);
            file.bytes[at] ^= 1U << bit;
        }
    }
    for (size_t size = offset + MODULE_MAGIC_SIZE + 1; size < file.size; size++) {
        assert_found_damaged(&file, size);
    }
}

static void assert_read_as(rq_status expected, const module_contents *contents)
{
    unsigned char *bytes = NULL;
    size_t size = 0;
    module_contents read = {0};
    assert_int_equal(module_write(contents, &bytes, &size, NULL), RQ_OK);
    assert_int_equal(module_read(bytes, size, &read, NULL), expected);
    module_contents_free(&read);
    free(bytes);
}

static void a_module_is_read_up_to_each_limit_and_not_past_it(void **state)
{
    (void)state;
    static rq_image images[1025];
    static rq_parameter_info parameters[4097];
    for (size_t k = 0; k < 4097; k++) {
        parameters[k] = (rq_parameter_info){.name = "p", .offset = k % 4096, .size = 1, .alignment = 1};
    }
    for (uint32_t over = 0; over < 2; over++) {
        const rq_status expected = over ? RQ_ERROR_INVALID_ARGUMENT : RQ_OK;
        rq_kernel_info reducing = {.value_size = (1 << 20) + over};
        rq_kernel_info long_list = {.argument_size = 4096, .parameter_count = 4096 + over, .parameters = parameters};
        assert_read_as(expected, &(module_contents){.name = text("%*s", 4096 + (int)over, "")});
        assert_read_as(expected, &(module_contents){.image_count = 1024 + over, .images = images});
        assert_read_as(expected, &(module_contents){.kernel_count = 1, .kernels = &reducing});
        assert_read_as(expected, &(module_contents){.kernel_count = 1, .kernels = &long_list});
    }
}

static void images_cannot_share_bytes_to_outgrow_their_module(void **state)
{
    (void)state;
    sample file = {0};
    unsigned char *start = file.bytes + add_module(&file, "blas", "sm_90", text("%1000s", ""));
    module_header header;
    memcpy(&header, start, sizeof header);
    memcpy(start + header.images.offset, start + header.images.offset + sizeof(module_image), sizeof(module_image));
    assert_fails(runq("inspect", save(&file)), 1, "an image is not valid");
}

static void a_scan_ends_after_a_hundred_damaged_modules(void **state)
{
    (void)state;
    sample file = {0};
    for (; file.size + 16 <= sizeof file.bytes; file.size += 16) {
        /* In two steps: as one constant it would be a damaged module in this program, which another test inspects. */
        memcpy(file.bytes + file.size, MODULE_MAGIC, sizeof MODULE_MAGIC);
        file.bytes[file.size + MODULE_MAGIC_SIZE] = RQ_MODULE_VERSION;
    }
    const outcome result = runq("inspect", "--json", save(&file));
    assert_fails(result, 1, "too many damaged modules");
    assert_string_equal(query(result, ".modules | length"), "100");
}

static void what_is_not_a_readable_file_is_named(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *empty = text("%s/empty", folder), *fifo = text("%s/fifo", folder);
    write_file(empty, "");
    assert_int_equal(mkfifo(fifo, 0600), 0);
    assert_fails(runq("inspect", text("%s/missing", folder)), 1, "missing: No such file");
    assert_fails(runq("inspect", folder), 1, "not a regular file");
    assert_fails(runq("inspect", fifo), 1, "not a regular file");
    assert_fails(runq("inspect", empty), 1, "is empty");
}

static void the_command_line_explains_itself(void **state)
{
    (void)state;
    assert_string_equal(runq("--version").out,
                        text("runq %d.%d.%d\n", RQ_VERSION_MAJOR, RQ_VERSION_MINOR, RQ_VERSION_PATCH));
    assert_contains(runq("inspect", "--help").out, "--extract DIR");
    assert_fails(run(program_path("runq")), 2, "Usage");
    assert_fails(runq("ifno"), 2, "'ifno'");
    assert_fails(runq("info", "--jsno"), 2, "--jsno");
    assert_fails(runq("info", "--extract=images"), 2, "--extract");
    assert_fails(runq("inspect"), 2, "a file must follow");
    assert_fails(runq("inspect", "one", "two"), 2, "'two'");
    assert_fails(run("sh", "-c", "\"$0\" --help >/dev/full", program_path("runq")), 1, "No space left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_lists_plugins_devices_and_the_choice),
        cmocka_unit_test(info_says_why_a_plugin_was_refused),
        cmocka_unit_test(info_lists_the_features_that_a_plugin_states),
        cmocka_unit_test(info_fails_when_the_settings_lead_nowhere),
        cmocka_unit_test(settings_are_read_up_to_each_limit_and_not_past_it),
        cmocka_unit_test(a_plugin_folder_does_not_become_two_at_a_colon_in_the_home_folder),
        cmocka_unit_test(inspect_reads_a_stripped_program),
        cmocka_unit_test(inspect_lists_types_effects_and_features),
        cmocka_unit_test(a_kernel_of_a_module_1_is_shown_to_touch_everything),
        cmocka_unit_test(any_type_and_feature_stays_text),
        cmocka_unit_test(programs_that_only_know_the_magic_have_no_module),
        cmocka_unit_test(any_name_gives_valid_json_and_a_harmless_listing),
        cmocka_unit_test(extraction_stays_in_its_folder_and_loses_no_image),
        cmocka_unit_test(extraction_writes_the_source_of_a_module_with_no_device_image),
        cmocka_unit_test(extraction_replaces_a_link_and_reports_a_folder_that_cannot_be),
        cmocka_unit_test(a_damaged_module_is_reported_and_the_others_are_listed),
        cmocka_unit_test(every_flipped_bit_and_every_cut_after_the_magic_is_noticed),
        cmocka_unit_test(a_module_is_read_up_to_each_limit_and_not_past_it),
        cmocka_unit_test(images_cannot_share_bytes_to_outgrow_their_module),
        cmocka_unit_test(a_scan_ends_after_a_hundred_damaged_modules),
        cmocka_unit_test(what_is_not_a_readable_file_is_named),
        cmocka_unit_test(the_command_line_explains_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
