#include "advise/advise.h"

#include "advise/driver_fixes.h"
#include "advise/setup_fixes.h"
#include "advise/toolkit_range.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/libraries.h"

/* A build that would serve the finding's GPU and, where one can, all others asked about. */
typedef struct {
    VEC(int) targets; /* to add */
    ToolkitRange toolkits;
    bool leaves_others_out;
} Rebuild;

static int compare_targets(const void *a, const void *b)
{
    return ORDER(*(const int *)a, *(const int *)b);
}

static void add_target(Arena *arena, Rebuild *rebuild, int cc)
{
    EACH (const int, target, rebuild->targets)
        if (*target == cc)
            return;
    PUSH(arena, rebuild->targets, cc);
    SORT(rebuild->targets, compare_targets);
}

static Rebuild plan_rebuild(Arena *arena, const Report *report, const FileReport *file,
                            const Finding *finding)
{
    Rebuild all = {0};
    add_target(arena, &all, finding->gpu.cc);
    EACH (const FileResult, result, file->results) {
        const Platform *platform = &report->platforms.items[result->platform];
        range_add_gpu(&all.toolkits, platform->gpu.cc);
        range_add_driver(&all.toolkits, platform->driver);
        if (result->verdict > VERDICT_JIT)
            add_target(arena, &all, platform->gpu.cc);
    }
    if (!range_is_empty(all.toolkits))
        return all;
    Rebuild one = {.leaves_others_out = true};
    add_target(arena, &one, finding->gpu.cc);
    range_add_gpu(&one.toolkits, finding->gpu.cc);
    range_add_driver(&one.toolkits, finding->driver);
    return one;
}

static Fix rebuild_fix(Arena *arena, const Rebuild *rebuild, const Finding *finding)
{
    Strings names = {0};
    Text flags = {.arena = arena};
    EACH (const int, cc, rebuild->targets) {
        PUSH(arena, names, arena_printf(arena, "sm_%d", *cc));
        text_add_item(&flags, " ",
                      arena_printf(arena, "-gencode arch=compute_%d,code=sm_%d", *cc, *cc));
    }
    bool needs_older_toolkit = finding->error == ERROR_INSUFFICIENT_DRIVER ||
                               !range_contains(rebuild->toolkits, finding->toolkit);
    const char *targets = strings_list(arena, names, names.count);
    const char *toolkits = range_text(arena, rebuild->toolkits);
    Fix fix = {.command = arena_printf(arena, "export NVCC_APPEND_FLAGS=%s",
                                       str_shell_word(arena, text_string(&flags)))};
    if (needs_older_toolkit && version_known(finding->toolkit))
        fix.summary = arena_printf(arena, "rebuild it for %s with %s, not %s:", targets, toolkits,
                                   version_text(arena, finding->toolkit));
    else
        fix.summary = arena_printf(arena, "rebuild it with %s added (%s can):", targets, toolkits);
    PUSH(arena, fix.details,
         "Then build it from source, in a clean folder and with no cached or prebuilt wheel. nvcc "
         "reads this itself, so it also works where a project ignores TORCH_CUDA_ARCH_LIST.");
    if (finding->error == ERROR_INVALID_IMAGE)
        PUSH(arena, fix.details, "Leave out nvcc's --compress-mode, or set it to speed.");
    return fix;
}

static void advise_rebuild(Arena *arena, const Report *report, const FileReport *file,
                           Finding *finding)
{
    Rebuild rebuild = plan_rebuild(arena, report, file, finding);
    if (range_is_empty(rebuild.toolkits))
        return;
    Fix fix = rebuild_fix(arena, &rebuild, finding);
    if (catalog_library(file->name).is_nvidias)
        fix = (Fix){.summary = arena_printf(
                        arena,
                        "use a release of this NVIDIA library for %s that supports this GPU%s.",
                        range_text(arena, rebuild.toolkits),
                        catalog_architecture(finding->gpu.cc).is_tegra ? ", from JetPack" : "")};
    if (rebuild.leaves_others_out)
        PUSH(arena, fix.details, "No one toolkit serves all these GPUs and drivers: build twice.");
    PUSH(arena, finding->fixes, fix);
}

static void advise_file(Arena *arena, const Report *report, const FileReport *file,
                        Finding *finding)
{
    switch (finding->cause) {
    case CAUSE_JIT_DISABLED:
        PUSH(arena, finding->fixes,
             (Fix){.summary = "let the driver choose for itself:",
                   .command = "unset CUDA_FORCE_PTX_JIT CUDA_FORCE_JIT CUDA_DISABLE_PTX_JIT "
                              "CUDA_DISABLE_JIT"});
        break;
    case CAUSE_DRIVER_LACKS_GPU:
        advise_driver_for_gpu(arena, finding);
        break;
    case CAUSE_DRIVER_TOO_OLD:
        advise_newer_driver(arena, finding);
        advise_rebuild(arena, report, file, finding);
        break;
    case CAUSE_KERNEL_COMPILED_OUT:
        advise_rebuild(arena, report, file, finding);
        return;
    default:
        advise_rebuild(arena, report, file, finding);
        if (finding->verdict != VERDICT_PARTIAL)
            advise_newer_driver(arena, finding);
    }
    if (finding->verdict == VERDICT_FAILS && !finding->lowest_driver &&
        finding->cause != CAUSE_JIT_DISABLED && finding->cause != CAUSE_DRIVER_LACKS_GPU)
        PUSH(arena, finding->will_not_help,
             finding->cause == CAUSE_DRIVER_TOO_OLD
                 ? "A newer driver alone will not help: the file does not suit this GPU either."
                 : "A newer driver will not help.");
}

void advise(Arena *arena, Report *report)
{
    EACH (Finding, finding, report->findings) {
        if (finding->cause == CAUSE_DRIVER_LIBRARY)
            advise_driver_library(arena, &report->machines.items[finding->machines.items[0]],
                                  finding);
        else if (finding->topic >= ABOUT_MISSING_LIBRARY)
            advise_setup(arena, report, finding);
        else if (finding->topic == ABOUT_CODE && !finding->is_note)
            advise_file(arena, report, &report->files.items[finding->file], finding);
    }
}
