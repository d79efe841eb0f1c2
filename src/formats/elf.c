#include "formats/elf.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/elf_layout.h"

#include <string.h>

#define MOST_NEEDED 4096
#define MOST_LOOKUPS 1000000

/* In a relocatable cubin, global and shared memory have a size but, like .bss, no bytes. */
static bool is_gpu_memory(const Elf *elf, const ElfSection *section)
{
    return elf->machine == ELF_MACHINE_CUDA && section->type >= SECTION_FIRST_CUSTOM &&
           (section->flags & FLAG_WRITABLE);
}

bool elf_is_64_bit(Bytes header)
{
    return bytes_has_text(header, 0, ELF_MAGIC "\2\1\1");
}

bool elf_is_cubin(Bytes header)
{
    return elf_is_64_bit(header) && bytes_u16(header, 18) == ELF_MACHINE_CUDA;
}

static bool claim(Elf *elf, uint64_t offset, uint64_t size, const char *what, Error *error)
{
    if (size == 0)
        return true;
    if (!source_require(elf->source, offset, size, what, error))
        return false;
    elf->extent = larger(elf->extent, offset + size);
    return true;
}

static bool load_table(Elf *elf, uint64_t offset, uint64_t size, const char *what, Arena *arena,
                       Bytes *out, Error *error)
{
    return claim(elf, offset, size, what, error) &&
           source_load(elf->source, offset, size, what, arena, out, error);
}

static bool read_segments(Elf *elf, Bytes header, Arena *arena, Error *error)
{
    uint64_t count = bytes_u16(header, 56);
    if (count == 0)
        return true;
    if (bytes_u16(header, 54) != SEGMENT_HEADER_SIZE)
        return FAIL(error, "corrupt: its ELF program headers have the wrong size");
    Bytes table;
    if (!load_table(elf, bytes_u64(header, 32), count * SEGMENT_HEADER_SIZE, "its program headers",
                    arena, &table, error))
        return false;
    for (size_t at = 0; at < table.size; at += SEGMENT_HEADER_SIZE) {
        ElfSegment segment = {.type = bytes_u32(table, at),
                              .offset = bytes_u64(table, at + 8),
                              .address = bytes_u64(table, at + 16),
                              .size = bytes_u64(table, at + 32)};
        if (segment.type != SEGMENT_LOAD && segment.type != SEGMENT_DYNAMIC)
            continue;
        if (!claim(elf, segment.offset, segment.size, "a program segment", error))
            return false;
        PUSH(arena, elf->segments, segment);
    }
    return true;
}

static bool add_section(Elf *elf, Bytes header, Bytes names, Arena *arena, Error *error)
{
    ElfSection section = {.name = bytes_string(names, bytes_u32(header, 0)),
                          .type = bytes_u32(header, 4),
                          .flags = bytes_u64(header, 8),
                          .address = bytes_u64(header, 16),
                          .offset = bytes_u64(header, 24),
                          .size = bytes_u64(header, 32),
                          .link = bytes_u32(header, 40)};
    if (section.type == SECTION_NULL || section.type == SECTION_NO_BITS ||
        is_gpu_memory(elf, &section))
        section.size = 0;
    PUSH(arena, elf->sections, section);
    return claim(elf, section.offset, section.size, "one of its sections", error);
}

static bool read_sections(Elf *elf, Bytes header, Arena *arena, Error *error)
{
    uint64_t offset = bytes_u64(header, 40);
    if (offset == 0)
        return true;
    if (bytes_u16(header, 58) != SECTION_HEADER_SIZE)
        return FAIL(error, "corrupt: its ELF section headers have the wrong size");
    const char *what = "its section table";
    uint64_t count = bytes_u16(header, 60);
    Bytes table;
    /* With more than 65,279 sections, the first header holds the numbers that do not fit. */
    if (count == 0) {
        if (!load_table(elf, offset, SECTION_HEADER_SIZE, what, arena, &table, error))
            return false;
        count = bytes_u32(table, 32);
    }
    if (!load_table(elf, offset, count * SECTION_HEADER_SIZE, what, arena, &table, error))
        return false;
    uint64_t names_index = bytes_u16(header, 62);
    if (names_index == SECTION_INDEX_ELSEWHERE)
        names_index = bytes_u32(table, 40);
    Bytes names = bytes_from(table, names_index * SECTION_HEADER_SIZE);
    if (!load_table(elf, bytes_u64(names, 24), bytes_u64(names, 32), "its section names", arena,
                    &names, error))
        return false;
    if (names.size == 0 || bytes_u8(names, 0) != 0)
        return FAIL(error, "corrupt: its ELF sections have no names");
    names.size++; /* the NUL that source_load adds */
    for (size_t at = 0; at < table.size; at += SECTION_HEADER_SIZE)
        if (!add_section(elf, bytes_from(table, at), names, arena, error))
            return false;
    return true;
}

