#include "formats/ar.h"

#include "base/text.h"

#include <inttypes.h>

#define HEADER_SIZE 60

static uint64_t decimal_field(Bytes field)
{
    uint64_t value = 0;
    for (size_t i = 0; is_digit(bytes_u8(field, i)); i++)
        value = value * 10 + (uint64_t)(bytes_u8(field, i) - '0');
    return value;
}

bool ar_read_member(Source archive, uint64_t offset, ArMember *member, Error *error)
{
    uint8_t buffer[HEADER_SIZE];
    Bytes header;
    if (!source_require(archive, offset, HEADER_SIZE, "an archive member", error) ||
        !source_peek(archive, offset, buffer, sizeof buffer, &header, error))
        return false;
    if (!bytes_has_text(header, 58, "`\n") || !is_digit(bytes_u8(header, 48)))
        return FAIL(error, "corrupt: no archive member at byte %" PRIu64, offset);
    uint64_t size = decimal_field(bytes_slice(header, 48, 10));
    offset += HEADER_SIZE;
    if (!source_require(archive, offset, size, "an archive member", error))
        return false;
    /* BSD's ar puts a long name in front of the contents. */
    uint64_t name_size = 0;
    if (bytes_has_text(header, 0, "#1/"))
        name_size = smaller(size, decimal_field(bytes_slice(header, 3, 13)));
    bool is_table = bytes_u8(header, 0) == '/' && !is_digit(bytes_u8(header, 1));
    *member = (ArMember){.offset = offset + name_size,
                         .size = is_table ? 0 : size - name_size,
                         .next = offset + size + size % 2};
    return true;
}

static uint64_t big_endian_u32(Source source, uint64_t offset)
{
    uint8_t buffer[4];
    Bytes bytes;
    Error ignored;
    uint64_t value = 0;
    if (source_peek(source, offset, buffer, sizeof buffer, &bytes, &ignored))
        for (size_t i = 0; i < sizeof buffer; i++)
            value = value << 8 | bytes_u8(bytes, i);
    return value;
}

bool ar_check_index(Source archive, Error *error)
{
    uint8_t buffer[2];
    Bytes name;
    if (!source_peek(archive, AR_FIRST_MEMBER, buffer, sizeof buffer, &name, error))
        return false;
    if (!bytes_has_text(name, 0, "/ "))
        return true;
    uint64_t index = AR_FIRST_MEMBER + HEADER_SIZE;
    uint64_t symbols = big_endian_u32(archive, index);
    return symbols == 0 || source_require(archive, big_endian_u32(archive, index + 4 * symbols),
                                          HEADER_SIZE, "the members that its index names", error);
}
