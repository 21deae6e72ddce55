/* The registers, spills and shared memory that `runq inspect` shows, held to what the vendors' own tools say. */
#include "query.h"
#include "scan.h"

#include <runq/backend.h>

#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define inspect(...) run(program_path("runq"), "inspect", __VA_ARGS__)

#define BLOCKS_OF_0_1 "tests/abi/release-0.1/built/blocks.o"

static const char *const hungry_kernels[] = {"plain", "plain_sum", "tally", "crowd", "delegate"};

static void skip_unless(bool condition, const char *reason)
{
    if (!condition) {
        skip_because(reason);
    }
}

static const IRunnerRuntime *require_plugin(const char *name)
{
    const rq_backend *backend = NULL;
    skip_unless(rq_backend_find(name, &backend) == RQ_OK, rq_last_error());
    return backend->runtime;
}

/* The first module of a file. The caller frees it. */
static module_contents read_module(const char *path)
{
    scanner scan = {0};
    scan.bytes = (const unsigned char *)read_file(path, &scan.size);
    found_module found;
    assert_true(scan_next(&scan, &found) && found.readable);
    return found.contents;
}

static rq_image image_of(const module_contents *module, const char *backend)
{
    uint32_t k = 0;
    while (k < module->image_count && strcmp(module->images[k].backend, backend) != 0) {
        k++;
    }
    assert_true(k < module->image_count);
    return module->images[k];
}

/* Saves a module with other images. */
static const char *save_with(module_contents module, rq_image *images, uint32_t count)
{
    const char *path = text("%s/changed.module", scratch_folder());
    unsigned char *bytes = NULL;
    size_t size = 0;
    module.images = images;
    module.image_count = count;
    assert_int_equal(module_write(&module, &bytes, &size, NULL), RQ_OK);
    write_bytes(path, bytes, size);
    free(bytes);
    return path;
}

/* ---- Against the vendors' tools ---- */

/* Builds hungry.rq.c in a folder, and extracts its image there. Skips the test if the compiler lacks the target. */
static const char *build_hungry(const char *folder, const char *backend, const char *target)
{
    const char *object = text("%s/hungry.o", folder);
    rq_compile_result empty = {0};
    rq_error error;
    const rq_status status = require_plugin(backend)->compile(
        &(rq_compile_request){"empty", "", RQ_SOURCE_VERSION, 0, target}, &empty, &error);
    free(empty.data);
    free(empty.log);
    skip_unless(status != RQ_ERROR_UNAVAILABLE && status != RQ_ERROR_UNSUPPORTED, error.message);
    assert_succeeds(run(program_path("runq-cc"), text("--target=%s:%s", backend, target), "-O0", "-c",
                        source_path("tests/tool/hungry.rq.c"), "-o", object));
    assert_succeeds(inspect(object, "--extract", folder));
    return object;
}

static const char *figures_of(outcome json, const char *kernel, const char *filter)
{
    return query(json, text(".modules[0].images[].resources[]? | select(.kernel == \"%s\") | %s", kernel, filter));
}

/* The part of a report from `start` to the next `end`. */
static const char *part_of(const char *report, const char *start, const char *end)
{
    assert_contains(report, start);
    const char *from = strstr(report, start), *to = strstr(from + 1, end);
    return to ? text("%.*s", (int)(to - from), from) : from;
}

/* Adds up the numbers that come before each `unit`. */
static long total_of(const char *report, const char *unit)
{
    long total = 0;
    for (const char *at = report; (at = strstr(at + 1, unit));) {
        total += strtol(memrchr(report, ' ', (size_t)(at - report)), NULL, 10);
    }
    return total;
}

