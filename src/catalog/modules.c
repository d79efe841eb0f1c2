#include "catalog/modules.h"

#include "base/path.h"
#include "base/text.h"
#include "tables.h"

#include <string.h>

static const char *or_null(const char *cell)
{
    return str_equal(cell, "-") ? NULL : cell;
}

static size_t position(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (str_equal(names[i], name))
            return i;
    return 0;
}

/* The pattern of a set is "*TEXT*". Its members differ in the file or folder name that TEXT ends
 * in. */
static void find_variant(const char *pattern, const char *path, ModuleRule *rule)
{
    size_t length = strcspn(pattern + 1, "*?");
    for (const char *at = path; *at; at++)
        if (strncmp(at, pattern + 1, length) == 0)
            rule->set_length = (size_t)(at - path) + length - 1;
    while (rule->set_length > 0 && path[rule->set_length - 1] != '/')
        rule->set_length--;
    rule->variant_length = strcspn(path + rule->set_length, "/");
}

static bool applies(const ModulesRow *row, const char *path, bool is_specific)
{
    if (str_equal(row->path, "(specific)"))
        return is_specific;
    return str_glob(row->path, strchr(row->path, '/') ? path : path_name(path));
}

bool catalog_is_cached(const char *path)
{
    EACH (const ModulesRow, row, MODULES)
        if (str_equal(row->role, "cached") && applies(row, path, false))
            return true;
    return false;
}

ModuleRule catalog_module(const char *path, bool is_specific)
{
    static const char *const roles[] = {NULL,     "unused", "optional",    "only-on",
                                        "not-on", "jetson", "alternative", "by-torch"};
    static const char *const scopes[] = {"anywhere", "installed", "package"};
    EACH (const ModulesRow, row, MODULES) {
        if (str_equal(row->role, "cached") || !applies(row, path, is_specific))
            continue;
        ModuleRule rule = {.role = (ModuleRole)position(roles, COUNT_OF(roles), row->role),
                           .scope = (ModuleScope)position(scopes, COUNT_OF(scopes), row->scope),
                           .gpus = row->gpus,
                           .variable = or_null(row->variable),
                           .why = row->why};
        if (rule.role >= ROLE_JETSON)
            find_variant(row->path, path, &rule);
        return rule;
    }
    return (ModuleRule){0};
}

bool range_holds(const char *gpus, int cc)
{
    const char *dash = strchr(gpus, '-');
    return dash && cc >= str_number(gpus) && cc <= str_number(dash + 1);
}

bool catalog_next_compiler(const char *package, Version version, int cc, size_t *index,
                           CompilerRule *rule)
{
    while (*index < COMPILERS.count) {
        const CompilersRow *row = &COMPILERS.items[(*index)++];
        if (!str_glob(row->package, package) || !range_holds(row->gpus, cc) ||
            version_compare(version, version_parse(row->from_version)) < 0)
            continue;
        *rule = (CompilerRule){.tool = str_equal(row->tool, "ptxas") ? TOOL_PTXAS : TOOL_NVRTC,
                               .file = row->file,
                               .variable = or_null(row->variable),
                               .writes_ptx = str_equal(row->output, "ptx"),
                               .fails_if_too_old = str_equal(row->if_too_old, "fails"),
                               .fails_otherwise = str_equal(row->otherwise, "fails")};
        return true;
    }
    return false;
}

bool catalog_compiles_at_run_time(const char *package)
{
    EACH (const CompilersRow, row, COMPILERS)
        if (str_glob(row->package, package))
            return true;
    return false;
}

const char *catalog_preload_folder(size_t index, Version torch, bool *beats_loader)
{
    if (index >= PRELOADS.count)
        return NULL;
    Version first = version_parse(PRELOADS.items[index].first_from_torch);
    *beats_loader = version_known(first) && version_compare(torch, first) >= 0;
    return PRELOADS.items[index].folder;
}
