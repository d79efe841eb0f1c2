/*
 * Memory that is freed all at once.
 *
 * Running out is sticky: the arena remembers it, strings made afterwards are empty and lists stop
 * growing. Code in between need not check each step; the owner of the arena checks `exhausted`
 * before it trusts anything that was built in it.
 */
#pragma once

#include "base/attributes.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/* Ready to use when zeroed. One thread at a time. */
typedef struct {
    ArenaBlock *blocks;
    bool exhausted;
} Arena;

/* Zeroed memory, or NULL. */
MUST_CHECK void *arena_alloc(Arena *arena, size_t count, size_t size);

/* These never return NULL, except that arena_copy passes NULL through. */
const char *arena_copy(Arena *arena, const char *text);
const char *arena_copy_n(Arena *arena, const char *text, size_t length);
const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Moves all that `other` holds into `arena`, and leaves `other` empty. */
void arena_adopt(Arena *arena, Arena *other);

void arena_free(Arena *arena);

/* Frees a short-lived arena, and tells `parent` if it had run out. */
void arena_free_into(Arena *scratch, Arena *parent);