bool elf_read(Source source, Arena *arena, Elf *elf, Error *error)
{
    *elf = (Elf){.source = source};
    Bytes header;
    if (!load_table(elf, 0, ELF_HEADER_SIZE, "its ELF header", arena, &header, error))
        return false;
    if (!elf_is_64_bit(header))
        return FAIL(error, "corrupt: not a 64-bit ELF file");
    elf->type = bytes_u16(header, 16);
    elf->machine = bytes_u16(header, 18);
    if (!read_sections(elf, header, arena, error) || !read_segments(elf, header, arena, error))
        return false;
    if (elf->sections.count == 0 && elf->segments.count == 0)
        return FAIL(error, "corrupt: an ELF file with neither sections nor segments");
    return true;
}

const ElfSection *elf_section_named(const Elf *elf, const char *name)
{
    EACH (const ElfSection, section, elf->sections)
        if (str_equal(section->name, name))
            return section;
    return NULL;
}

bool elf_load_section(const Elf *elf, const ElfSection *section, Arena *arena, Bytes *out,
                      Error *error)
{
    return source_load(elf->source, section->offset, section->size, "one of its sections", arena,
                       out, error);
}

static Source source_at_address(const Elf *elf, uint64_t address)
{
    EACH (const ElfSegment, segment, elf->segments)
        if (segment->type == SEGMENT_LOAD && address - segment->address < segment->size)
            return source_slice(elf->source, segment->offset + (address - segment->address),
                                UINT64_MAX);
    return source_slice(elf->source, 0, 0);
}

/* Each library is looked for in each folder of the run path. */
static bool check_needs(const Linkage *linkage, Error *error)
{
    size_t folders = 1;
    for (const char *at = linkage->runpath ? linkage->runpath : linkage->rpath; at && *at; at++)
        folders += *at == ':';
    if (linkage->needed.count > MOST_NEEDED)
        return FAIL_LIMIT(error, "%d needed libraries", MOST_NEEDED);
    return linkage->needed.count * folders <= MOST_LOOKUPS ||
           FAIL_LIMIT(error, "%d pairs of a needed library and a folder of its run path",
                      MOST_LOOKUPS);
}

static bool read_dynamic(const Elf *elf, Bytes table, Arena *arena, Linkage *linkage, Error *error)
{
    Source strings = source_slice(elf->source, 0, 0);
    size_t end = 0;
    for (; bytes_u64(table, end) != TAG_END; end += DYNAMIC_ENTRY_SIZE)
        if (bytes_u64(table, end) == TAG_STRINGS)
            strings = source_at_address(elf, bytes_u64(table, end + 8));
    size_t length = 0;
    for (size_t at = 0; at < end && linkage->needed.count <= MOST_NEEDED;
         at += DYNAMIC_ENTRY_SIZE) {
        uint64_t tag = bytes_u64(table, at);
        if (tag != TAG_NEEDED && tag != TAG_SONAME && tag != TAG_RPATH && tag != TAG_RUNPATH)
            continue;
        const char *text = source_string(strings, bytes_u64(table, at + 8), arena);
        if (!text || (length += strlen(text) + 1) > MIB)
            return FAIL(error, "corrupt: its list of needed libraries cannot be read");
        if (tag == TAG_NEEDED)
            PUSH(arena, linkage->needed, text);
        else if (tag == TAG_SONAME)
            linkage->own_name = text;
        else if (tag == TAG_RPATH)
            linkage->rpath = text;
        else
            linkage->runpath = text;
    }
    return check_needs(linkage, error);
}

