#include "scan/toolkit.h"

#include "base/bounds.h"
#include "catalog/catalog.h"
#include "catalog/runtimes.h"
#include "scan/payloads.h"

/*
 * Files mix toolkits, and the newest counts. It is the one that wrote the newest PTX, the one that
 * knew the highest architecture, or the one that linked the file and left its small stub.
 */
typedef struct {
    Version isa;
    Entry *highest;
    Entry *smallest;
    Version newest; /* of the cubins that are open already */
} Samples;

static void consider(Samples *samples, Entry *entry)
{
    samples->isa = version_max(samples->isa, entry->isa);
    samples->newest = version_max(samples->newest, entry->toolkit);
    if (entry->target.kind != CODE_CUBIN)
        return;
    const Entry *highest = samples->highest;
    int order = highest ? ORDER(entry->target.arch, highest->target.arch) : 1;
    if (order > 0 || (order == 0 && entry->unpacked_size < highest->unpacked_size))
        samples->highest = entry;
    if (!samples->smallest || entry->unpacked_size < samples->smallest->unpacked_size)
        samples->smallest = entry;
}

static bool newest_toolkit(Scan *scan, bool of_loose_code, Version *toolkit, Error *error)
{
    Samples samples = {0};
    EACH (const Container, container, scan->build.containers) {
        size_t count = container_entries(&scan->build, container).count;
        for (size_t i = 0; i < count && (container->place == PLACE_LOOSE) == of_loose_code; i++)
            consider(&samples, &scan->build.entries.items[container->first_entry + i]);
    }
    *toolkit = version_max(samples.newest, catalog_toolkit_of_ptx(samples.isa));
    Entry *cubins[] = {samples.smallest, samples.highest};
    for (size_t i = 0; i < COUNT_OF(cubins) && cubins[i]; i++) {
        if (!payloads_read_toolkit(scan, cubins[i], !version_known(*toolkit), error))
            return false;
        *toolkit = version_max(*toolkit, cubins[i]->toolkit);
    }
    return true;
}

/* `original` gets the toolkit of the PTX. The cubins that `repair` added stand at the ends of
 * containers. */
static bool read_added_cubins(Scan *scan, Version *original, Error *error)
{
    Version isa = {0};
    EACH (const Container, container, scan->build.containers) {
        bool may_be_added = true;
        for (size_t i = container_entries(&scan->build, container).count; i-- > 0;) {
            Entry *entry = &scan->build.entries.items[container->first_entry + i];
            isa = version_max(isa, entry->isa);
            may_be_added &=
                entry->target.kind == CODE_CUBIN && entry->compression == COMPRESSION_NONE;
            if (may_be_added && !payloads_read_toolkit(scan, entry, false, error))
                return false;
        }
    }
    *original = catalog_toolkit_of_ptx(isa);
    return true;
}

/* Old objects can be linked with a newer runtime, which then decides what driver is needed. */
static bool find_static_runtime(Scan *scan, Error *error)
{
    enum {
        STEP = 32 * KIB,
        OVERLAP = 256
    };
    Build *build = &scan->build;
    if (!build->uses_runtime || build->runtime_major || scan->library.is_nvidias)
        return true;
    Source constants = source_slice(scan->source, scan->constants.offset, scan->constants.size);
    uint8_t buffer[STEP + OVERLAP];
    int major = build->linked_toolkit.major;
    for (uint64_t at = 0; at < constants.size && major < catalog_newest_runtime(); at += STEP) {
        Bytes chunk;
        if (!source_peek(constants, at, buffer, sizeof buffer, &chunk, error))
            return false;
        major = catalog_runtime_in(chunk, major);
    }
    if (major > build->linked_toolkit.major)
        build->runtime_major = major;
    return true;
}

bool toolkit_find(Scan *scan, Error *error)
{
    Build *build = &scan->build;
    Version loose;
    Version original = {0};
    if ((build->is_repaired && !read_added_cubins(scan, &original, error)) ||
        !newest_toolkit(scan, false, &build->linked_toolkit, error) ||
        !newest_toolkit(scan, true, &loose, error))
        return false;
    if (version_known(original) && original.major < build->linked_toolkit.major)
        build->linked_toolkit = original;
    build->toolkit = version_max(build->toolkit, version_max(build->linked_toolkit, loose));
    build->mixes_majors = build->runtime_major && build->runtime_major != build->toolkit.major;
    EACH (const Entry, entry, build->entries)
        build->mixes_majors |=
            version_known(entry->toolkit) && entry->toolkit.major != build->toolkit.major;
    return find_static_runtime(scan, error);
}
