#include "jobs/matrix.h"

#include "catalog/catalog.h"
#include "weigh/diff.h"
#include "weigh/matrix.h"

static MachineRequest every_generation(Arena *arena, MachineRequest request)
{
    for (int arch = 0; arch <= catalog_newest_architecture(); arch++)
        if (catalog_architecture(arch).cards)
            PUSH(arena, request.gpus, cc_text(arena, arch));
    return request;
}

bool job_matrix(Arena *arena, const FileRequest *files, const MachineRequest *machine,
                Matrix *matrix, Error *error)
{
    *matrix = (Matrix){0};
    bool is_described = request_is_described(machine);
    MachineRequest request = is_described ? *machine : every_generation(arena, *machine);
    request.never_probes = true;
    FileRequest grid = *files;
    grid.only_verdicts = true;
    if (!job_check(arena, &grid, &request, &matrix->report, error))
        return false;
    if (matrix->report.input_errors.count > 0)
        return FAIL(error, "%s", matrix->report.input_errors.items[0]);
    if (matrix->report.platforms.count == 0)
        return FAIL(error, "the machines that were described have no GPU of a known kind");
    fill_matrix(arena, is_described, matrix);
    return !arena->exhausted || FAIL_NO_MEMORY(error);
}

bool job_diff(Arena *arena, const FileRequest *files, const MachineRequest *machine, Diff *diff,
              Error *error)
{
    *diff = (Diff){0};
    FileRequest old = *files;
    FileRequest new = *files;
    old.paths = (Strings){files->paths.items, 1, 1};
    new.paths = (Strings){files->paths.items + 1, 1, 1};
    if (!job_matrix(arena, &old, machine, &diff->old, error) ||
        !job_matrix(arena, &new, machine, &diff->new, error))
        return false;
    compare_matrices(arena, diff);
    return !arena->exhausted || FAIL_NO_MEMORY(error);
}
