/* Cubins and PTX texts with no container around them. */
#pragma once

#include "scan/scan.h"

/* Each adds what starts at `offset` and ends by `limit`; `end` gets where it does. */
MUST_CHECK bool bare_add_cubin(Scan *scan, uint64_t offset, uint64_t limit, Place place,
                               uint64_t *end, Error *error);
MUST_CHECK bool bare_add_ptx(Scan *scan, uint64_t offset, uint64_t limit, Place place,
                             uint64_t *end, Error *error);
