#include "scan/payloads.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/cubin.h"
#include "formats/ptx.h"
#include "scan/gzipped.h"

#include <inttypes.h>
#include <string.h>

/*
 * The largest cubin seen without kernels had 229 kB. One of this size holds kernels or a table
 * that the program reads, which fails in the same way, so it is not worth the memory to unpack.
 */
#define SURELY_USED (4 * MIB)
#define CHEAP (256 * KIB)

typedef struct {
    size_t kernels;
    Version toolkit;
} Contents;

static bool is_readable(const Entry *entry)
{
    return entry->compression != COMPRESSION_UNKNOWN && entry->compression != COMPRESSION_GZIP &&
           !entry->has_unknown_flags &&
           (entry->target.kind == CODE_CUBIN || entry->target.kind == CODE_PTX);
}

static bool read_cubin(Source payload, Arena *arena, Contents *contents, Strings *names,
                       Error *error)
{
    Elf elf;
    Target target;
    return elf_read(payload, arena, &elf, error) &&
           cubin_describe(&elf, arena, &target, &contents->toolkit, error) &&
           cubin_kernels(&elf, arena, &contents->kernels, names, error);
}

static bool read_ptx(Source payload, Arena *arena, Contents *contents, Strings *names, Error *error)
{
    PtxBody body;
    if (!ptx_read_body(payload, arena, &body, names, error))
        return false;
    contents->kernels = body.kernels;
    /* Only padding may follow the text. */
    return payload.size - body.size < 64 || FAIL(error, "corrupt: it is not PTX text");
}

static bool blame(const Scan *scan, const Entry *entry, Error *error)
{
    return FAIL(error, "in its %s code at byte %" PRIu64 ": %s",
                target_text(scan->arena, entry->target), entry->offset, error->message);
}

/* The names, if asked for, live in `arena`. */
static bool read_entry_into(Scan *scan, const Entry *entry, Arena *arena, Contents *contents,
                            Strings *names, Error *error)
{
    Source payload;
    *contents = (Contents){0};
    bool ok = payload_open(&scan->unpacker, scan->source, entry, WHOLE_PAYLOAD, &payload, error) &&
              (entry->target.kind == CODE_CUBIN ? read_cubin(payload, arena, contents, names, error)
                                                : read_ptx(payload, arena, contents, names, error));
    return ok || blame(scan, entry, error);
}

static bool read_entry(Scan *scan, const Entry *entry, Contents *contents, Error *error)
{
    Arena scratch = {0};
    bool ok = read_entry_into(scan, entry, &scratch, contents, NULL, error);
    arena_free_into(&scratch, scan->arena);
    return ok;
}

static const Entry *smallest_entry(const Build *build, const Container *container)
{
    const Entry *smallest = NULL;
    Entries entries = container_entries(build, container);
    EACH (const Entry, entry, entries)
        if (is_readable(entry) && (!smallest || entry->unpacked_size < smallest->unpacked_size))
            smallest = entry;
    return smallest;
}

static bool entry_has_kernels(Scan *scan, const Entry *entry, bool *found, Error *error)
{
    Contents contents = {.kernels = 1};
    if (entry->unpacked_size < SURELY_USED && !read_entry(scan, entry, &contents, error))
        return false;
    *found = contents.kernels > 0;
    return true;
}

static bool settle(Scan *scan, Container *container, Error *error)
{
    if (container->kernels != KERNELS_UNKNOWN)
        return true;
    const Entry *smallest = smallest_entry(&scan->build, container);
    /* What cannot be read may well have kernels. Loose, it is there for a run-time linker. */
    bool found = !smallest && container->entry_count > 0 && container->place != PLACE_LOOSE;
    if (smallest && !entry_has_kernels(scan, smallest, &found, error))
        return false;
    /* A source file can have kernels for only some of its targets. */
    Entries entries = container_entries(&scan->build, container);
    EACH (const Entry, entry, entries)
        if (!found && entry != smallest && is_readable(entry) &&
            !entry_has_kernels(scan, entry, &found, error))
            return false;
    container->kernels = found ? KERNELS_SOME : KERNELS_NONE;
    return true;
}

bool payloads_open(Scan *scan, Indices containers, bool until_first, Error *error)
{
    EACH (const size_t, index, containers) {
        Container *container = &scan->build.containers.items[*index];
        if (!settle(scan, container, error))
            return false;
        if (until_first && container->kernels == KERNELS_SOME)
            break;
    }
    return true;
}

static bool is_cheap(const Build *build, const Container *container)
{
    const Entry *smallest = smallest_entry(build, container);
    return !smallest || smallest->unpacked_size <= CHEAP || smallest->unpacked_size >= SURELY_USED;
}

static bool find_kernels(Scan *scan, Place place, bool *found, Error *error)
{
    *found = false;
    for (int pass = 0; pass < 2; pass++) {
        EACH (Container, container, scan->build.containers) {
            if (container->place != place || (pass == 0 && !is_cheap(&scan->build, container)))
                continue;
            if (!settle(scan, container, error))
                return false;
            *found = container->kernels == KERNELS_SOME;
            if (*found)
                return true;
        }
    }
    return true;
}

bool payloads_find_kernels(Scan *scan, Place place, Error *error)
{
    bool found;
    return find_kernels(scan, place, &found, error);
}

/* Where every target is PTX, nvcc up to 12.x links all of libcudadevrt in, with or without -rdc.
 * Its kernels copy memory for others, and say nothing of the program. */
