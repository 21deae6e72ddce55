#include "fixture.h"

int main(int count, char **words)
{
    if (count > 1) {
        return play_role(words + 1);
    }
    reset_environment(NULL);
    return test_format() + test_sections() + test_features() + test_settings() + test_launches() + test_memory() +
               test_graphs() + test_cache() + test_profile() + test_failures() + test_process() + test_variants() !=
           0;
}
