#include "scan/open.h"

#include "base/bounds.h"
#include "scan/loose.h"
#include "scan/maker.h"
#include "scan/payloads.h"
#include "scan/sections.h"
#include "scan/sniff.h"
#include "scan/toolkit.h"

/* Up to this much code, unpacking all of it costs a few milliseconds and catches damage. */
#define ALWAYS_VERIFIED (2 * MIB)
#define LARGEST_STUB MIB

static bool is_small(const Build *build)
{
    uint64_t total = 0;
    EACH (const Entry, entry, build->entries)
        total += smaller(entry->unpacked_size, MAX_UNPACKED_ENTRY);
    return total <= ALWAYS_VERIFIED;
}

/* Device functions alone are still code that has to fit, in a file made to be linked or loaded. */
static void count_device_functions(Build *build)
{
    bool is_bare_file = build->format == FORMAT_FATBIN || build->format == FORMAT_CUBIN ||
                        build->format == FORMAT_PTX;
    EACH (Container, container, build->containers)
        if (container->place == PLACE_LOADED && container->entry_count > 0 &&
            (is_bare_file || container->is_relocatable)) {
            container->kernels = KERNELS_SOME;
            build->is_for_linking = true;
        }
}

static bool may_be_stub(const Build *build, const Container *container)
{
    Entries entries = container_entries(build, container);
    return entries.count == 1 && entries.items->unpacked_size <= LARGEST_STUB;
}

/* The link stub comes first or last. Left closed, its target would show among the file's own. */
static bool open_likely_stubs(Scan *scan, Error *error)
{
    size_t count = scan->build.containers.count;
    size_t ends[] = {0, count - 1};
    for (size_t i = 0; i < COUNT_OF(ends) && count > 0; i++)
        if (may_be_stub(&scan->build, &scan->build.containers.items[ends[i]]) &&
            !payloads_open(scan, (Indices){&ends[i], 1, 1}, false, error))
            return false;
    return true;
}

static bool find_code(Scan *scan, bool deep, Error *error)
{
    if (!sections_read(scan, error))
        return false;
    scan->library = catalog_library(scan->build.name);
    if (!payloads_settle_links(scan, error) || !open_likely_stubs(scan, error) ||
        !payloads_find_kernels(scan, PLACE_LOADED, error))
        return false;
    if (!scan_has_kernels(scan))
        count_device_functions(&scan->build);
    bool is_tool = scan->library.layout == LAYOUT_TOOL;
    /* Rust programs keep PTX among their strings, also where they link some of nvcc's objects. */
    if (!deep && (is_tool || (scan_has_kernels(scan) && !scan->is_from_rust)))
        return true;
    if (!loose_search(scan, error))
        return false;
    EACH (Container, container, scan->build.containers)
        if (is_tool && container->place == PLACE_LOOSE)
            container->kernels = KERNELS_NONE;
    return payloads_find_kernels(scan, PLACE_LOOSE, error) && maker_settle(scan, error);
}

bool scan_open(Scan *scan, Source source, const char *name, bool deep, Arena *arena, Error *error)
{
    *scan = (Scan){.source = source, .arena = arena, .build.name = name};
    if (!sniff_format(source, &scan->build.format, error))
        return false;
    bool is_stranger = scan->build.format == FORMAT_UNKNOWN || scan->build.format == FORMAT_PACKED;
    if ((!is_stranger || deep) && !find_code(scan, deep, error))
        return false;
    if (is_stranger && scan->build.containers.count == 0 && scan->embedded.count == 0)
        return FAIL(error, "%s", sniff_complaint(source));
    if ((deep || is_small(&scan->build)) && !payloads_verify(scan, error))
        return false;
    return toolkit_find(scan, error) && (!arena->exhausted || FAIL_NO_MEMORY(error));
}