static bool is_device_runtime(Scan *scan, const Container *container)
{
    const Entry *entry = smallest_entry(&scan->build, container);
    Arena scratch = {0};
    Strings names = {0};
    Contents contents;
    Error ignored;
    bool is_runtime = entry && entry->unpacked_size < SURELY_USED &&
                      read_entry_into(scan, entry, &scratch, &contents, &names, &ignored) &&
                      names.count > 0;
    EACH (const String, name, names)
        is_runtime &= strstr(*name, "_cuda_device_runtime_cu_") != NULL;
    arena_free_into(&scratch, scan->arena);
    return is_runtime;
}

static bool find_own_input_kernels(Scan *scan, bool *found, Error *error)
{
    if (!find_kernels(scan, PLACE_LINK_INPUT, found, error))
        return false;
    EACH (Container, container, scan->build.containers) {
        if (container->place == PLACE_LINK_INPUT && container->kernels == KERNELS_SOME &&
            is_device_runtime(scan, container)) {
            container->kernels = KERNELS_NONE;
            return find_kernels(scan, PLACE_LINK_INPUT, found, error);
        }
    }
    return true;
}

bool payloads_settle_links(Scan *scan, Error *error)
{
    Container *hollow = NULL;
    EACH (Container, container, scan->build.containers) {
        if (!container->is_device_linked)
            continue;
        if (!settle(scan, container, error))
            return false;
        if (container->kernels == KERNELS_SOME)
            return true;
        if (!hollow || container->entry_count == 0)
            hollow = container;
    }
    bool inputs_have_kernels;
    if (!find_own_input_kernels(scan, &inputs_have_kernels, error))
        return false;
    if (inputs_have_kernels && hollow) {
        hollow->kernels = KERNELS_SOME;
        hollow->is_hollow = true;
    }
    /* With no device link to stand for them, the inputs are judged as an object's would be. */
    EACH (Container, container, scan->build.containers)
        if (!hollow && container->place == PLACE_LINK_INPUT)
            container->place = PLACE_LOADED;
    return true;
}

bool payloads_verify(Scan *scan, Error *error)
{
    EACH (Entry, entry, scan->build.entries) {
        Contents contents = {0};
        if (is_readable(entry) && !read_entry(scan, entry, &contents, error))
            return false;
        entry->toolkit = contents.toolkit;
    }
    return true;
}

bool payloads_are_whole(Scan *scan, const Container *container)
{
    Entries entries = container_entries(&scan->build, container);
    EACH (const Entry, entry, entries) {
        Contents contents;
        Error ignored;
        if (entry->target.kind != CODE_LTO &&
            (!is_readable(entry) || !read_entry(scan, entry, &contents, &ignored)))
            return false;
    }
    return true;
}

bool payloads_read_toolkit(Scan *scan, Entry *cubin, bool at_any_cost, Error *error)
{
    if (!is_readable(cubin) || version_known(cubin->toolkit))
        return true;
    uint8_t buffer[ELF_HEADER_SIZE];
    Source start;
    Bytes header;
    if (!payload_open(&scan->unpacker, scan->source, cubin, sizeof buffer, &start, error) ||
        !source_peek(start, 0, buffer, sizeof buffer, &header, error))
        return blame(scan, cubin, error);
    Contents contents = {.toolkit = cubin_toolkit_in_header(header)};
    bool is_affordable =
        at_any_cost || cubin->compression == COMPRESSION_NONE || cubin->unpacked_size < SURELY_USED;
    if (!version_known(contents.toolkit) && is_affordable &&
        !read_entry(scan, cubin, &contents, error))
        return false;
    cubin->toolkit = contents.toolkit;
    return true;
}

bool payloads_kernel_names(Scan *scan, const Container *container, Arena *arena, Strings *names,
                           Error *error)
{
    Arena scratch = {0};
    Strings found = {0};
    bool ok = true;
    Entries entries = container_entries(&scan->build, container);
    EACH (const Entry, entry, entries) {
        Contents contents;
        if (ok && is_readable(entry))
            ok = read_entry_into(scan, entry, &scratch, &contents, &found, error);
        else if (ok && entry->compression == COMPRESSION_GZIP)
            ok = gzipped_kernel_names(scan, entry, &scratch, &found, error);
    }
    strings_sort(&found);
    EACH (const String, name, found)
        PUSH(arena, *names, arena_copy(arena, *name));
    arena_free_into(&scratch, arena);
    return ok;
}

bool payloads_some_kernel_names(Scan *scan, const Container *container, Arena *arena,
                                Strings *names, Error *error)
{
    const Entry *smallest = smallest_entry(&scan->build, container);
    Contents contents = {0};
    if (smallest && !read_entry_into(scan, smallest, arena, &contents, names, error))
        return false;
    strings_sort(names);
    return contents.kernels > 0 || payloads_kernel_names(scan, container, arena, names, error);
}

bool payloads_read_ptx_target(Scan *scan, Entry *entry, Error *error)
{
    if (entry->target.kind != CODE_PTX || entry->header_size == 0 || !is_readable(entry) ||
        entry->is_text_read)
        return true;
    entry->is_text_read = true;
    uint8_t buffer[PTX_START_SIZE];
    Source start;
    Bytes text;
    PtxHeader header;
    if (!payload_open(&scan->unpacker, scan->source, entry, sizeof buffer, &start, error) ||
        !source_peek(start, 0, buffer, sizeof buffer, &text, error))
        return blame(scan, entry, error);
    if (ptx_parse_header(text, &header) && target_compare(header.target, entry->target) != 0)
        entry->in_text = header.target;
    return true;
}
