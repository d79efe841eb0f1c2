#include "model/package.h"

#include "base/path.h"
#include "base/text.h"

const char *package_text(Arena *arena, const Package *package)
{
    return package->version ? arena_printf(arena, "%s %s", package->name, package->version)
                            : package->name;
}

Map package_brings(Arena *arena, Packages installed, const Package *user, Abi abi)
{
    Map by_name = {0};
    for (size_t i = 0; i < installed.count; i++)
        if (!installed.items[i]->is_shadowed)
            map_put(arena, &by_name, installed.items[i]->name, i);
    Map brought = {0};
    Packages queue = {0};
    PUSH(arena, queue, (PackageRef)user);
    for (size_t i = 0, index; i < queue.count; i++)
        EACH (const Requirement, requirement, queue.items[i]->requirements)
            if (map_get(&by_name, requirement->name, &index) &&
                requirement_applies(requirement, abi, (Version){0}) &&
                map_put(arena, &brought, requirement->name, 0))
                PUSH(arena, queue, installed.items[index]);
    return brought;
}

bool is_extension_module(const char *path)
{
    return str_glob_any("*.cpython-*.so *.abi3.so *.pyd", path_name(path));
}

const char *conda_name(const char *name)
{
    return str_equal(name, "torch") ? "pytorch" : name;
}

bool package_is_torch(const Package *package)
{
    return str_equal(package->name, "torch") || str_equal(package->name, "pytorch");
}

bool package_is_nvidias(const Package *package)
{
    return str_starts(package->name, "nvidia-");
}

const Package *find_torch(Packages packages, const Package *package)
{
    const Package *found = NULL;
    EACH (const PackageRef, each, packages) {
        const Package *torch = *each;
        if (!package_is_torch(torch) || torch->is_shadowed)
            continue;
        if (package && str_equal(torch->root, package->root))
            return torch;
        bool shares_conda_prefix = package && path_within(package->root, torch->root);
        if (!found && (torch->is_in_environment || shares_conda_prefix))
            found = torch;
    }
    return found;
}

PackageKey package_key_of(const Package *package)
{
    /* Its address, as letters: printf would take a tenth of the time of weighing. */
    PackageKey key = {0};
    for (size_t i = 0; i + 1 < sizeof key.text; i++)
        key.text[i] = (char)('a' + ((uintptr_t)package >> (4 * i) & 15));
    return key;
}

const char *package_key(Arena *arena, const Package *package)
{
    PackageKey key = package_key_of(package);
    return arena_copy(arena, key.text);
}

const Requirement *package_requires(const Package *package, const char *name, Abi abi,
                                    Version python)
{
    EACH (const Requirement, requirement, package->requirements)
        if (str_equal(requirement->name, name) && requirement_applies(requirement, abi, python))
            return requirement;
    return NULL;
}
