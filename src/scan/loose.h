/* GPU code that a program keeps among its own data, where cuobjdump does not look. */
#pragma once

#include "scan/scan.h"

/* Searches `scan->data` for containers, cubins, PTX text and whole ELF files. */
MUST_CHECK bool loose_search(Scan *scan, Error *error);
