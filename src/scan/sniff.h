/* What kind of file is this? Its content decides. */
#pragma once

#include "base/source.h"
#include "model/build.h"

MUST_CHECK bool sniff_format(Source source, Format *format, Error *error);

/* Why a file of no known format cannot be read. */
const char *sniff_complaint(Source source);

/* Whether a file of no known format has a name that promises one, and so must be damaged. */
bool sniff_is_damaged(Source source, const char *name);
