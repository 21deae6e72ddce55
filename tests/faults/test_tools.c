/* The tools when the C library fails them: they give the usual files or a message, and leave nothing half-written. */
#include "campaign.h"

#include <dirent.h>
#include <string.h>

static const char *temporary_folder;

/* Whether each file in the working directory is the same as the clean run's. */
static bool files_are_whole(const trial *attempt)
{
    bool whole = true;
    DIR *listing = opendir(".");
    assert_non_null(listing);
    for (const struct dirent *entry; whole && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            const char *model = text("%s/%s", attempt->clean->folder, entry->d_name);
            size_t size = 0, model_size = 0;
            const char *bytes = read_file(entry->d_name, &size);
            const char *model_bytes = file_exists(model) ? read_file(model, &model_size) : NULL;
            whole = model_bytes && size == model_size && memcmp(bytes, model_bytes, size) == 0;
        }
    }
    closedir(listing);
    return whole;
}

static void judge_files(const trial *attempt)
{
    if (!attempt->clean) {
        assert_trial(attempt, count_files(".") > 0);
        return;
    }
    assert_trial(attempt, files_are_whole(attempt));
    if (attempt->result.status == 0) {
        assert_trial(attempt, count_files(".") == count_files(attempt->clean->folder));
    } else {
        assert_trial(attempt, attempt->result.status == 1 && names_the_cause(attempt));
    }
}

static void judge_compilation(const trial *attempt)
{
    judge_files(attempt);
    assert_trial(attempt, attempt->result.status == 0 || count_files(".") == 0);
    assert_trial(attempt, count_files(temporary_folder) == 0);
}

static const char *kernel_file(void)
{
    const char *path = text("%s/k.rq.c", scratch_folder());
    write_file(path, "#include <runq/kernel.h>\n"
                     "RQ_KERNEL void clear(rq_index i, RQ_SPECIALIZE(2) int count, rq_loc_f64 *x)\n"
                     "{ for (int k = 0; k < count; k++) { x[i] = (rq_loc_f64){.index = k}; } }\n");
    return path;
}

static const char *plugin_path(void)
{
    return text("RUNQ_PLUGIN_PATH=%s", build_path("tests/cc/plugins"));
}

static void runq_cc_writes_all_of_its_outputs_or_none(void **unused)
{
    (void)unused;
    temporary_folder = scratch_folder();
    const char *const words[] = {plugin_path(),
                                 text("TMPDIR=%s", temporary_folder),
                                 program_path("runq-cc"),
                                 "--target=mock:good1",
                                 "-O0",
                                 "-c",
                                 kernel_file(),
                                 "-o",
                                 "k.o",
                                 NULL};
    /* Its thousands of allocations nearly all go through one function. */
    run_campaign(&(campaign){"runq-cc", words, judge_compilation, 50});
}

static void extraction_leaves_only_whole_images(void **unused)
{
    (void)unused;
    const char *object = text("%s/k.o", scratch_folder());
    assert_succeeds(run(plugin_path(), program_path("runq-cc"), "--target=mock:good1,mock:good2", "-c", kernel_file(),
                        "-o", object));
    const char *const words[] = {program_path("runq"), "inspect", object, "--extract", ".", NULL};
    run_campaign(&(campaign){"runq inspect", words, judge_files, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extraction_leaves_only_whole_images),
        cmocka_unit_test(runq_cc_writes_all_of_its_outputs_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
