/* Which toolkit built a file. Nothing on the host's side says so. */
#pragma once

#include "scan/scan.h"

MUST_CHECK bool toolkit_find(Scan *scan, Error *error);
