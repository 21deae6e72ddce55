#include "ranks.h"

#include "support/errors.h"
#include "support/text.h"

#include <string.h>

struct job_starter {
    const char *local_rank, *rank;
    const char *size;                         /* The variable from which ... */
    int32_t (*count_ranks)(const char *size); /* ... this works out the ranks on the node, or 0. */
};

static const char *variable_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int32_t number_or(const char *text, int32_t otherwise)
{
    uint64_t number = 0;
    return text && text_to_number(text, INT32_MAX, &number) ? (int32_t)number : otherwise;
}

static int32_t count_as_given(const char *size)
{
    return number_or(size, 0);
}

/* Flux gives only the job's totals. */
static int32_t count_flux_ranks(const char *size)
{
    const int64_t nodes = number_or(getenv("FLUX_JOB_NNODES"), 0);
    return nodes > 0 ? (int32_t)((number_or(size, 0) + nodes - 1) / nodes) : 0;
}

/* Slurm lists every node's count, with repeats folded: "4(x2),3". */
static int32_t count_slurm_ranks(const char *size)
{
    uint64_t node = (uint64_t)number_or(getenv("SLURM_NODEID"), 0);
    for (uint64_t ranks = 0; text_take_number(&size, INT32_MAX, &ranks); size += strspn(size, "),")) {
        uint64_t repeats = 1;
        size += strspn(size, "(x");
        text_take_number(&size, INT32_MAX, &repeats);
        if (node < repeats) {
            return (int32_t)ranks;
        }
        node -= repeats;
    }
    return 0;
}

/* mpirun inside a Slurm job inherits Slurm's variables, which are then wrong for its ranks. */
static const struct job_starter starters[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE", count_as_given},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_SIZE", count_as_given},
    {"MPI_LOCALRANKID", "PMI_RANK", "MPI_LOCALNRANKS", count_as_given},
    {"PALS_LOCAL_RANKID", "PALS_RANKID", "PALS_LOCAL_SIZE", count_as_given},
    {"PMI_LOCAL_RANK", "PMI_RANK", "PMI_LOCAL_SIZE", count_as_given},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", count_flux_ranks},
    {"SLURM_LOCALID", "SLURM_PROCID", "SLURM_STEP_TASKS_PER_NODE", count_slurm_ranks},
};

#define STARTER_COUNT (sizeof starters / sizeof *starters)

rq_status ranks_place_on_node(int32_t *rank, const char **variable, rq_error *error)
{
    *rank = 0;
    *variable = NULL;
    for (size_t k = 0; k < STARTER_COUNT; k++) {
        const char *value = variable_value(starters[k].local_rank);
        if (!value) {
            continue;
        }
        *variable = starters[k].local_rank;
        *rank = number_or(value, -1);
        if (*rank < 0) {
            return invalid_argument(error, "%s: \"%s\" is not a rank: use a whole number from 0", *variable, value);
        }
        break;
    }
    return RQ_OK;
}

int32_t ranks_on_node(void)
{
    for (size_t k = 0; k < STARTER_COUNT; k++) {
        const char *size = variable_value(starters[k].size);
        const int32_t count = size ? starters[k].count_ranks(size) : 0;
        if (count > 0) {
            return count;
        }
    }
    return 1;
}

int32_t ranks_place_in_job(void)
{
    int32_t rank = -1;
    for (size_t k = 0; k < STARTER_COUNT && rank < 0; k++) {
        rank = number_or(getenv(starters[k].rank), -1);
    }
    return rank;
}
