#include "formats/payload.h"

#include "base/bounds.h"

#include <lz4.h>
#include <zstd.h>

/* LZ4 cannot shrink anything by more than this, so a larger claim needs no buffer to refute. */
#define LZ4_BEST_RATIO 256
/* zstd gives nothing until it has a whole block. */
#define ZSTD_BLOCK (128 * KIB)
/* For headers, and for a run of literals that goes on past what is wanted. */
#define SLACK (4 * KIB)

static bool reserve(uint8_t **buffer, size_t *capacity, size_t size)
{
    if (*buffer && size <= *capacity)
        return true;
    free(*buffer);
    *buffer = malloc(size + 1);
    *capacity = size;
    return *buffer != NULL;
}

static bool unpack_lz4(Bytes packed, uint8_t *out, size_t wanted, bool is_whole)
{
    const char *in = (const char *)packed.data;
    int size = (int)wanted;
    if (is_whole)
        return LZ4_decompress_safe(in, (char *)out, (int)packed.size, size) == size;
    return LZ4_decompress_safe_partial(in, (char *)out, (int)packed.size, size, size) == size;
}

static bool unpack_zstd(ZSTD_DCtx *context, Bytes packed, void *out, size_t wanted, bool is_whole)
{
    if (is_whole)
        return ZSTD_decompressDCtx(context, out, wanted, packed.data, packed.size) == wanted;
    ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
    ZSTD_inBuffer input = {packed.data, packed.size, 0};
    ZSTD_outBuffer output = {out, wanted, 0};
    return !ZSTD_isError(ZSTD_decompressStream(context, &output, &input)) && output.pos == wanted;
}

static bool unpack(Unpacker *unpacker, const Entry *entry, Bytes packed, size_t wanted)
{
    bool is_whole = wanted == entry->unpacked_size;
    if (entry->compression == COMPRESSION_LZ4)
        return unpack_lz4(packed, unpacker->unpacked, wanted, is_whole);
    return unpack_zstd(unpacker->zstd, packed, unpacker->unpacked, wanted, is_whole);
}

uint64_t payload_stored_size(const Entry *entry, uint64_t wanted)
{
    uint64_t most = wanted + wanted / 128 + SLACK;
    most += entry->compression == COMPRESSION_ZSTD ? ZSTD_BLOCK : 0;
    return wanted >= entry->unpacked_size ? entry->stored_size : smaller(entry->stored_size, most);
}

bool payload_open(Unpacker *unpacker, Source build, const Entry *entry, uint64_t wanted,
                  Source *payload, Error *error)
{
    Source stored = source_slice(build, entry->offset, entry->stored_size);
    if (entry->compression == COMPRESSION_NONE) {
        *payload = source_slice(stored, 0, wanted);
        return true;
    }
    if (entry->compression == COMPRESSION_UNKNOWN)
        return FAIL(error, "packed in a way that is newer than my tables");
    if (stored.size > MAX_UNPACKED_ENTRY || (entry->compression == COMPRESSION_LZ4 &&
                                             entry->unpacked_size / LZ4_BEST_RATIO > stored.size))
        return FAIL(error, "corrupt: its sizes are impossible");
    wanted = smaller(wanted, entry->unpacked_size);
    size_t packed_size = smaller(stored.size, payload_stored_size(entry, wanted));
    if (entry->compression == COMPRESSION_ZSTD && !unpacker->zstd)
        unpacker->zstd = ZSTD_createDCtx();
    if ((entry->compression == COMPRESSION_ZSTD && !unpacker->zstd) ||
        !reserve(&unpacker->packed, &unpacker->packed_capacity, packed_size) ||
        !reserve(&unpacker->unpacked, &unpacker->unpacked_capacity, wanted))
        return FAIL_NO_MEMORY(error);
    Bytes packed;
    if (!source_peek(stored, 0, unpacker->packed, packed_size, &packed, error))
        return false;
    if (!unpack(unpacker, entry, packed, wanted))
        return FAIL(error, "corrupt: its %s data does not unpack",
                    compression_name(entry->compression));
    *payload = source_of_memory((Bytes){unpacker->unpacked, wanted});
    return true;
}

void unpacker_free(Unpacker *unpacker)
{
    ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker->packed);
    free(unpacker->unpacked);
    *unpacker = (Unpacker){0};
}
