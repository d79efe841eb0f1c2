/* Windows programs and libraries (PE), and the objects that they are linked from (COFF). */
#pragma once

#include "base/source.h"
#include "formats/host.h"

bool pe_is_image(Bytes header);
bool coff_is_object(Bytes header);

MUST_CHECK bool pe_host_file(Source source, Arena *arena, HostFile *host, Error *error);
MUST_CHECK bool coff_host_file(Source source, Arena *arena, HostFile *host, Error *error);
