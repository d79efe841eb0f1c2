/* A range of bytes that is read on demand: a file, a part of one, or memory. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

typedef bool SourceReader(const void *context, uint64_t offset, void *buffer, size_t length,
                          Error *error);

typedef struct {
    SourceReader *read;
    const void *context;
    uint64_t start; /* in the outermost source, so that offsets can be told to the user */
    uint64_t size;
} Source;

Source source_of_memory(Bytes bytes);

/* Counts what is read through a source. Several threads may read through it. */
typedef struct {
    Source inner;
    _Atomic uint64_t bytes;
    _Atomic uint64_t reads;
} Meter;

/* Valid while `meter` stays in place. */
Source source_metered(Source source, Meter *meter);

/* The part of the range that exists. */
Source source_slice(Source source, uint64_t offset, uint64_t length);

/* Fails with "truncated" unless the whole range exists. `what` names it in that message. */
MUST_CHECK bool source_require(Source source, uint64_t offset, uint64_t length, const char *what,
                               Error *error);

/* Reads as much of `capacity` as exists. */
MUST_CHECK bool source_peek(Source source, uint64_t offset, uint8_t *buffer, size_t capacity,
                            Bytes *out, Error *error);

/* Reads a whole table into the arena, and appends a NUL that `out` does not count. */
MUST_CHECK bool source_load(Source source, uint64_t offset, uint64_t length, const char *what,
                            Arena *arena, Bytes *out, Error *error);

/* Zeros, with no room at all if memory ran out. */
Buffer buffer_new(Arena *arena, size_t size);

/* A multiple of a relocation's size, so that none is split between two chunks. */
#define SOURCE_CHUNK ((size_t)24 * 4096)
typedef bool ChunkHandler(void *context, Bytes chunk, Error *error);
/* Hands all of a source to `handle`, in order and in chunks of that size. */
MUST_CHECK bool source_stream(Source source, ChunkHandler *handle, void *context, Error *error);
/* The offset of the first `text`, which is short; or the size of the source. */
MUST_CHECK bool source_find(Source source, const char *text, uint64_t *offset, Error *error);
/* The NUL-terminated string at `offset`, or NULL if there is none within 128 KiB. */
const char *source_string(Source source, uint64_t offset, Arena *arena);
