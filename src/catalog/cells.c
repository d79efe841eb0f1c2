#include "catalog/cells.h"

#include "base/text.h"

#include <string.h>

const char *cell_or_null(const char *cell)
{
    return str_equal(cell, "-") ? NULL : cell;
}

Strings cell_words(Arena *arena, const char *cell)
{
    return cell_or_null(cell) ? str_split(arena, cell, ' ') : (Strings){0};
}

bool cell_number(const char *cell, uint64_t most, uint64_t *number)
{
    char *end;
    *number = strtoull(cell, &end, 10);
    return is_digit(*cell) && !*end && *number <= most;
}

bool cell_version(const char *cell, Version *version)
{
    const char *end;
    *version = version_scan(cell, &end);
    return version_known(*version) && !*end;
}

bool range_holds(const char *gpus, int cc)
{
    for (; is_digit(*gpus); gpus = str_skip_space(gpus + strcspn(gpus, " ")))
        if (cc >= str_number(gpus) && cc <= str_number(gpus + strcspn(gpus, "-") + 1))
            return true;
    return false;
}