/* The image that is inspected is the one that ptxas reports on, whichever release of it this is. */
static void a_cubin_shows_what_ptxas_reported(void **state)
{
    const char *target = *state, *folder = scratch_folder(), *cubin = text("%s/cubin", folder);
    const outcome version = run(PTXAS, "--version");
    skip_unless(version.status == 0, "no ptxas");
    const char *release = strstr(version.out, "release ") + strlen("release ");
    skip_unless(strverscmp(release, "12.6") >= 0, "before 12.6, ptxas does not mark spills");
    skip_unless(strstr(run(PTXAS, "--help").out, text("'%s'", target)), "ptxas does not know the target");

    module_contents module = read_module(build_hungry(folder, "cuda", "compute_75"));
    const outcome ptxas = run(PTXAS, "-v", "-arch", target, text("%s/hungry.compute_75.ptx", folder), "-o", cubin);
    assert_succeeds(ptxas);
    rq_image image = {.backend = "cuda", .target = target, .layout_version = 1};
    image.data = read_file(cubin, &image.size);
    const outcome json = inspect("--json", save_with(module, &image, 1));
    module_contents_free(&module);

    for (size_t k = 0; k < sizeof hungry_kernels / sizeof *hungry_kernels; k++) {
        const char *report = part_of(ptxas.err, text("entry function 'runq_%s'", hungry_kernels[k]), "entry function");
        assert_string_equal(figures_of(json, hungry_kernels[k],
                                       "[.registers, .shared_bytes, .stack_bytes, .spill_store_bytes, "
                                       ".spill_load_bytes, .lower_bounds]"),
                            text("[%ld,%ld,%ld,%ld,%ld,[]]", total_of(report, " registers"),
                                 total_of(report, " bytes smem"), total_of(report, " bytes stack frame"),
                                 total_of(report, " bytes spill stores"), total_of(report, " bytes spill loads")));
    }
    assert_string_equal(figures_of(json, "tally", "[.stack_bytes >= 1024, .spill_store_bytes]"), "[true,0]");
    assert_string_equal(figures_of(json, "crowd", ".spill_store_bytes > 0"), "true");
    assert_string_equal(figures_of(json, "delegate", ".spill_store_bytes > 0"), "true");
    assert_string_equal(figures_of(json, "recurse", "[.stack_bytes, .spill_store_bytes]"), "[null,null]");
    assert_string_equal(figures_of(json, "recurse_aligned", "[.stack_bytes, .spill_store_bytes]"), "[null,null]");
}

static long value_of(const char *description, const char *key)
{
    assert_contains(description, key);
    return strtol(strstr(description, key) + strlen(key), NULL, 10);
}

/* A filter for whether a figure is given, and as more than a lower bound. */
static const char *is_exact(const char *key)
{
    return text(".%s != null and (.lower_bounds | index(\"%s\") == null)", key, key);
}

static void a_code_object_shows_what_llvm_reads_in_it(void **state)
{
    const char *target = *state, *folder = scratch_folder();
    need_program("llvm-readelf");
    const outcome json = inspect("--json", build_hungry(folder, "hip", target));
    const outcome notes = run("llvm-readelf", "--notes", text("%s/hungry.%s.hsaco", folder, target));
    assert_succeeds(notes);

    for (size_t k = 0; k < sizeof hungry_kernels / sizeof *hungry_kernels; k++) {
        const char *rest = notes.out, *description = "";
        while (!strstr(description, text(" runq_%s\n", hungry_kernels[k]))) {
            description = part_of(rest, "\n  - .", "\n  - .");
            rest = strstr(rest, description) + 1;
        }
        assert_string_equal(
            figures_of(json, hungry_kernels[k],
                       "[.registers, .scalar_registers, .shared_bytes, .stack_bytes // 0, .register_spills // 0, "
                       ".scalar_spills // 0]"),
            text("[%ld,%ld,%ld,%ld,%ld,%ld]", value_of(description, ".vgpr_count:"),
                 value_of(description, ".sgpr_count:"), value_of(description, ".group_segment_fixed_size:"),
                 value_of(description, ".private_segment_fixed_size:"), value_of(description, ".vgpr_spill_count:"),
                 value_of(description, ".sgpr_spill_count:")));
    }
    assert_string_equal(figures_of(json, "tally", "[.stack_bytes >= 1024, .register_spills]"), "[true,0]");
    assert_string_equal(figures_of(json, "crowd", "[.register_spills > 0, .lower_bounds]"), "[true,[]]");
    assert_string_equal(figures_of(json, "delegate", is_exact("register_spills")), "false");
    assert_string_equal(figures_of(json, "recurse", is_exact("stack_bytes")), "false");
}

