/* runq-cg: the solver on one device. */
#include "program.h"

int main(int argc, char **argv)
{
    cg_options options;
    int status = cg_read_options(argc, argv, true, &options);
    if (status == CG_PROCEED) {
        rq_runner *runner;
        RQ_CHECK(rq_runner_create(NULL, &runner));
        status = cg_run(runner, options, NULL);
        rq_runner_destroy(runner);
    }
    return status;
}
