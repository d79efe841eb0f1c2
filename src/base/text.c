#include "base/text.h"

#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

bool text_reserve(Text *text, size_t length)
{
    if (length < text->capacity - text->length)
        return true;
    size_t capacity = larger(text->length + length + 1, larger(text->capacity * 2, 64));
    char *data = arena_alloc(text->arena, capacity, 1);
    if (!data)
        return false;
    memcpy(data, text_string(text), text->length);
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_add_n(Text *text, const char *part, size_t length)
{
    if (!text_reserve(text, length))
        return;
    memcpy(text->data + text->length, part, length);
    text->length += length;
    text->data[text->length] = 0;
}

void text_add(Text *text, const char *part)
{
    text_add_n(text, part, strlen(part));
}

void text_addf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vprintf(text->arena, format, arguments));
    va_end(arguments);
}

void text_add_item(Text *text, const char *separator, const char *part)
{
    if (text->length > 0)
        text_add(text, separator);
    text_add(text, part);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

bool str_equal(const char *a, const char *b)
{
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

const char *str_after(const char *text, const char *prefix)
{
    for (; *prefix; prefix++, text++)
        if (*text != *prefix)
            return NULL;
    return text;
}

bool str_starts(const char *text, const char *prefix)
{
    return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

const char *str_find_within(const char *text, size_t most, const char *part)
{
    size_t at = bytes_find((Bytes){(const uint8_t *)text, strnlen(text, most)}, 0, part);
    return at == NOT_FOUND ? NULL : text + at;
}

const char *str_skip_space(const char *text)
{
    while (is_space(*text))
        text++;
    return text;
}

const char *str_trim(Arena *arena, const char *text)
{
    text = str_skip_space(text);
    size_t length = strlen(text);
    while (length > 0 && is_space(text[length - 1]))
        length--;
    return arena_copy_n(arena, text, length);
}

const char *str_lower(Arena *arena, const char *text)
{
    char *lower = arena_alloc(arena, strlen(text) + 1, 1);
    if (!lower)
        return "";
    for (size_t i = 0; text[i]; i++)
        lower[i] = to_lower(text[i]);
    return lower;
}

/* The pattern ends at a NUL or at `stop`. */
static bool glob_until(const char *pattern, char stop, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
            if (!*pattern || *pattern == stop)
                return true;
        } else if ((*pattern == *text && *text != stop) || *pattern == '?') {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = retry = *pattern == '?' ? retry + 1 : strchr(retry + 1, *pattern);
            if (!text)
                return false;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern || *pattern == stop;
}

bool str_glob(const char *pattern, const char *text)
{
    return glob_until(pattern, 0, text);
}

bool str_glob_any(const char *patterns, const char *text)
{
    while (*patterns) {
        if (glob_until(patterns, ' ', text))
            return true;
        while (*patterns && *patterns != ' ')
            patterns++;
        patterns = str_skip_space(patterns);
    }
    return false;
}

const char *str_replace(Arena *arena, const char *text, const char *old, const char *new)
{
    Text out = {.arena = arena};
    for (const char *at; *old && (at = strstr(text, old)) != NULL; text = at + strlen(old)) {
        text_add_n(&out, text, (size_t)(at - text));
        text_add(&out, new);
    }
    text_add(&out, text);
    return text_string(&out);
}

const char *str_value(Arena *arena, const char *text, const char *key)
{
    const char *value = text ? strstr(text, key) : NULL;
    if (!value)
        return NULL;
    value += strlen(key);
    return str_trim(arena, arena_copy_n(arena, value, strcspn(value, "\n")));
}

int str_number(const char *text)
{
    int number = 0;
    for (int digits = 0; is_digit(*text) && digits < 9; digits++)
        number = number * 10 + (*text++ - '0');
    return number;
}

size_t str_distance(const char *a, const char *b)
{
    enum {
        LONGEST = 32
    };
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return larger(rows, columns);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

bool str_is_plain(const char *text, const char *marks)
{
    for (const char *at = text; at && *at; at++)
        if (!is_alnum(*at) && !strchr(marks, *at))
            return false;
    return text && *text;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

Strings str_split(Arena *arena, const char *text, char separator)
{
    size_t count = 1;
    size_t length = 0;
    for (; text[length]; length++)
        count += text[length] == separator;
    char *copy = arena_alloc(arena, length + 1, 1);
    String *fields = arena_alloc(arena, count, sizeof *fields);
    if (!copy || !fields)
        return (Strings){0};
    memcpy(copy, text, length);
    fields[0] = copy;
    for (size_t i = 1; i < count; i++) {
        copy = strchr(copy, separator);
        *copy++ = '\0';
        fields[i] = copy;
    }
    return (Strings){fields, count, count};
}

const char *strings_join(Arena *arena, Strings strings, const char *separator)
{
    Text text = {.arena = arena};
    EACH (String, item, strings)
        text_add_item(&text, separator, *item);
    return text_string(&text);
}

const char *strings_list(Arena *arena, Strings strings, size_t most)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < strings.count && i < most; i++)
        text_add_item(&text, i + 1 == strings.count ? " and " : ", ", strings.items[i]);
    if (strings.count > most)
        text_addf(&text, " and %zu more", strings.count - most);
    return text_string(&text);
}

Strings strings_copy(Arena *arena, Strings strings)
{
    Strings copy = {0};
    EACH (const String, text, strings)
        PUSH(arena, copy, arena_copy(arena, *text));
    return copy;
}

bool strings_contain(Strings strings, const char *text)
{
    EACH (String, item, strings)
        if (str_equal(*item, text))
            return true;
    return false;
}

void strings_add_new(Arena *arena, Strings *strings, const char *text)
{
    if (!strings_contain(*strings, text))
        PUSH(arena, *strings, text);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const String *)a, *(const String *)b);
}

void strings_sort(Strings *strings)
{
    SORT(*strings, compare_strings);
    size_t kept = 0;
    EACH (String, item, *strings)
        if (kept == 0 || !str_equal(strings->items[kept - 1], *item))
            strings->items[kept++] = *item;
    strings->count = kept;
}

void strings_append(Arena *arena, Strings *strings, Strings more)
{
    EACH (const String, each, more)
        PUSH(arena, *strings, *each);
}

Strings strings_of(Arena *arena, const char *const *until_null)
{
    Strings strings = {0};
    for (; *until_null; until_null++)
        PUSH(arena, strings, *until_null);
    return strings;
}
