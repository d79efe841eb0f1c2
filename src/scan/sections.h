/* The GPU code that a file declares: its CUDA sections, or the whole of a bare file. */
#pragma once

#include "scan/scan.h"

/* Also notes in `scan->data` where else GPU code could be. */
MUST_CHECK bool sections_read(Scan *scan, Error *error);
