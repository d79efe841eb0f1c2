#include "weigh/siblings.h"

#include "base/path.h"
#include "model/variant.h"

typedef struct {
    size_t file;
    NamedVariant variant;
} SiblingFile;

typedef VEC(SiblingFile) Siblings;
typedef VEC(Siblings) Families;

/* The folders above a package, or above the one that was given, say nothing of what is in it. */
static const char *own_part(const FileReport *file)
{
    const char *inner = file->package ? path_within(file->location, file->package->root) : NULL;
    return inner ? inner : file->location + file->above;
}

/* Packages whose names differ only in the CUDA major hold siblings too. */
static const char *kin_of(Arena *arena, const Package *package)
{
    const char *pattern = package ? variant_in_path(arena, package->name).pattern : NULL;
    return pattern ? pattern : package_key(arena, package);
}

static Families find_families(Arena *arena, const Cast *cast)
{
    Map by_pattern = {0};
    Families families = {0};
    for (size_t i = 0; i < cast->report->files.count; i++) {
        const FileReport *file = &cast->report->files.items[i];
        if (!cast_result(cast, i).verdict || file->is_named || cast->roles[i].use == USE_NEVER)
            continue;
        const char *own = own_part(file);
        NamedVariant variant = variant_in_path(arena, own);
        const char *key =
            variant.pattern
                ? arena_printf(arena, "%s %.*s%s", kin_of(arena, file->package),
                               (int)(own - file->location), file->location, variant.pattern)
                : NULL;
        size_t index = families.count;
        if (key && !map_get(&by_pattern, key, &index)) {
            map_put(arena, &by_pattern, key, index);
            PUSH(arena, families, (Siblings){0});
        }
        if (index < families.count)
            PUSH(arena, families.items[index], (SiblingFile){i, variant});
    }
    return families;
}

/* Beside torch, a Python package takes the library of torch's own CUDA major. */
static bool is_meant(const Cast *cast, const SiblingFile *sibling)
{
    const Package *package = cast->report->files.items[sibling->file].package;
    if (sibling->variant.gpu)
        return sibling->variant.gpu == cast->report->platforms.items[cast->platform].gpu.cc;
    const Package *torch = package ? find_torch(cast->report->installed, package) : NULL;
    return torch && torch->cuda.major == sibling->variant.cuda_major;
}

static void choose_among(const Cast *cast, Siblings siblings)
{
    bool one_is_meant = false;
    bool one_serves = false;
    bool meant_one_serves = false;
    bool one_is_in_use = false;
    EACH (const SiblingFile, sibling, siblings) {
        bool serves = verdict_passes(cast_result(cast, sibling->file).verdict);
        bool meant = is_meant(cast, sibling);
        one_is_meant |= meant;
        one_serves |= serves;
        one_is_in_use |= !cast->report->files.items[sibling->file].is_leftover;
        meant_one_serves |= meant && serves;
    }
    EACH (const SiblingFile, sibling, siblings) {
        Role *role = &cast->roles[sibling->file];
        bool is_passed_over = one_is_meant && !is_meant(cast, sibling);
        bool misfits = !verdict_passes(cast_result(cast, sibling->file).verdict);
        /* The name of the one that is meant is put together at run time, so no file shows it. */
        if (!role->is_by_table && one_is_in_use && is_meant(cast, sibling) &&
            cast->report->files.items[sibling->file].is_leftover)
            role->rule = (ModuleRule){0};
        if (role->is_by_table ||
            !(is_passed_over || (misfits && (one_is_meant ? meant_one_serves : one_serves))))
            continue;
        role->use = USE_NEVER;
        role->rule.why = sibling->variant.gpu ? "a sibling of it is for this GPU"
                                              : "a sibling of it is for another CUDA version";
    }
}

void choose_siblings(Arena *scratch, const Cast *cast)
{
    Families families = find_families(scratch, cast);
    EACH (const Siblings, siblings, families)
        choose_among(cast, *siblings);
}
