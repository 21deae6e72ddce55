/* libFuzzer's entry for the core's parsers: runq.conf with every kind of value, and cache entries. */
#include "../../core/cache_entry.h"
#include "../../core/settings_file.h"
#include "../../core/settings_value.h"

#include <string.h>

/* The real one keeps each string for good, which a fuzzer would report as growth. */
const char *__wrap_text_intern(const char *text)
{
    (void)text;
    return "";
}

static rq_status read_as_each_kind(void *context, size_t line, char *key, char *value, rq_error *error)
{
    (void)context, (void)line, (void)key;
    static const value_reader readers[] = {value_read_jit,  value_read_log,       value_read_isa,    value_read_threads,
                                           value_read_size, value_read_path_list, value_read_profile};
    for (size_t k = 0; *value && k < sizeof readers / sizeof *readers; k++) {
        struct typed_value typed = {.text = strdup(value), .folder = "/etc"};
        char *copy = typed.text;
        readers[k](&typed, error);
        free(copy);
    }
    return RQ_OK;
}

/* As a file the bytes are refused or give all that follows the header. Behind their own header they come back whole. */
static void decode_as_entry(const uint8_t *bytes, size_t size)
{
    static const uint8_t key[SHA256_SIZE];
    char *file = malloc(sizeof(struct cache_header) + size);
    struct code code = {memcpy(file + sizeof(struct cache_header), bytes, size), size, 1}, decoded;
    if (cache_entry_decode(code.data, size, key, &decoded) && decoded.size != size - sizeof(struct cache_header)) {
        abort();
    }
    memcpy(code.data, bytes, size);
    const struct cache_header header = cache_entry_header(key, &code);
    memcpy(file, &header, sizeof header);
    if (!cache_entry_decode(file, sizeof header + size, key, &decoded) || memcmp(decoded.data, bytes, size) != 0) {
        abort();
    }
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    rq_error error = {""};
    settings_file_parse("runq.conf", (const char *)bytes, size, read_as_each_kind, NULL, &error);
    decode_as_entry(bytes, size);
    return 0;
}