/* ---- With stored images, and so no vendor's tool ---- */

/* The numbers are from `cuobjdump -res-usage`, less the 1024 shared bytes of the system, and from llvm-readelf. */
static void a_module_of_0_1_shows_its_figures_with_no_vendor_library(void **state)
{
    (void)state;
    require_plugin("cuda");
    require_plugin("hip");
    const outcome result = run("LD_DEBUG=files", program_path("runq"), "inspect", source_path(BLOCKS_OF_0_1));
    assert_succeeds(result);
    assert_contains(result.out, "                           sm_90  gfx942\n"
                                "    mirror\n"
                                "      registers               23      11\n"
                                "      scalar registers         -      25\n"
                                "      shared bytes           448     448\n"
                                "    pass_on\n"
                                "      registers               29      26\n"
                                "      scalar registers         -      80\n"
                                "      shared bytes           320     260\n");
    assert_contains(result.err, "librunq_cuda.so");
    const char *const libraries[] = {"libcuda.", "libnvrtc", "libamd", "libhiprtc"};
    for (size_t k = 0; k < sizeof libraries / sizeof *libraries; k++) {
        assert_null(strstr(result.err, libraries[k]));
    }
}

static void many_images_go_on_in_another_table(void **state)
{
    (void)state;
    require_plugin("cuda");
    module_contents module = read_module(source_path(BLOCKS_OF_0_1));
    rq_image images[11];
    for (size_t k = 0; k < 11; k++) {
        images[k] = image_of(&module, "cuda");
        images[k].target = text("sm_%zu", 90 + k);
    }
    const char *listing = inspect(save_with(module, images, 11)).out;
    assert_contains(listing, "sm_98   sm_99\n    mirror\n");
    assert_contains(listing, "sm_100\n    mirror\n      registers               23\n");
    module_contents_free(&module);
}

/* Gives the cubin of 0.1 a stack, and a compiler's version. Each of its stack sizes is 0, and its version is 130. */
static const char *save_with_stack(uint8_t version)
{
    module_contents module = read_module(source_path(BLOCKS_OF_0_1));
    rq_image image = image_of(&module, "cuda");
    for (unsigned char *at = (unsigned char *)image.data, *end = at + image.size - 12; at < end; at += 4) {
        if (memcmp(at, "\x04\x12\x08\x00", 4) == 0) {
            at[8] = 64;
        } else if (memcmp(at, "\x04\x37\x04\x00", 4) == 0) {
            at[4] = version;
        }
    }
    const char *path = save_with(module, &image, 1);
    module_contents_free(&module);
    return path;
}

static void spills_are_unknown_if_the_compiler_did_not_mark_them(void **state)
{
    (void)state;
    require_plugin("cuda");
    const char *filter = "[.stack_bytes, .spill_store_bytes]";
    assert_string_equal(figures_of(inspect("--json", save_with_stack(126)), "mirror", filter), "[64,0]");
    assert_string_equal(figures_of(inspect("--json", save_with_stack(125)), "mirror", filter), "[64,null]");
    assert_contains(inspect(save_with_stack(125)).out, "spill store bytes        ?\n");
}