bool elf_linkage(const Elf *elf, Arena *arena, Linkage *linkage, Error *error)
{
    *linkage = (Linkage){.machine = elf->machine};
    /* A file of separate debug information keeps the headers but not what they point to. */
    const ElfSection *section = elf_section_named(elf, ".dynamic");
    if (section && section->size == 0)
        return true;
    EACH (const ElfSegment, segment, elf->segments) {
        Bytes table;
        if (segment->type == SEGMENT_DYNAMIC && segment->size > 0)
            return source_load(elf->source, segment->offset, segment->size, "its dynamic section",
                               arena, &table, error) &&
                   read_dynamic(elf, table, arena, linkage, error);
    }
    return true;
}

/* Code, symbols and debug information hold no GPU code, and are most of a large file. */
static bool may_hold_gpu_code(const ElfSection *section)
{
    static const char *const never[] = {
        ".debug", ".zdebug", ".eh_frame", ".gcc_except_table", ".gopclntab", REPLACED_SECTION};
    for (size_t i = 0; i < COUNT_OF(never); i++)
        if (str_starts(section->name, never[i]))
            return false;
    return section->type == SECTION_PROGRAM_DATA && !(section->flags & FLAG_CODE);
}

Region elf_constants(const Elf *elf)
{
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    EACH (const ElfSection, section, elf->sections)
        if (str_equal(section->name, ".rodata") || str_starts(section->name, ".rodata.")) {
            start = smaller(start, section->offset);
            end = larger(end, section->offset + section->size);
        }
    return end > start ? (Region){REGION_DATA, start, end - start, 0} : (Region){0};
}

bool elf_host_file(const Elf *elf, Arena *arena, HostFile *host, Error *error)
{
    *host = (HostFile){.is_object = elf->type == ELF_TYPE_OBJECT, .extent = elf->extent};
    EACH (const ElfSection, section, elf->sections) {
        Region region = {region_kind_of(section->name), section->offset, section->size,
                         section->address};
        if (str_equal(section->name, "pydata") || str_equal(section->name, ".staticx.archive"))
            host->cargo = region;
        host->has_amd_code |= str_equal(section->name, ".hip_fatbin") && region.size > 0;
        if (region.size > 0 && (region.kind != REGION_DATA || may_hold_gpu_code(section)))
            PUSH(arena, host->regions, region);
    }
    host->constants = elf_constants(elf);
    host->may_be_squeezed = elf->sections.count == 0;
    if (elf->sections.count == 0)
        PUSH(arena, host->regions,
             (Region){REGION_DATA, ELF_HEADER_SIZE, elf->extent - ELF_HEADER_SIZE, 0});
    return elf_linkage(elf, arena, &host->linkage, error);
}

bool elf_dynamic_symbols(const Elf *elf, const char *prefix, bool defined, Arena *arena,
                         Strings *names, Error *error)
{
    const ElfSection *table = elf_section_named(elf, ".dynsym");
    const ElfSection *text = elf_section_named(elf, ".dynstr");
    Bytes symbols;
    Bytes strings;
    if (!table || !text)
        return FAIL(error, "it has no table of dynamic symbols");
    if (!elf_load_section(elf, table, arena, &symbols, error) ||
        !elf_load_section(elf, text, arena, &strings, error))
        return false;
    for (size_t at = 0; at < symbols.size; at += ELF_SYMBOL_SIZE) {
        const char *name = bytes_string(strings, bytes_u32(symbols, at));
        if (str_starts(name, prefix) && (bytes_u16(symbols, at + 6) != 0) == defined)
            PUSH(arena, *names, name);
    }
    return true;
}

static uint64_t find_addend(Source relocations, uint64_t address)
{
    uint8_t buffer[RELOCATION_SIZE * 512];
    Bytes chunk;
    Error ignored;
    for (uint64_t offset = 0; offset < relocations.size; offset += sizeof buffer) {
        if (!source_peek(relocations, offset, buffer, sizeof buffer, &chunk, &ignored))
            break;
        for (size_t at = 0; at < chunk.size; at += RELOCATION_SIZE)
            if (bytes_u64(chunk, at) == address)
                return bytes_u64(chunk, at + 16);
    }
    return 0;
}

uint64_t elf_relocated_pointer(const Elf *elf, uint64_t address)
{
    EACH (const ElfSection, section, elf->sections)
        if (section->type == SECTION_RELOCATIONS && (section->flags & FLAG_LOADED))
            return find_addend(source_slice(elf->source, section->offset, section->size), address);
    return 0;
}
