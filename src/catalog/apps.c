#include "catalog/apps.h"

#include "base/text.h"
#include "catalog/cells.h"
#include "tables.h"

const char *catalog_app_python(size_t index)
{
    return index < APPS.count ? APPS.items[index].folder : NULL;
}

bool catalog_usual_place(size_t index, UsualPlace *place)
{
    if (index >= PLACES.count)
        return false;
    const PlacesRow *row = &PLACES.items[index];
    *place = (UsualPlace){row->name, cell_or_null(row->variable), row->patterns,
                          cell_or_null(row->keys), str_equal(row->holds, "python")};
    return true;
}

const char *catalog_finished_advice(const char *path)
{
    EACH (const FinishedRow, row, FINISHED)
        if (str_glob_any(row->paths, path))
            return row->advice;
    return NULL;
}

const char *catalog_app_of_file(const char *path)
{
    EACH (const InstallsRow, row, INSTALLS)
        if (path && str_glob_any(row->paths, path) && !str_glob_any(row->unless, path))
            return row->name;
    return NULL;
}

bool catalog_app_has_downloads(const char *name)
{
    EACH (const InstallsRow, row, INSTALLS)
        if (str_equal(row->name, name))
            return true;
    return false;
}
