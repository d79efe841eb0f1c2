#include "scan/fast_inflate.h"

#ifdef CUWHY_ISAL

#include "base/bounds.h"
#include "scan/sniff.h"

#include <isa-l/igzip_lib.h>

#define LOCAL_HEADER_SIZE 30
#define CHECKSUM_FOLLOWS_DATA 8
#define CHUNK (256 * KIB)

typedef struct {
    struct inflate_state state;
    uint8_t in[CHUNK];
    uint8_t out[CHUNK];
} Inflater;

/* libarchive does not tell the checksum. It is in the header before the data, or right after it. */
static bool checksum_is(Source zip, uint64_t start, uint64_t end, uint32_t checksum)
{
    uint8_t buffer[4096];
    Bytes bytes;
    Error ignored;
    uint64_t reach = smaller(start, sizeof buffer);
    if (!source_peek(zip, start - reach, buffer, reach, &bytes, &ignored))
        return false;
    for (size_t at = 0; (at = bytes_find(bytes, at, ZIP_MAGIC)) != NOT_FOUND; at++) {
        if (at + LOCAL_HEADER_SIZE + bytes_u16(bytes, at + 26) + bytes_u16(bytes, at + 28) != reach)
            continue;
        if (!(bytes_u16(bytes, at + 6) & CHECKSUM_FOLLOWS_DATA))
            return bytes_u32(bytes, at + 14) == checksum;
        return source_peek(zip, end, buffer, 8, &bytes, &ignored) &&
               bytes_u32(bytes, bytes_has_text(bytes, 0, "PK\7\10") ? 4 : 0) == checksum;
    }
    return false;
}

static bool run(Inflater *inflater, Source zip, uint64_t start, uint64_t size, File *out)
{
    struct inflate_state *state = &inflater->state;
    isal_inflate_init(state);
    state->crc_flag = ISAL_GZIP_NO_HDR;
    uint64_t offset = start;
    Error ignored;
    while (state->block_state != ISAL_BLOCK_FINISH) {
        Bytes in = {0};
        if (state->avail_in == 0) {
            if (!source_peek(zip, offset, inflater->in, CHUNK, &in, &ignored) || in.size == 0)
                return false;
            offset += in.size;
            state->next_in = inflater->in;
            state->avail_in = (uint32_t)in.size;
        }
        state->next_out = inflater->out;
        state->avail_out = CHUNK;
        if (isal_inflate(state) != ISAL_DECOMP_OK || out->size > size ||
            !file_append(out, (Bytes){inflater->out, CHUNK - state->avail_out}, &ignored))
            return false;
    }
    uint64_t end = offset - state->avail_in - (uint64_t)state->read_in_length / 8;
    return out->size == size && checksum_is(zip, start, end, state->crc);
}

bool fast_inflate(Source zip, uint64_t offset, uint64_t size, File *out)
{
    Inflater *inflater = malloc(sizeof *inflater);
    bool ok = inflater && run(inflater, zip, offset, size, out);
    free(inflater);
    return ok;
}

#else

bool fast_inflate(Source zip, uint64_t offset, uint64_t size, File *out)
{
    (void)zip;
    (void)offset;
    (void)size;
    (void)out;
    return false;
}

#endif
