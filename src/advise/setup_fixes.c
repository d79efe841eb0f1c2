#include "advise/setup_fixes.h"

#include "advise/toolkit_range.h"
#include "base/path.h"
#include "base/text.h"

static void advise_shadowed(Arena *arena, Finding *finding)
{
    Fix fix = {.summary =
                   "update nvJitLink (pip: nvidia-nvjitlink-cu12) to at least the CUDA version "
                   "in that symbol's name."};
    if (finding->remedy)
        fix = (Fix){.summary = "put the environment's own copy first:",
                    .command = arena_printf(
                        arena, "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
                        str_shell_word(arena, path_parent(arena, finding->remedy)))};
    PUSH(arena, finding->fixes, fix);
}

static void advise_missing(Arena *arena, Finding *finding)
{
    PUSH(arena, finding->fixes,
         (Fix){.summary = arena_printf(
                   arena,
                   "install the build of it for the CUDA major that you have, or install %s and "
                   "put its folder in LD_LIBRARY_PATH.",
                   finding->remedy)});
    PUSH(arena, finding->will_not_help,
         "A link from another version of the library will not help.");
}

static void advise_compiler(Arena *arena, Finding *finding)
{
    ToolkitRange range = {0};
    range_add_gpu(&range, finding->gpu.cc);
    range_add_driver(&range, finding->driver);
    if (finding->error == ERROR_UNSUPPORTED_PTX)
        range.highest = finding->driver.cuda;
    if (range_is_empty(range))
        return;
    const char *toolkits = range_text(arena, range);
    PUSH(arena, finding->fixes,
         (Fix){.summary =
                   finding->remedy
                       ? arena_printf(arena, "set %s to a ptxas of %s.", finding->remedy, toolkits)
                       : arena_printf(arena, "give it a compiler of %s.", toolkits)});
}

void advise_setup(Arena *arena, const Report *report, Finding *finding)
{
    (void)report;
    if (finding->topic == ABOUT_SHADOWED_LIBRARY)
        advise_shadowed(arena, finding);
    else if (finding->topic == ABOUT_MISSING_LIBRARY)
        advise_missing(arena, finding);
    else if (finding->topic == ABOUT_COMPILER)
        advise_compiler(arena, finding);
    else
        PUSH(arena, finding->fixes,
             (Fix){.summary = "install a build of it for your CUDA version."});
}
