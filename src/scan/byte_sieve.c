#include "scan/byte_sieve.h"

/* GCC for Windows does not align the stack for these vectors (its bug 54412). */
#if defined(__x86_64__) && defined(__ELF__)
#define HAS_VECTORS
#include <immintrin.h>
#endif

ByteSieve byte_sieve_of(const char *const *texts, size_t count)
{
    ByteSieve sieve = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t place = 0; place < SIEVE_DEPTH; place++) {
            uint8_t byte = (uint8_t)texts[i][place];
            uint8_t bit = (uint8_t)(1U << (i % 8));
            sieve.by_byte[place][byte] |= bit;
            sieve.by_low_half[place][byte % 16] |= bit;
            sieve.by_high_half[place][byte / 16] |= bit;
        }
    }
    return sieve;
}

#ifdef HAS_VECTORS

#define WIDTH 32
#define LOOK_UP(table, halves)                                                                     \
    _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table))),    \
                        _mm256_and_si256(halves, _mm256_set1_epi8(15)))
#define BYTES_AT(at) _mm256_loadu_si256((const __m256i *)(at))
#define FITTING(sieve, at, place)                                                                  \
    _mm256_and_si256(                                                                              \
        LOOK_UP((sieve)->by_low_half[place], BYTES_AT((at) + (place))),                            \
        LOOK_UP((sieve)->by_high_half[place], _mm256_srli_epi16(BYTES_AT((at) + (place)), 4)))

__attribute__((target("avx2"))) static size_t
skip_with_avx2(const ByteSieve *sieve, const uint8_t *bytes, size_t from, size_t end)
{
    for (; from + WIDTH <= end; from += WIDTH) {
        const uint8_t *at = bytes + from;
        __m256i pairs = _mm256_and_si256(FITTING(sieve, at, 0), FITTING(sieve, at, 1));
        if (_mm256_testz_si256(pairs, pairs))
            continue;
        unsigned misses = (unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(
            _mm256_and_si256(pairs, FITTING(sieve, at, 2)), _mm256_setzero_si256()));
        if (misses != UINT32_MAX)
            return from + (size_t)__builtin_ctz(~misses);
    }
    return from;
}

#endif

size_t byte_sieve_next(const ByteSieve *sieve, Bytes bytes, size_t from, size_t end)
{
    size_t last = smaller(end, larger(bytes.size, SIEVE_DEPTH - 1) - (SIEVE_DEPTH - 1));
#ifdef HAS_VECTORS
    if (__builtin_cpu_supports("avx2"))
        from = skip_with_avx2(sieve, bytes.data, from, last);
#endif
    for (const uint8_t *at = bytes.data + from; from < last; from++, at++)
        if (sieve->by_byte[0][at[0]] & sieve->by_byte[1][at[1]] & sieve->by_byte[2][at[2]])
            return from;
    return end;
}
