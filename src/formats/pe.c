#include "formats/pe.h"

#include "base/text.h"

#define COFF_HEADER_SIZE 20
#define SECTION_HEADER_SIZE 40
#define SYMBOL_SIZE 18
#define IMPORT_SIZE 20
#define DELAYED_IMPORT_SIZE 32
#define MOST_IMPORTS 4096
/* Thousands of entries can point at one name, and each gets a copy. */
#define LONGEST_NAME 512

enum {
    MACHINE_X86_64 = 0x8664,
    MACHINE_ARM64 = 0xaa64,
    OPTIONAL_HEADER_64_BIT = 0x20b,
    SECTION_CODE = 0x20,
};

typedef struct {
    Source source;
    Arena *arena;
    Bytes sections;
    Source long_names;
    uint64_t image_base;
    bool is_object;
} Coff;

bool pe_is_image(Bytes header)
{
    /* Two letters alone could begin any text; the offset of the real header settles it. */
    return bytes_has_text(header, 0, "MZ") && bytes_text_length(header) < header.size &&
           bytes_u32(header, 60) < 0x10000;
}

bool coff_is_object(Bytes header)
{
    uint16_t machine = bytes_u16(header, 0);
    return header.size >= COFF_HEADER_SIZE &&
           (machine == MACHINE_X86_64 || machine == MACHINE_ARM64) && bytes_u16(header, 16) == 0;
}

static const char *name_at(const Coff *coff, Source source, uint64_t offset)
{
    return source_string(source_slice(source, offset, LONGEST_NAME), 0, coff->arena);
}

static const char *section_name(const Coff *coff, Bytes header)
{
    const char *name = arena_copy_n(coff->arena, (const char *)header.data, 8);
    if (name[0] != '/')
        return name;
    const char *whole = name_at(coff, coff->long_names, (uint64_t)str_number(name + 1));
    return whole ? whole : name;
}

static bool add_regions(const Coff *coff, HostFile *host, Error *error)
{
    for (size_t at = 0; at < coff->sections.size; at += SECTION_HEADER_SIZE) {
        Bytes header = bytes_from(coff->sections, at);
        const char *name = section_name(coff, header);
        host->has_amd_code |= str_starts(name, ".hip_fat");
        Region region = {.kind = region_kind_of(name),
                         .offset = bytes_u32(header, 20),
                         .size = bytes_u32(header, 16),
                         .address = coff->image_base + bytes_u32(header, 12)};
        if (region.offset == 0 || region.size == 0)
            continue;
        if (!source_require(coff->source, region.offset, region.size, "one of its sections", error))
            return false;
        host->extent = larger(host->extent, region.offset + region.size);
        /* In an image the size on disk is rounded up. */
        if (!coff->is_object && bytes_u32(header, 8) > 0)
            region.size = smaller(region.size, bytes_u32(header, 8));
        if (str_equal(name, ".rdata"))
            host->constants = region;
        if (region.kind != REGION_DATA || !(bytes_u32(header, 36) & SECTION_CODE))
            PUSH(coff->arena, host->regions, region);
    }
    return true;
}

static bool read_tables(Coff *coff, uint64_t offset, Bytes *optional, Error *error)
{
    Bytes header;
    if (!source_load(coff->source, offset, COFF_HEADER_SIZE, "its header", coff->arena, &header,
                     error) ||
        !source_load(coff->source, offset + COFF_HEADER_SIZE, bytes_u16(header, 16), "its header",
                     coff->arena, optional, error))
        return false;
    uint64_t symbols_end = bytes_u32(header, 8) + (uint64_t)bytes_u32(header, 12) * SYMBOL_SIZE;
    coff->long_names = source_slice(coff->source, symbols_end, UINT64_MAX);
    if (coff->is_object && !source_require(coff->source, 0, symbols_end, "its symbols", error))
        return false;
    return source_load(coff->source, offset + COFF_HEADER_SIZE + optional->size,
                       (uint64_t)bytes_u16(header, 2) * SECTION_HEADER_SIZE, "its section table",
                       coff->arena, &coff->sections, error);
}

