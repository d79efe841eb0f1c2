#include "catalog/compilers.h"

#include "base/text.h"
#include "catalog/cells.h"
#include "tables.h"

#include <string.h>

/* The first two digits where the pattern has its star: cupy-cuda117 is for CUDA 11. */
static int major_in_name(const char *pattern, const char *package)
{
    size_t length = strcspn(pattern, "*");
    int number = strncmp(pattern, package, length) == 0 ? str_number(package + length) : 0;
    return number >= 100 ? number / 10 : number;
}

const char *catalog_build_for_major(Arena *arena, const char *package, int major)
{
    EACH (const CompilersRow, row, COMPILERS)
        if (cell_or_null(row->by_major) && str_glob_any(row->package, package))
            return str_replace(arena, row->by_major, "*", arena_printf(arena, "%d", major));
    return NULL;
}

bool catalog_next_compiler(const char *package, Version version, int cc, size_t *index,
                           CompilerRule *rule)
{
    while (*index < COMPILERS.count) {
        const CompilersRow *row = &COMPILERS.items[(*index)++];
        if (!str_glob_any(row->package, package) || !range_holds(row->gpus, cc) ||
            version_compare(version, version_parse(row->from_version)) < 0)
            continue;
        *rule = (CompilerRule){.tool = row->tool,
                               .file = row->file,
                               .needed_by = cell_or_null(row->needed_by),
                               .replaced_by = cell_or_null(row->replaced_by),
                               .major = major_in_name(row->by_major, package),
                               .looks_in_wheels = str_equal(row->in_wheels, "yes"),
                               .copes_if_too_old = str_equal(row->if_too_old, "copes"),
                               .variable = cell_or_null(row->variable),
                               .lowest = version_parse(row->toolkits),
                               .highest = version_parse(strchr(row->toolkits, '-') + 1),
                               .lacks_gpu = range_holds(row->lacks_gpus, cc),
                               .writes_ptx = str_equal(row->output, "ptx"),
                               .fails_if_too_old = str_equal(row->if_too_old, "fails"),
                               .fails_otherwise = str_equal(row->otherwise, "fails"),
                               .fails_alone = str_equal(row->otherwise, "fails-alone")};
        return true;
    }
    return false;
}

static const CompilersRow *first_row_of(const char *package)
{
    EACH (const CompilersRow, row, COMPILERS)
        if (str_glob_any(row->package, package))
            return row;
    return NULL;
}

bool catalog_compiles_at_run_time(const char *package)
{
    return first_row_of(package) != NULL;
}

bool catalog_compiles_with_ptxas(const char *package)
{
    const CompilersRow *row = first_row_of(package);
    return row && row->tool == TOOL_PTXAS;
}

bool catalog_only_compiles(const char *package)
{
    const CompilersRow *row = first_row_of(package);
    return row && !cell_or_null(row->needed_by) && !str_equal(row->otherwise, "warns");
}

Lack compiler_lack(const CompilerRule *rule)
{
    return (Lack){.variable = rule->variable,
                  .lowest_compiler = rule->lowest,
                  .highest_compiler = rule->highest,
                  .is_beyond_package = rule->lacks_gpu};
}

bool catalog_compiler_of_log(const char *package, Version version, int cc, CompilerRule *rule)
{
    size_t index = 0;
    if (version_known(version) && cc)
        return catalog_next_compiler(package, version, cc, &index, rule);
    *rule = (CompilerRule){0};
    EACH (const CompilersRow, row, COMPILERS) {
        bool is_later = version_known(version) &&
                        version_compare(version, version_parse(row->from_version)) < 0;
        if (!str_glob_any(row->package, package) || (cc && !range_holds(row->gpus, cc)) || is_later)
            continue;
        if (rule->variable && !str_equal(rule->variable, row->variable))
            return false;
        rule->variable = cell_or_null(row->variable);
    }
    return rule->variable != NULL;
}

bool catalog_torch_helper(const char *package, TorchHelper *helper)
{
    EACH (const HelpersRow, row, HELPERS) {
        if (str_glob_any(row->package, package)) {
            *helper = (TorchHelper){row->loses, row->needed_by, row->spared_by};
            return true;
        }
    }
    return false;
}
