#include "catalog/recipes.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/cells.h"
#include "catalog/column_types.h"
#include "tables.h"

#include <string.h>

static Version after_dash(const char *range)
{
    return version_parse(strchr(range, '-') ? strchr(range, '-') + 1 : "");
}

bool catalog_next_recipe(const char *name, Version version, size_t *index, Recipe *recipe)
{
    while (*index < RECIPES.count) {
        const RecipesRow *row = &RECIPES.items[(*index)++];
        if (!str_glob_any(row->names, name) ||
            !catalog_covers(row->from_version, row->before_version, version))
            continue;
        *recipe = (Recipe){.system = row->system < BUILT_BY_OWN_TOOLKIT ? (BuildSystem)row->system
                                                                        : SYSTEM_NVCC,
                           .needs_nvcc = row->system != BUILT_BY_OWN_TOOLKIT,
                           .writes_ptx = row->system == BUILT_BY_NVCC_AS_PTX,
                           .lowest_toolkit = version_parse(row->toolkits),
                           .highest_toolkit = after_dash(row->toolkits),
                           .lowest_cc = str_number(row->lowest_cc),
                           .instead = cell_or_null(row->instead),
                           .place = cell_or_null(row->place),
                           .command = cell_or_null(row->command),
                           .note = row->note,
                           .confidence = row->confidence};
        return true;
    }
    return false;
}

bool catalog_marker(size_t index, Marker *marker)
{
    if (index >= MARKERS.count)
        return false;
    const MarkersRow *row = &MARKERS.items[index];
    *marker = (Marker){row->text, cell_or_null(row->also), row->project};
    return true;
}

const char *catalog_project_of_file(const char *path)
{
    EACH (const HomesRow, row, HOMES)
        if (path && str_glob_any(row->paths, path))
            return row->project;
    return NULL;
}
