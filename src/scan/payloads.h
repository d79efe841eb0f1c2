/* What only the payloads tell: whether a container has kernels, their names, and the toolkit. */
#pragma once

#include "scan/scan.h"

/* Settles `kernels` for these containers in order, or only up to the first that has some. */
MUST_CHECK bool payloads_open(Scan *scan, Indices containers, bool until_first, Error *error);

/* Opens the containers of a place, cheap ones first, up to the first with kernels. */
MUST_CHECK bool payloads_find_kernels(Scan *scan, Place place, Error *error);

/* Settles which device-linked containers stand for the kernels of the link inputs. */
MUST_CHECK bool payloads_settle_links(Scan *scan, Error *error);

/* Unpacks and parses every payload, so that damage to any shows. */
MUST_CHECK bool payloads_verify(Scan *scan, Error *error);

/* Whether each payload of the container is of a known form, unpacks and parses. */
bool payloads_are_whole(Scan *scan, const Container *container);

/* Leaves it unknown if that would mean unpacking a large cubin, unless `at_any_cost`. */
MUST_CHECK bool payloads_read_toolkit(Scan *scan, Entry *cubin, bool at_any_cost, Error *error);

/* Appends the kernel names, as compiled, of each entry of a container. */
MUST_CHECK bool payloads_kernel_names(Scan *scan, const Container *container, Arena *arena,
                                      Strings *names, Error *error);

/* The same for examples, which the smallest entry gives if it has any. */
MUST_CHECK bool payloads_some_kernel_names(Scan *scan, const Container *container, Arena *arena,
                                           Strings *names, Error *error);

/* Sets `in_text` if it is PTX whose text names another target than its header. */
MUST_CHECK bool payloads_read_ptx_target(Scan *scan, Entry *entry, Error *error);
