#include "scan/mislabelled.h"

#include "scan/loose.h"
#include "scan/payloads.h"

static bool read_targets(Scan *scan, const Container *container, bool *found, Error *error)
{
    *found = false;
    for (size_t i = 0; i < container->entry_count; i++) {
        Entry *entry = &scan->build.entries.items[container->first_entry + i];
        if (!payloads_read_ptx_target(scan, entry, error))
            return false;
        *found |= entry->in_text.arch != 0;
    }
    return true;
}

static bool is_beyond_doubt(const Scan *scan)
{
    return scan->library.is_nvidias;
}

bool mislabelled_find_in_data(Scan *scan, Error *error)
{
    Build *build = &scan->build;
    size_t kept = build->containers.count;
    if (scan->has_searched_data || is_beyond_doubt(scan))
        return true;
    scan->wants_only_containers = true;
    if (!loose_search(scan, error))
        return false;
    for (size_t i = kept; i < build->containers.count; i++) {
        Container container = build->containers.items[i];
        Error ignored;
        /* Among data, what does not unpack is just data. */
        read_targets(scan, &container, &container.is_suspect, &ignored);
        if (container.is_suspect)
            build->containers.items[kept++] = container;
    }
    build->containers.count = kept;
    return true;
}

bool mislabelled_check(Scan *scan, const Entry *entry, Error *error)
{
    Entry *entries = scan->build.entries.items;
    return is_beyond_doubt(scan) ||
           payloads_read_ptx_target(scan, &entries[entry - entries], error);
}

bool mislabelled_find_all(Scan *scan, Error *error)
{
    EACH (const Container, container, scan->build.containers) {
        bool ignored;
        if (!container->is_suspect && !is_beyond_doubt(scan) &&
            !read_targets(scan, container, &ignored, error))
            return false;
    }
    return mislabelled_find_in_data(scan, error);
}
