#include "advise/project.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/recipes.h"

#include <string.h>

static void add(Arena *arena, Strings *names, bool applies, const char *name)
{
    if (applies && name)
        PUSH(arena, *names, name);
}

/* A recipe that starts afresh would lose the switches that the folder holds. */
static bool reuses_build_folder(const char *project)
{
    Recipe recipe;
    return project && catalog_next_recipe(project, (Version){0}, &(size_t){0}, &recipe) &&
           template_uses(recipe.command, "build");
}

Strings project_names(Arena *arena, const Package *package, const Culprit *culprit)
{
    static const char *const forms[] = {
        [FORM_PTX] = "(ptx)", [FORM_CUBIN] = "(cubin)", [FORM_LTO] = "(lto)"};
    const Origin *origin = &culprit->origin;
    Strings names = {0};
    add(arena, &names, package, package ? package->name : NULL);
    add(arena, &names, true, origin->cmake_project);
    add(arena, &names, true, catalog_project_of_file(culprit->location));
    add(arena, &names, origin->is_torch_jit, "(torch-jit)");
    add(arena, &names, !origin->build || reuses_build_folder(origin->project), origin->project);
    add(arena, &names, !package || package->manager == MANAGER_CONDA, culprit->file_name);
    add(arena, &names, true, forms[culprit->form]);
    if (culprit->form != FORM_FAT_BINARY)
        return names;
    add(arena, &names, origin->build, "(cmake)");
    add(arena, &names, culprit->links_to_torch, "(torch-extension)");
    add(arena, &names, package && package->manager != MANAGER_CONDA && culprit->location,
        "(python)");
    add(arena, &names, true, "(nvcc)");
    return names;
}

/* What tells pip where to take the package's source from. */
static FixStep source_of(Arena *arena, const Package *package, const char *version)
{
    if (package->project)
        return (FixStep){.words = STRINGS(arena, "-e", package->project)};
    if (package->url)
        return (FixStep){.requirements = STRINGS(arena, package->url)};
    const char *pin =
        version ? arena_printf(arena, "%s==%s", package->name, version) : package->name;
    return (FixStep){.words = is_alnum(*package->name)
                                  ? STRINGS(arena, "--no-binary", package->name)
                                  : (Strings){0},
                     .requirements = STRINGS(arena, pin)};
}

void blanks_for_project(Blanks *blanks, const Package *package, const Culprit *culprit)
{
    Arena *arena = blanks->arena;
    const Origin *origin = &culprit->origin;
    blank_text(blanks, "source", package && package->project ? package->project : origin->source);
    blank_text(blanks, "file", origin->is_torch_jit ? culprit->location : NULL);
    FixStep clean = {.action = DO_REMOVE_FOLDERS, .words = origin->stale};
    blank_steps(blanks, "clean", origin->stale.count ? steps_of(arena, clean) : (Steps){0});
    if (!package)
        return;
    /* What follows "+" names one prebuilt variant, not a release of the source. */
    const char *version =
        !package->version ? NULL
                          : arena_copy_n(arena, package->version, strcspn(package->version, "+"));
    blank_text(blanks, "name", package->name);
    blank_text(blanks, "version", version);
    FixStep source = source_of(arena, package, version);
    blank_part(blanks, "origin", source);
    if (package->project || package->url)
        blank_part(blanks, "recorded", source);
    if (origin->source)
        blank_part(blanks, "local", source);
}
