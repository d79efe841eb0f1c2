#include "machine/peek.h"

#include "base/bounds.h"
#include "formats/elf.h"
#include "os/file.h"

#define CHUNK (128 * KIB)
#define LONGEST_TEXT 64

static const char *find_text(Arena *arena, Source source, const char *start, Arena *scratch)
{
    uint8_t *buffer = arena_alloc(scratch, CHUNK + LONGEST_TEXT, 1);
    Bytes chunk;
    Error ignored;
    for (uint64_t offset = 0; buffer && offset < source.size; offset += CHUNK) {
        if (!source_peek(source, offset, buffer, CHUNK + LONGEST_TEXT, &chunk, &ignored))
            break;
        size_t at = bytes_find(chunk, 0, start);
        if (at < CHUNK)
            return arena_copy_n(arena, (const char *)buffer + at,
                                smaller(LONGEST_TEXT, chunk.size - at));
    }
    return NULL;
}

const char *text_in_program(Arena *arena, const char *path, const char *start)
{
    File file;
    Error ignored;
    if (!file_open(path, &file, &ignored))
        return NULL;
    Arena scratch = {0};
    Source source = file_source(&file);
    Elf elf;
    const ElfSection *constants =
        elf_read(source, &scratch, &elf, &ignored) ? elf_section_named(&elf, ".rodata") : NULL;
    if (constants)
        source = source_slice(source, constants->offset, constants->size);
    const char *text = find_text(arena, source, start, &scratch);
    arena_free_into(&scratch, arena);
    file_close(&file);
    return text;
}

bool has_section(const char *path, const char *name)
{
    File file;
    Error ignored;
    if (!file_open(path, &file, &ignored))
        return false;
    Arena scratch = {0};
    Elf elf;
    bool has =
        elf_read(file_source(&file), &scratch, &elf, &ignored) && elf_section_named(&elf, name);
    arena_free(&scratch);
    file_close(&file);
    return has;
}
