#include "scan/loose.h"

#include "base/bounds.h"
#include "formats/elf.h"
#include "formats/fatbin.h"
#include "formats/ptx.h"
#include "scan/bare.h"
#include "scan/byte_sieve.h"
#include "scan/gzipped.h"
#include "scan/maker.h"

#include <string.h>

#define LARGEST_READ (48 * KIB)
/* After a find the next one is usually close by, so the reads start small again. */
#define SMALLEST_READ 512
/* Enough to tell a real header from its first letters by chance. */
#define OVERLAP 128

/* How each thing begins that try_candidate knows, the containers first. */
static const char *const STARTS[] = {FATBIN_MAGIC, ELF_MAGIC, PTX_FIRST_WORD, "\x1f\x8b\x08",
                                     "KAY",        "vrt",     "uMo",          "uLi"};

static bool add_embedded(Scan *scan, uint64_t offset, uint64_t limit, uint64_t *end, Error *error)
{
    Arena scratch = {0};
    Elf elf;
    bool ok = elf_read(source_slice(scan->source, offset, limit - offset), &scratch, &elf, error);
    if (ok) {
        PUSH(scan->arena, scan->embedded, (Region){REGION_DATA, offset, elf.extent, 0});
        *end = offset + elf.extent;
    }
    arena_free_into(&scratch, scan->arena);
    return ok;
}

/* Adds the code that starts here and returns its end. What does not parse is just data, but
 * `limit_passed` gets the reason if a limit was in the way. */
static uint64_t try_candidate(Scan *scan, Bytes header, uint64_t offset, uint64_t limit,
                              Error *limit_passed)
{
    Error ignored;
    Error why;
    PtxHeader ptx;
    uint64_t end = offset;
    bool found = false;
    why.kind = ERROR_PLAIN;
    if (fatbin_is_container(header))
        found = fatbin_read_container(scan->source, header, limit,
                                      (Container){.place = PLACE_LOOSE, .offset = offset},
                                      scan->arena, &scan->build, &end, &why);
    else if (scan->wants_only_containers)
        return offset;
    else if (*header.data == 'u' || *header.data == 'v')
        maker_note_call(scan, header);
    else if (elf_is_cubin(header))
        found = bare_add_cubin(scan, offset, limit, PLACE_LOOSE, &end, &ignored);
    else if (elf_is_64_bit(header))
        found = add_embedded(scan, offset, limit, &end, &ignored);
    else if (packing_is_nuitka(header) && !scan->cargo.kind)
        scan->cargo = (Cargo){.kind = CARGO_SEALED, .seal = SEAL_NUITKA};
    else if (gzipped_is_header(header))
        found = gzipped_add_ptx(scan, offset, limit, &end, &why);
    else if (ptx_parse_header(bytes_slice(header, 0, OVERLAP), &ptx))
        found = bare_add_ptx(scan, offset, limit, PLACE_LOOSE, &end, &ignored);
    if (!found && why.kind == ERROR_LIMIT)
        *limit_passed = why;
    return found ? end : offset;
}

/* False headers that point at each other could make each one cost as much as the whole file. */
static bool is_wasteful(const Meter *meter)
{
    return meter->bytes / 64 > meter->inner.size + MIB ||
           meter->reads > meter->inner.size / 16 + KIB;
}

typedef struct {
    ByteSieve sieve;
    Meter meter;
    uint8_t *buffer;
} Search;

static bool search_region(Scan *scan, Region region, const Search *search, Error *error)
{
    uint64_t limit = region.offset + region.size;
    uint64_t read_size = LARGEST_READ;
    Error passed = {0};
    for (uint64_t offset = region.offset; offset + 1 < limit;) {
        Bytes chunk;
        if (!source_peek(scan->source, offset, search->buffer,
                         smaller(read_size + OVERLAP, limit - offset), &chunk, error))
            return false;
        size_t end = smaller(read_size, chunk.size - 1);
        uint64_t at = 0;
        while (at < end && !is_wasteful(&search->meter) && passed.kind != ERROR_LIMIT &&
               (at = byte_sieve_next(&search->sieve, chunk, at, end)) < end)
            at = larger(try_candidate(scan, bytes_from(chunk, at), offset + at, limit, &passed) -
                            offset,
                        at + 1);
        read_size = at > end ? SMALLEST_READ : smaller(read_size * 4, LARGEST_READ);
        offset += at;
        if (passed.kind == ERROR_LIMIT) {
            *error = passed;
            return false;
        }
        if (is_wasteful(&search->meter))
            return FAIL(error, "corrupt: its data is full of false headers");
        if (scan->build.entries.count >= MAX_ENTRIES_PER_FILE)
            return FAIL_LIMIT(error, "%d fat binary entries", MAX_ENTRIES_PER_FILE);
    }
    return true;
}

static int compare_regions(const void *a, const void *b)
{
    return ORDER(((const Region *)a)->offset, ((const Region *)b)->offset);
}

bool loose_search(Scan *scan, Error *error)
{
    Search search = {byte_sieve_of(STARTS, scan->wants_only_containers ? 1 : COUNT_OF(STARTS)),
                     .buffer = malloc(LARGEST_READ + OVERLAP)};
    bool ok = search.buffer || FAIL_NO_MEMORY(error);
    /* In order and once only, even if a damaged table lays its sections over each other. */
    SORT(scan->data, compare_regions);
    uint64_t searched = 0;
    scan->source = source_metered(scan->source, &search.meter);
    EACH (const Region, region, scan->data) {
        uint64_t start = larger(region->offset, searched);
        searched = larger(searched, region->offset + region->size);
        ok = ok &&
             search_region(scan, (Region){REGION_DATA, start, searched - start, 0}, &search, error);
    }
    scan->source = search.meter.inner;
    scan->has_searched_data = true;
    free(search.buffer);
    return ok;
}
