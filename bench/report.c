/* Prints the table or the JSON, a row at a time, and the progress. */
#include "harness.h"
#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* What has been printed so far. */
static struct {
    int rows;
    char heading[BENCH_TEXT_SIZE];
} report;

/* The row's name in the table: a title gives the usual size, which --sweep and --quick change. */
typedef struct label {
    char text[BENCH_NAME_SIZE];
} label;

static label label_of(const bench_options *options, const bench_row *row)
{
    label name;
    if (options->sweep || options->quick) {
        snprintf(name.text, sizeof name.text, "%s, size %" PRId64, row->name, row->size);
    } else {
        snprintf(name.text, sizeof name.text, "%s", row->title);
    }
    return name;
}

static double ratio_of(const bench_result *result)
{
    return result->baseline.seconds > 0 ? result->runq.seconds / result->baseline.seconds : 0;
}

/* JSON's lines are left open for their commas, so progress cannot share a terminal with them. */
static bool shows_progress(const bench_options *options)
{
    return isatty(STDERR_FILENO) && !(options->json && isatty(STDOUT_FILENO));
}

static void clear_progress(const bench_options *options)
{
    if (shows_progress(options)) {
        fputs("\r\033[K", stderr);
    }
}

void bench_report_progress(const bench_options *options, const bench_entry *entry, size_t index, size_t count)
{
    if (shows_progress(options)) {
        clear_progress(options);
        fprintf(stderr, "[%zu/%zu] %s/%s ", index + 1, count, bench_place_name(entry->row.place), entry->row.name);
    }
}

/* ---- JSON ---- */

static void print_text(const char *key, const char *value)
{
    printf(", \"%s\": ", key);
    json_print_string(value);
}

/* Zero stands for a figure that does not exist. */
static void print_figure(const char *key, double value)
{
    if (value > 0) {
        printf(", \"%s\": %.6g", key, value);
    } else {
        printf(", \"%s\": null", key);
    }
}

static void print_json_entry(const bench_options *options, const bench_row *row)
{
    if (report.rows++ == 0) {
        printf("{\"version\": \"%s\", \"quick\": %s, \"sweep\": %s, \"rows\": [\n", rq_version(),
               options->quick ? "true" : "false", options->sweep ? "true" : "false");
    } else {
        fputs(",\n", stdout);
    }
    printf("  {\"place\": \"%s\"", bench_place_name(row->place));
    print_text("name", row->name);
    print_text("title", row->title);
    printf(", \"size\": %" PRId64, row->size);
    print_text("baseline", row->baseline);
}

static void print_json_result(const bench_row *row, const bench_result *result)
{
    static const char *const outcomes[] = {"measured", "skipped", "failed"};
    print_text("outcome", outcomes[result->outcome]);
    print_text("backend", result->backend);
    print_text("device", result->device.name);
    print_text("target", result->device.target);
    print_figure("threads", row->place == BENCH_HOST ? result->device.multiprocessors : 0);
    if (result->outcome != BENCH_MEASURED) {
        print_text("message", result->message);
        return;
    }
    print_text("variant", result->variant);
    print_figure("seconds", result->runq.seconds);
    print_figure("baseline_seconds", result->baseline.seconds);
    print_figure("ratio", ratio_of(result));
    print_figure("bytes", result->bytes_moved);
    printf(", \"spread\": %.4f, \"baseline_spread\": %.4f, \"samples\": %d", result->runq.spread,
           result->baseline.spread, (int)result->runq.samples);
}

/* ---- The table ---- */

static void print_heading(const bench_row *row, const bench_result *result)
{
    char heading[sizeof report.heading];
    const int threads = result->device.multiprocessors;
    if (row->place == BENCH_HOST) {
        snprintf(heading, sizeof heading, "%s: %s (%s), %d thread%s", result->backend, result->device.name,
                 result->device.target, threads, threads == 1 ? "" : "s");
    } else {
        snprintf(heading, sizeof heading, "%s:%d: %s (%s)", result->backend, (int)result->device.index,
                 result->device.name, result->device.target);
    }
    if (strcmp(heading, report.heading) != 0) {
        printf("%s%s\n%-38s %10s %10s %6s %6s %6s  %s\n", report.rows > 0 ? "\n" : "", heading, "row", "runq",
               "baseline", "ratio", "spread", "GB/s", "baseline");
        memcpy(report.heading, heading, sizeof heading);
    }
}

static void print_time(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s "};
    double value = seconds * 1e9;
    int unit = 0;
    for (; value >= 1000 && unit < 3; unit++) {
        value /= 1000;
    }
    if (seconds > 0) {
        printf(" %7.*f %s", value < 100 ? 2 : 1, value, units[unit]);
    } else {
        printf(" %10s", "-");
    }
}

static void print_cell(int width, int decimals, double value)
{
    if (value > 0) {
        printf(" %*.*f", width, decimals, value);
    } else {
        printf(" %*s", width, "-");
    }
}

static void print_table_result(const bench_options *options, const bench_row *row, const bench_result *result)
{
    if (result->backend[0]) {
        print_heading(row, result);
        printf("%-38s", label_of(options, row).text);
    } else {
        printf("%s%s rows, from %s,", report.rows > 0 ? "\n" : "", bench_place_name(row->place), row->name);
    }
    report.rows++;
    if (result->outcome != BENCH_MEASURED) {
        printf(" %s: %s\n", result->outcome == BENCH_SKIPPED ? "skipped" : "FAILED", result->message);
        return;
    }
    print_time(result->runq.seconds);
    print_time(result->baseline.seconds);
    print_cell(6, 3, ratio_of(result));
    printf(" %5.1f%%", 100 * fmax(result->runq.spread, result->baseline.spread));
    print_cell(6, 1, result->bytes_moved / result->runq.seconds * 1e-9);
    printf("  %s%s%s\n", result->baseline.seconds > 0 ? row->baseline : "none here", result->variant[0] ? "; " : "",
           result->variant);
}

/* ---- Either ---- */

void bench_report_row(const bench_options *options, const bench_entry *entry, const bench_result *result)
{
    const bench_row *row = &entry->row;
    clear_progress(options);
    if (options->json) {
        print_json_entry(options, row);
        print_json_result(row, result);
        putchar('}');
    } else {
        print_table_result(options, row, result);
    }
    fflush(stdout); /* Also, or the next worker would inherit the text and write it again. */
}

void bench_report_entry(const bench_options *options, const bench_entry *entry)
{
    if (options->json) {
        print_json_entry(options, &entry->row);
        putchar('}');
    } else {
        const int width = printf("%s/%s", bench_place_name(entry->row.place), entry->row.name);
        printf("%*s %s\n", 21 - width, "", label_of(options, &entry->row).text);
    }
}

void bench_report_end(const bench_options *options)
{
    clear_progress(options);
    if (options->json) {
        puts("\n]}");
    }
}