static Source source_at_address(const Coff *coff, uint32_t address)
{
    for (size_t at = 0; address && at < coff->sections.size; at += SECTION_HEADER_SIZE) {
        uint32_t within = address - bytes_u32(coff->sections, at + 12);
        if (within < bytes_u32(coff->sections, at + 16))
            return source_slice(coff->source, (uint64_t)bytes_u32(coff->sections, at + 20) + within,
                                UINT64_MAX);
    }
    return source_slice(coff->source, 0, 0);
}

/* The name whose address lies at this offset of the table. */
static const char *dll_name(const Coff *coff, Source table, uint64_t offset)
{
    uint8_t buffer[4];
    Bytes bytes;
    Error ignored;
    if (!source_peek(table, offset, buffer, sizeof buffer, &bytes, &ignored))
        return NULL;
    return name_at(coff, source_at_address(coff, bytes_u32(bytes, 0)), 0);
}

static bool read_imports(const Coff *coff, uint32_t address, uint64_t record_size,
                         uint64_t name_field, Strings *names, Error *error)
{
    Source table = source_at_address(coff, address);
    for (uint64_t i = 0; i <= MOST_IMPORTS; i++) {
        const char *name = dll_name(coff, table, i * record_size + name_field);
        if (!name)
            return true;
        PUSH(coff->arena, *names, name);
    }
    return FAIL_LIMIT(error, "%d needed libraries", MOST_IMPORTS);
}

static bool read_linkage(const Coff *coff, Bytes directories, Linkage *linkage, Error *error)
{
    Source exports = source_at_address(coff, bytes_u32(directories, 0));
    *linkage = (Linkage){.own_name = dll_name(coff, exports, 12), .is_pe = true};
    if (!read_imports(coff, bytes_u32(directories, 8), IMPORT_SIZE, 12, &linkage->needed, error) ||
        !read_imports(coff, bytes_u32(directories, 104), DELAYED_IMPORT_SIZE, 4, &linkage->delayed,
                      error))
        return false;
    strings_append(coff->arena, &linkage->needed, linkage->delayed);
    return true;
}

bool pe_host_file(Source source, Arena *arena, HostFile *host, Error *error)
{
    *host = (HostFile){0};
    Bytes dos;
    Bytes signature;
    if (!source_load(source, 0, 64, "its header", arena, &dos, error) ||
        !source_load(source, bytes_u32(dos, 60), 4, "its header", arena, &signature, error))
        return false;
    if (!bytes_match(signature, 0, "PE\0\0", 4))
        return FAIL(error, "corrupt: it starts like a Windows program but has no PE header");
    Coff coff = {.source = source, .arena = arena};
    Bytes optional;
    if (!read_tables(&coff, (uint64_t)bytes_u32(dos, 60) + 4, &optional, error))
        return false;
    bool is_64_bit = bytes_u16(optional, 0) == OPTIONAL_HEADER_64_BIT;
    coff.image_base = is_64_bit ? bytes_u64(optional, 24) : bytes_u32(optional, 28);
    Bytes directories = bytes_from(optional, is_64_bit ? 112 : 96);
    host->signature = bytes_u32(directories, 32);
    /* UPX unpacks into a first section that has no bytes in the file. */
    host->may_be_squeezed = bytes_u32(coff.sections, 16) == 0;
    return read_linkage(&coff, directories, &host->linkage, error) &&
           add_regions(&coff, host, error);
}

bool coff_host_file(Source source, Arena *arena, HostFile *host, Error *error)
{
    *host = (HostFile){.is_object = true, .extent = source.size};
    Coff coff = {.source = source, .arena = arena, .is_object = true};
    Bytes optional;
    return read_tables(&coff, 0, &optional, error) && add_regions(&coff, host, error);
}
