#include "base/source.h"

#include "base/bounds.h"

#include <inttypes.h>
#include <string.h>

static bool read_memory(const void *context, uint64_t offset, void *buffer, size_t length,
                        Error *error)
{
    (void)error;
    memcpy(buffer, (const uint8_t *)context + offset, length);
    return true;
}

Source source_of_memory(Bytes bytes)
{
    return (Source){.read = read_memory, .context = bytes.data, .size = bytes.size};
}

static bool read_metered(const void *context, uint64_t offset, void *buffer, size_t length,
                         Error *error)
{
    Meter *meter = (Meter *)context;
    meter->bytes += length;
    meter->reads++;
    return meter->inner.read(meter->inner.context, offset, buffer, length, error);
}

Source source_metered(Source source, Meter *meter)
{
    meter->inner = source;
    return (Source){read_metered, meter, source.start, source.size};
}

Source source_slice(Source source, uint64_t offset, uint64_t length)
{
    offset = smaller(offset, source.size);
    source.start += offset;
    source.size = smaller(length, source.size - offset);
    return source;
}

bool source_require(Source source, uint64_t offset, uint64_t length, const char *what, Error *error)
{
    if (range_fits(offset, length, source.size))
        return true;
    return FAIL(error, "truncated or corrupt: it ends at byte %" PRIu64 ", before the end of %s",
                source.size, what);
}

bool source_peek(Source source, uint64_t offset, uint8_t *buffer, size_t capacity, Bytes *out,
                 Error *error)
{
    Source part = source_slice(source, offset, capacity);
    *out = (Bytes){buffer, 0};
    if (part.size > 0 && !part.read(part.context, part.start, buffer, part.size, error))
        return false;
    out->size = part.size;
    return true;
}

bool source_load(Source source, uint64_t offset, uint64_t length, const char *what, Arena *arena,
                 Bytes *out, Error *error)
{
    if (!source_require(source, offset, length, what, error))
        return false;
    if (length > MAX_TABLE)
        return FAIL(error, "%s is over the limit of %" PRIu64 " MiB", what, MAX_TABLE / MIB);
    uint8_t *buffer = arena_alloc(arena, length + 1, 1);
    if (!buffer)
        return FAIL_NO_MEMORY(error);
    return source_peek(source, offset, buffer, length, out, error);
}

const char *source_string(Source source, uint64_t offset, Arena *arena)
{
    /* Bazel writes search paths of 20 kB and more. */
    uint8_t buffer[256 * 8 * 8 * 8];
    Bytes bytes;
    Error ignored;
    for (size_t size = 256; size <= sizeof buffer; size *= 8)
        if (source_peek(source, offset, buffer, size, &bytes, &ignored) &&
            memchr(buffer, 0, bytes.size))
            return arena_copy(arena, (const char *)buffer);
    return NULL;
}

Buffer buffer_new(Arena *arena, size_t size)
{
    uint8_t *data = arena_alloc(arena, size, 1);
    return (Buffer){data, data ? size : 0};
}

bool source_stream(Source source, ChunkHandler *handle, void *context, Error *error)
{
    uint8_t buffer[SOURCE_CHUNK];
    for (uint64_t offset = 0; offset < source.size; offset += sizeof buffer) {
        Bytes chunk;
        if (!source_peek(source, offset, buffer, sizeof buffer, &chunk, error) ||
            !handle(context, chunk, error))
            return false;
    }
    return true;
}

bool source_find(Source source, const char *text, uint64_t *offset, Error *error)
{
    uint8_t buffer[32 * KIB];
    for (*offset = 0; *offset < source.size; *offset += sizeof buffer - strlen(text)) {
        Bytes chunk;
        if (!source_peek(source, *offset, buffer, sizeof buffer, &chunk, error))
            return false;
        size_t at = bytes_find(chunk, 0, text);
        if (at != NOT_FOUND) {
            *offset += at;
            return true;
        }
    }
    *offset = source.size;
    return true;
}
