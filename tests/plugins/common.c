#include "common.h"

const char *plugin_folder(const char *name)
{
    return build_path(text("tests/plugins/%s", name));
}

const char *plugin_file(const char *folder, const char *name)
{
    return text("%s/librunq_%s.so", folder, name);
}

void copy_file(const char *from, const char *to)
{
    assert_succeeds(run("cp", from, to));
}

const char *plant(const char *folder, const char *name)
{
    copy_file(plugin_file(plugin_folder("planted"), "planted"), plugin_file(folder, name));
    return folder;
}

const char *probe_path(void)
{
    return build_path("tests/bin/plugins_probe");
}
