/* What kind of file is this? Its content decides. */
#pragma once

#include "base/source.h"
#include "model/build.h"

/* As much as is ever looked at: room for a licence above the first directive of a PTX file. */
#define SNIFF_SIZE 16384
#define ZIP_MAGIC "PK\3\4"
#define TAR_MAGIC_OFFSET 257

MUST_CHECK bool sniff_format(Source source, Format *format, Error *error);

/* Why a file of no known format cannot be read. */
const char *sniff_complaint(Source source);

/* Whether a file of no known format has a name that promises one, and so must be damaged. */
bool sniff_is_damaged(Source source, const char *name);

/* By its name, source, text or data that no loader would open. */
bool is_source_or_data(const char *path);

/* An archive in such a place is a package's own data, often damaged on purpose for its tests. */
bool is_package_data(const char *path);

/* A tar file with no members is all zeros. */
bool is_empty_tar(Source source);
