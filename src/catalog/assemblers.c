#include "catalog/assemblers.h"

#include "tables.h"

Strings catalog_ptxas_places(Arena *arena)
{
    Strings patterns = {0};
    EACH (const AssemblersRow, row, ASSEMBLERS)
        PUSH(arena, patterns, row->pattern);
    return patterns;
}
