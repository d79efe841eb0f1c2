/* Strings: tests, splitting, joining and quoting. Letters and digits are ASCII in any locale. */
#pragma once

#include "base/vec.h"

/* A string under construction. Zeroed but for `arena`, it is empty. */
typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
} Text;

/* Makes room for `length` more bytes. */
bool text_reserve(Text *text, size_t length);
void text_add_n(Text *text, const char *part, size_t length);
void text_add(Text *text, const char *part);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds `part`, after `separator` unless it is the first. */
void text_add_item(Text *text, const char *separator, const char *part);
const char *text_string(const Text *text);

static inline bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(int c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_alnum(int c)
{
    return is_digit(c) || is_letter(c);
}

static inline bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* NULL equals only NULL. */
bool str_equal(const char *a, const char *b);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
/* What follows `prefix`, or NULL if `text` does not start with it. */
const char *str_after(const char *text, const char *prefix);
/* The first `part` that lies wholly within the first `most` bytes, or NULL. */
const char *str_find_within(const char *text, size_t most, const char *part);
const char *str_skip_space(const char *text);
const char *str_trim(Arena *arena, const char *text);
const char *str_lower(Arena *arena, const char *text);
/* Matches a pattern in which `*` stands for any text and `?` for one character. */
bool str_glob(const char *pattern, const char *text);
/* Whether any of `patterns`, which are separated by spaces, matches. */
bool str_glob_any(const char *patterns, const char *text);
const char *str_replace(Arena *arena, const char *text, const char *old, const char *new);
/* The trimmed rest of the line after the first `key`, or NULL. `text` may be NULL. */
const char *str_value(Arena *arena, const char *text, const char *key);
/* The number that `text` starts with, or 0. */
int str_number(const char *text);
/* Whether it has only letters, digits and these marks, and is neither NULL nor empty. */
bool str_is_plain(const char *text, const char *marks);
/* Edits needed to turn one short word into the other; a swap of neighbours counts once. */
size_t str_distance(const char *a, const char *b);

/* "" for 1, else "s". */
const char *plural(size_t count);

/* Empty fields are kept. */
Strings str_split(Arena *arena, const char *text, char separator);
const char *strings_join(Arena *arena, Strings strings, const char *separator);
/* "a, b and c", with at most `most` names and a count of the rest. */
const char *strings_list(Arena *arena, Strings strings, size_t most);
/* The strings too, not only the list. */
Strings strings_copy(Arena *arena, Strings strings);
void strings_append(Arena *arena, Strings *strings, Strings more);
/* A new list of these strings, which are not copied. */
#define STRINGS(arena, ...) strings_of(arena, (const char *const[]){__VA_ARGS__, NULL})
Strings strings_of(Arena *arena, const char *const *until_null);
bool strings_contain(Strings strings, const char *text);
void strings_add_new(Arena *arena, Strings *strings, const char *text);
/* Sorts, and drops repeats. */
void strings_sort(Strings *strings);
