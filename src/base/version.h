/* Dotted numbers: toolkits (12.4), PTX versions (8.4) and drivers (535.161.07). */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* Unknown when zeroed. */
typedef struct {
    uint16_t major;
    uint16_t minor;
    uint16_t patch;
    uint16_t parts; /* how many of the three were given */
} Version;

static inline Version version_of(unsigned major, unsigned minor)
{
    return (Version){.major = (uint16_t)major, .minor = (uint16_t)minor, .parts = 2};
}

static inline bool version_known(Version version)
{
    return version.parts > 0;
}

/* From the number by which CUDA's interfaces tell it: 12040 is 12.4. */
static inline Version version_of_cuda_number(unsigned number)
{
    return version_of(number / 1000, number % 1000 / 10);
}

static inline bool version_same_minor(Version a, Version b)
{
    return a.major == b.major && a.minor == b.minor;
}

/* Reads the version that `text` starts with. `end` may be NULL. */
Version version_scan(const char *text, const char **end);
/* Unknown for NULL. */
Version version_parse(const char *text);

/* Compares the parts that both have, so 535 equals 535.161.07. Unknown is lowest. */
int version_compare(Version a, Version b);
Version version_max(Version a, Version b);

/* "12.4", or NULL if unknown. */
const char *version_text(Arena *arena, Version version);
