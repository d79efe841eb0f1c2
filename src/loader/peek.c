#include "loader/peek.h"

#include "loader/elf_file.h"

#define LONGEST_TEXT 64

static const char *find_text(Arena *arena, Source source, const char *start)
{
    uint8_t buffer[LONGEST_TEXT];
    uint64_t at;
    Bytes text;
    Error ignored;
    if (!source_find(source, start, &at, &ignored) ||
        !source_peek(source, at, buffer, sizeof buffer, &text, &ignored) || text.size == 0)
        return NULL;
    return arena_copy_n(arena, (const char *)buffer, text.size);
}

const char *text_in_program(Arena *arena, const char *path, const char *start)
{
    ElfFile file;
    if (!elf_file_open(path, &file))
        return NULL;
    const char *text = find_text(arena, elf_file_constants(&file), start);
    elf_file_close(&file, arena);
    return text;
}

bool has_section(const char *path, const char *name)
{
    ElfFile file;
    if (!elf_file_open(path, &file))
        return false;
    bool has = file.is_elf && elf_section_named(&file.elf, name);
    elf_file_close(&file, NULL);
    return has;
}
