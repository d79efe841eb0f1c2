#include "catalog/pinners.h"

#include "catalog/cells.h"
#include "tables.h"

bool catalog_pinner(size_t index, Pinner *pinner)
{
    if (index >= PINNERS.count)
        return false;
    const PinnersRow *row = &PINNERS.items[index];
    *pinner = (Pinner){row->file, cell_or_null(row->command), row->advice};
    return true;
}