static void an_image_with_no_figures_says_why(void **state)
{
    (void)state;
    require_plugin("cuda");
    require_plugin("hip");
    module_contents module = read_module(source_path(BLOCKS_OF_0_1));
    const rq_image cubin = image_of(&module, "cuda");
    rq_image images[] = {{"cuda", "compute_75", 1, ".version 8.0", 12},
                         {"cuda", "sm_90", 1, cubin.data, cubin.size / 2},
                         {"hip", "gfx942", 1, cubin.data, cubin.size},
                         {"check", "any", 1, "code", 4},
                         {"absent", "any", 1, "code", 4},
                         cubin};
    const char *reasons[] = {"PTX",    "not a whole cubin",           "not a whole code object", "does not read them",
                             "absent", "does not describe runq_other"};
    module.kernels[1].name = "other";
    const char *path = save_with(module, images, 6);
    module_contents_free(&module);

    const outcome listing = inspect(path), json = inspect("--json", path);
    assert_succeeds(listing);
    for (size_t k = 0; k < 6; k++) {
        const char *reason =
            query(json, text(".modules[0].images[%zu] | select(.resources == null) | .no_resources_reason", k));
        assert_contains(reason, reasons[k]);
        assert_contains(listing.out, text("for %s:%s: %s\n", images[k].backend, images[k].target, reason));
    }
}

/* The image ends where a page that cannot be read begins. Gives whether it has figures. */
static bool read_before_guard(const IRunnerRuntime *runtime, rq_image image, unsigned char *guard)
{
    rq_resources resources = {0};
    rq_error error = {""};
    image.data = memcpy(guard - image.size, image.data, image.size);
    const rq_status status = runtime->read_resources(&image, &(rq_kernel_info){.name = "pass_on"}, &resources, &error);
    assert_true((status == RQ_OK) == (error.message[0] == '\0'));
    return status == RQ_OK;
}

static void no_cut_or_changed_byte_leads_outside_an_image(void **state)
{
    const IRunnerRuntime *runtime = require_plugin(*state);
    module_contents module =
        read_module(strcmp(*state, "cuda") == 0 ? save_with_stack(130) : source_path(BLOCKS_OF_0_1));
    const rq_image whole = image_of(&module, *state);
    module_contents_free(&module);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (whole.size / page + 1) * page;
    unsigned char *pages = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && mprotect(pages + room, page, PROT_NONE) == 0);
    assert_true(read_before_guard(runtime, whole, pages + room));

    Elf64_Ehdr header;
    memcpy(&header, whole.data, sizeof header);
    for (rq_image cut = whole; cut.size-- > 0;) {
        const bool has_all_sections = cut.size >= header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
        assert_int_equal(read_before_guard(runtime, cut, pages + room), has_all_sections);
    }
    size_t refusals = 0;
    for (unsigned char *at = (unsigned char *)whole.data, *end = at + whole.size; at < end; at++) {
        const unsigned char kept = *at, changes[] = {0, 0xff, kept ^ 1, kept ^ 0x80};
        for (size_t k = 0; k < sizeof changes; k++) {
            *at = changes[k];
            refusals += !read_before_guard(runtime, whole, pages + room);
        }
        *at = kept;
    }
    assert_true(refusals > 0);
    munmap(pages, room + page);
}

#define TEST_FOR(body, word)                        \
    {                                               \
#body " (" word ")", body, NULL, NULL, word \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_FOR(a_cubin_shows_what_ptxas_reported, "sm_75"),
        TEST_FOR(a_cubin_shows_what_ptxas_reported, "sm_90"),
        TEST_FOR(a_cubin_shows_what_ptxas_reported, "sm_120"),
        TEST_FOR(a_code_object_shows_what_llvm_reads_in_it, "gfx90a"),
        TEST_FOR(a_code_object_shows_what_llvm_reads_in_it, "gfx1030"),
        TEST_FOR(a_code_object_shows_what_llvm_reads_in_it, "gfx1100"),
        cmocka_unit_test(a_module_of_0_1_shows_its_figures_with_no_vendor_library),
        cmocka_unit_test(many_images_go_on_in_another_table),
        cmocka_unit_test(spills_are_unknown_if_the_compiler_did_not_mark_them),
        cmocka_unit_test(an_image_with_no_figures_says_why),
        TEST_FOR(no_cut_or_changed_byte_leads_outside_an_image, "cuda"),
        TEST_FOR(no_cut_or_changed_byte_leads_outside_an_image, "hip"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
