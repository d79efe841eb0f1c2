#include "weigh/diff.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

/* How much of the code serves the GPU. */
static int reach_of(Cell cell)
{
    return cell.verdict == VERDICT_PARTIAL                               ? 1
           : cell.verdict == VERDICT_RUNS || cell.verdict == VERDICT_JIT ? 2
                                                                         : 0;
}

/* For one given driver, it does not matter which older ones would have done. */
static ChangeKind change_between(Cell old, Cell new, bool has_driver)
{
    if (old.verdict == VERDICT_UNKNOWN || new.verdict == VERDICT_UNKNOWN)
        return CHANGE_UNKNOWN;
    int reach = ORDER(reach_of(new), reach_of(old));
    int drivers =
        !has_driver && reach_of(old) && reach_of(new)
            ? version_compare(version_parse(old.lowest_driver), version_parse(new.lowest_driver))
            : 0;
    if (reach < 0 || drivers < 0)
        return CHANGE_LOST;
    if (reach > 0 || drivers > 0)
        return CHANGE_GAINED;
    return reach_of(old) && old.verdict != new.verdict ? CHANGE_OTHER : CHANGE_NONE;
}

/* Without the versions, hashes and Python tags that change from release to release. */
static const char *stem_of(Arena *arena, const FileReport *file)
{
    const char *name = path_name(file->path);
    return arena_copy_n(arena, name, strcspn(name, ".-"));
}

/* A library that was built without CUDA by mistake constrains nothing, and would pass for a gain.
 * With as many files as before, it was more likely renamed. */
static void find_vanished_code(Arena *arena, Diff *diff)
{
    Map kept = {0};
    size_t count = 0;
    EACH (const FileReport, file, diff->new.report.files) {
        count += file->has_kernels;
        if (file->has_kernels || file->problem)
            map_put(arena, &kept, stem_of(arena, file), 0);
    }
    size_t before = 0;
    Strings gone = {0};
    EACH (const FileReport, file, diff->old.report.files) {
        before += file->has_kernels;
        if (file->has_kernels && map_put(arena, &kept, stem_of(arena, file), 0))
            PUSH(arena, gone, path_name(file->path));
    }
    if (count > 0 && count < before && gone.count > 0)
        PUSH(arena, diff->new.problems,
             arena_printf(arena,
                          "the GPU code of %s is gone; if that is meant, name it with --ignore",
                          strings_list(arena, gone, 4)));
}

void compare_matrices(Arena *arena, Diff *diff)
{
    find_vanished_code(arena, diff);
    if (diff->old.problems.count > 0 || diff->new.problems.count > 0)
        diff->worst = CHANGE_UNKNOWN;
    for (size_t i = 0; i < diff->old.gpus.count; i++) {
        for (size_t j = 0; j < diff->new.gpus.count; j++) {
            Change change = {diff->old.gpus.items[i], diff->old.whole.cells[i],
                             diff->new.whole.cells[j], CHANGE_NONE};
            if (change.gpu.platform != diff->new.gpus.items[j].platform)
                continue;
            Driver driver = diff->old.report.platforms.items[change.gpu.platform].driver;
            change.kind = change_between(change.old, change.new, version_known(driver.cuda));
            diff->worst = change.kind > diff->worst ? change.kind : diff->worst;
            PUSH(arena, diff->changes, change);
        }
    }
}
