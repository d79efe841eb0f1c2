#include "catalog/wheels.h"

#include "base/text.h"
#include "catalog/cells.h"
#include "tables.h"

#include <string.h>

const char *catalog_index_of_label(Arena *arena, const char *name, const char *version)
{
    const char *label = version ? strchr(version, '+') : NULL;
    EACH (const LabelsRow, row, LABELS)
        if (label && str_glob_any(row->names, name) && str_is_plain(label + 1, ""))
            return arena_printf(arena, "%s%s", row->indexes, label + 1);
    return NULL;
}

DllWheel catalog_wheel_of_dll(const char *name, int major)
{
    EACH (const DllsRow, row, DLLS)
        if (str_glob_any(row->dlls, name) &&
            (!cell_or_null(row->built_with) || str_number(row->built_with) == major))
            return (DllWheel){row->package, row->versions, row->folder};
    return (DllWheel){0};
}
