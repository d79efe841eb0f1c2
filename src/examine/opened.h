/* The libraries that a file opens by name for its main work, and that its headers do not list. */
#pragma once

#include "examine/preloads.h"
#include "examine/unmet.h"
#include "loader/search.h"

/* Those that it cannot work without, and that are followed as its other needs are. */
Strings opened_needs(Arena *arena, const Requester *requester);

/* Those without which it falls back to the CPU, and that it would not find. The file's CUDA major
 * is known only once code is read, so there is an entry for each major. A search of the file's own
 * gets one entry with no library. */
UnmetNeeds opened_in_vain(LibrarySearch *search, const Requester *requester,
                          const Preloads *preloads);
