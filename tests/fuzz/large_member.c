/*
 * A recipe has a letter and a number on each line:
 *
 *     c  a container's header with that size      x  a changed bit in the member
 *     e  an entry with a cubin of that size       d  a changed bit in the zip file
 *     p  an entry with PTX                        k  bytes cut from the zip file's end
 *     z  an entry with PTX packed by zstd         s  a size for the zip file's directory to state
 *     f  bytes that are no fat binary             l  zlib's level
 *     r  a read around that offset                t  a trailer with the checksum; 1 gives it a
 * magic j  threads
 */
#include "large_member.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/fatbin.h"
#include "formats/fatbin_layout.h"
#include "scan/unpack.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define LARGEST_MEMBER (4 * MIB)
#define MOST_LINES 64
#define ZIP_HEADER_SIZE 31 /* with a name of one letter */
#define READ_SIZE (20 * KIB)

typedef struct {
    char letter;
    uint64_t number;
} Line;

typedef VEC(Line) Recipe;

static Recipe recipe_of(Arena *arena, const char *text)
{
    Recipe recipe = {0};
    Strings lines = str_split(arena, text, '\n');
    EACH (const String, line, lines)
        if (**line && recipe.count < MOST_LINES)
            PUSH(arena, recipe, (Line){**line, strtoull(*line + 1, NULL, 10)});
    return recipe;
}

static uint64_t setting(Recipe recipe, char letter, uint64_t usual)
{
    EACH (const Line, line, recipe)
        if (line->letter == letter)
            return line->number;
    return usual;
}

static void change_bits(Recipe recipe, char letter, Buffer buffer)
{
    EACH (const Line, line, recipe)
        if (line->letter == letter && buffer.size > 0)
            buffer.data[line->number / 8 % buffer.size] ^= (uint8_t)(1U << (line->number % 8));
}

/* Returns how many bytes the line adds. */
static uint64_t put_line(Buffer out, uint64_t at, Line line)
{
    uint64_t size = smaller(line.number, LARGEST_MEMBER);
    if (line.letter == 'c') {
        buffer_write(out, at, (Bytes){(const uint8_t *)FATBIN_START, 8});
        buffer_put(out, at + 8, 8, line.number);
        return CONTAINER_HEADER_SIZE;
    }
    if (!strchr("epz", line.letter))
        return line.letter == 'f' ? size : 0;
    buffer_put(out, at, 2, line.letter == 'e' ? KIND_CUBIN : KIND_PTX);
    buffer_put(out, at + 4, 4, ENTRY_HEADER_SIZE);
    buffer_put(out, at + 8, 8, line.number);
    buffer_put(out, at + 16, 4, line.letter == 'z' ? line.number : 0);
    buffer_put(out, at + 28, 4, 80);
    buffer_put(out, at + 40, 8, line.letter == 'z' ? FLAG_ZSTD : 0);
    buffer_put(out, at + 56, 8, 4 * line.number);
    return ENTRY_HEADER_SIZE + size;
}

static Bytes member_of(Arena *arena, Recipe recipe)
{
    uint64_t size = 0;
    EACH (const Line, line, recipe)
        size += put_line((Buffer){0}, size, *line);
    Buffer member = buffer_new(arena, smaller(size, LARGEST_MEMBER));
    /* No two blocks are alike, so one in the wrong place shows. */
    for (uint64_t at = 0; at < member.size; at += 4 * KIB - 1)
        buffer_put(member, at, 4, at);
    size = 0;
    EACH (const Line, line, recipe)
        size += put_line(member, size, *line);
    change_bits(recipe, 'x', member);
    return buffer_bytes(member);
}

static uint64_t deflate_into(Buffer zip, Bytes member, int level)
{
    z_stream stream = {.next_in = member.data,
                       .avail_in = (uInt)member.size,
                       .next_out = zip.data + ZIP_HEADER_SIZE,
                       .avail_out = (uInt)(zip.size - ZIP_HEADER_SIZE)};
    if (deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK ||
        deflate(&stream, Z_FINISH) != Z_STREAM_END)
        abort();
    deflateEnd(&stream);
    return stream.total_out;
}

static Bytes zip_of(Arena *arena, Recipe recipe, Bytes member)
{
    Buffer zip = buffer_new(arena, compressBound(member.size) + KIB);
    uint64_t packed_size = deflate_into(zip, member, (int)(setting(recipe, 'l', 1) % 4));
    uint64_t end = ZIP_HEADER_SIZE + packed_size;
    uint64_t trailer = setting(recipe, 't', 0);
    uint64_t facts = trailer == 0 ? 14 : trailer == 1 ? end + 4 : end;
    buffer_write(zip, 0, bytes_of(ZIP_MAGIC "\24"));
    buffer_put(zip, 6, 2, trailer ? 8 : 0);
    buffer_put(zip, 8, 2, Z_DEFLATED);
    buffer_put(zip, 26, 2, 1);
    buffer_put(zip, 30, 1, 'k');
    buffer_write(zip, end, bytes_of("PK\7\10"));
    buffer_put(zip, facts, 4, crc32(0, member.data, (uInt)member.size));
    buffer_put(zip, facts + 4, 4, packed_size);
    buffer_put(zip, facts + 8, 4, member.size);
    zip.size = end + 64 - smaller(setting(recipe, 'k', 0), end);
    change_bits(recipe, 'd', zip);
    return buffer_bytes(zip);
}

static void require_same(Source whole, Bytes member, uint64_t offset, Buffer room)
{
    Bytes read;
    Error error;
    Bytes expected = bytes_slice(member, offset, room.size);
    if (!source_peek(whole, offset, room.data, room.size, &read, &error) ||
        read.size != expected.size || !bytes_match(read, 0, expected.data, expected.size))
        abort();
}

/* The recipe's reads bring some chunks back out of turn, and the last one all the others. */
static void require_reads(Arena *arena, Recipe recipe, Source whole, Bytes member)
{
    Buffer room = buffer_new(arena, larger(member.size + 1, READ_SIZE));
    EACH (const Line, line, recipe)
        if (line->letter == 'r')
            require_same(whole, member, line->number, (Buffer){room.data, READ_SIZE});
    require_same(whole, member, 0, room);
}

bool read_large_member(Bytes text)
{
    Arena arena = {0};
    Recipe recipe = recipe_of(&arena, (const char *)text.data);
    Bytes member = member_of(&arena, recipe);
    Whereabouts zipped = {source_of_memory(zip_of(&arena, recipe, member)), .is_zipped = true,
                          .size = setting(recipe, 's', member.size)};
    bool is_sound = zipped.size == member.size && !setting(recipe, 'k', 0) &&
                    setting(recipe, 'd', UINT64_MAX) == UINT64_MAX;
    Crew crew;
    crew_begin(&crew, setting(recipe, 'j', 1));
    Source whole;
    Error error;
    Unpack *unpack = unpack_open_located(zipped, (InflateOptions){&crew, .skims = true}, &error);
    bool is_read = unpack && unpack_whole(unpack, &whole, &error);
    if (is_read)
        require_reads(&arena, recipe, whole, member);
    else if (is_sound && !unpack_lacked_room(unpack))
        abort();
    unpack_close(unpack);
    arena_free(&arena);
    return is_read;
}
