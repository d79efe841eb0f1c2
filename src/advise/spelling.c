#include "advise/spelling.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "model/target.h"

/* Each target in a pattern, where # stands for its number. */
static const char *spell(Arena *arena, Archs targets, const char *pattern, const char *separator)
{
    Text text = {.arena = arena};
    EACH (const int, arch, targets)
        text_add_item(&text, separator,
                      str_replace(arena, pattern, "#", arena_printf(arena, "%d", *arch)));
    return text_string(&text);
}

const char *spell_targets(Arena *arena, Archs targets, BuildSystem system, bool with_ptx)
{
    int highest = targets.count ? targets.items[targets.count - 1] : 0;
    if (system == SYSTEM_NVCC) {
        const char *ptx =
            arena_printf(arena, " -gencode arch=compute_%d,code=compute_%d", highest, highest);
        return arena_printf(arena, "%s%s",
                            spell(arena, targets, "-gencode arch=compute_#,code=sm_#", " "),
                            with_ptx ? ptx : "");
    }
    Text text = {.arena = arena};
    EACH (const int, arch, targets) {
        bool has_ptx = with_ptx && *arch == highest;
        text_add_item(
            &text, ";",
            system == SYSTEM_CMAKE
                ? arena_printf(arena, "%d%s", *arch, has_ptx ? "" : "-real")
                : arena_printf(arena, "%s%s", cc_text(arena, *arch), has_ptx ? "+PTX" : ""));
    }
    return text_string(&text);
}

const char *name_targets(Arena *arena, Archs targets)
{
    return strings_list(arena, str_split(arena, spell(arena, targets, "sm_#", " "), ' '),
                        targets.count);
}

/* Only the first of each major, which serves the rest; or NULL, since it serves no Jetson. */
static const char *spell_majors(Arena *arena, Archs targets)
{
    Archs majors = {0};
    EACH (const int, arch, targets) {
        Architecture architecture = catalog_architecture(*arch);
        if (architecture.is_tegra || architecture.may_be_tegra)
            return NULL;
        archs_add(arena, &majors, arch_major(*arch) * 10);
    }
    return spell(arena, majors, "#", ";");
}

void blanks_for_targets(Blanks *blanks, Archs targets)
{
    Arena *arena = blanks->arena;
    int lowest = targets.items[0];
    blank_text(blanks, "cmake", spell_targets(arena, targets, SYSTEM_CMAKE, false));
    blank_text(blanks, "torch", spell_targets(arena, targets, SYSTEM_TORCH, false));
    blank_text(blanks, "plain", spell(arena, targets, "#", ";"));
    blank_text(blanks, "bazel", spell(arena, targets, "sm_#", ","));
    blank_text(blanks, "cupy", spell(arena, targets, "arch=compute_#,code=sm_#", ";"));
    blank_text(blanks, "majors", spell_majors(arena, targets));
    blank_text(blanks, "lowest", arena_printf(arena, "%d", lowest));
    if (targets.count == 1) {
        blank_text(blanks, "one", arena_printf(arena, "%d", lowest));
        blank_text(blanks, "kokkos", catalog_architecture(lowest).kokkos);
    }
}
