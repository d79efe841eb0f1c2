#include "formats/python.h"

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

#define NAME_MARKS "_."
#define BINARIES "*.so *.so.* *.dll *.pyd *.ptx *.cubin *.fatbin"

/* Past a string literal. One with single quotes ends with its line at the latest. */
static const char *skip_string(const char *at)
{
    char quote = *at;
    bool is_long = at[1] == quote && at[2] == quote;
    const char stops[] = {quote, '\\', is_long ? 0 : '\n', 0};
    for (at += is_long ? 3 : 1; *(at += strcspn(at, stops)) && *at != '\n'; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == quote && (!is_long || (at[1] == quote && at[2] == quote)))
            return at + (is_long ? 3 : 1);
    }
    return at;
}

static const char *statement_end(const char *at)
{
    for (size_t depth = 0; *(at += strcspn(at, "\n\"'#\\()[]{}")) && (*at != '\n' || depth > 0);) {
        if (*at == '"' || *at == '\'') {
            at = skip_string(at);
        } else if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (*at == '\\') {
            at += at[1] == '\r' && at[2] ? 3 : at[1] ? 2 : 1;
        } else {
            depth += strchr("([{", *at) != NULL;
            depth -= depth > 0 && strchr(")]}", *at);
            at++;
        }
    }
    return at;
}

/* The next place of each mark that can carry a statement past its line. */
typedef struct {
    const char *places[3];
    const char *end;
} Marks;

/* Each is looked for only once it has been passed, so the text is searched once for each. */
static const char *next_mark(Marks *marks, const char *at)
{
    const char *first = marks->end;
    for (size_t i = 0; i < COUNT_OF(marks->places); i++) {
        const char **place = &marks->places[i];
        if (!*place || *place < at) {
            *place = memchr(at, "\"'\\"[i], (size_t)(marks->end - at));
            *place = *place ? *place : marks->end;
        }
        first = *place < first ? *place : first;
    }
    return first;
}

/* Most lines are indented, and can neither load anything at the start nor open a string. */
static const char *skip_plain_lines(Marks *marks, const char *at)
{
    const char *mark = next_mark(marks, at);
    for (const char *end; (*at == ' ' || *at == '\t' || *at == '\n') &&
                          (end = memchr(at, '\n', (size_t)(mark - at)));)
        at = end + 1;
    return at;
}

/* The next name or "*", or NULL. */
static const char *next_name(Arena *arena, const char **at, const char *end)
{
    while (*at < end && !is_alnum(**at) && !strchr(NAME_MARKS "*;", **at))
        *at += **at == '#' ? strcspn(*at, "\n") : 1;
    const char *start = *at;
    while (*at < end && (is_alnum(**at) || strchr(NAME_MARKS "*", **at)))
        (*at)++;
    return *at > start ? arena_copy_n(arena, start, (size_t)(*at - start)) : NULL;
}

/* What follows "from x import" may be a module of x, or just a name in it. */
static void read_import(Arena *arena, const char *at, const char *end, Strings *loads)
{
    Arena scratch = {0};
    const char *from =
        str_equal(next_name(&scratch, &at, end), "from") ? next_name(&scratch, &at, end) : NULL;
    if (from)
        PUSH(arena, *loads, arena_copy(arena, from));
    const char *dot = from && !str_ends(from, ".") ? "." : "";
    for (const char *name; (name = next_name(&scratch, &at, end)) != NULL;) {
        if (str_equal(name, "as"))
            next_name(&scratch, &at, end);
        else if (!str_equal(name, "import") && *name != '*')
            PUSH(arena, *loads,
                 strings_join(arena, STRINGS(&scratch, from ? from : "", name), dot));
    }
    arena_free_into(&scratch, arena);
}

static void read_binary_names(Arena *arena, const char *at, const char *end, Strings *loads)
{
    while ((at += strcspn(at, "\"'\n")) < end) {
        const char *after = *at == '\n' ? at + 1 : skip_string(at);
        size_t length = larger((size_t)(after - at), 2) - 2;
        char text[256] = "";
        /* Tables hold strings by the thousand, and few have a dot. */
        if (length < sizeof text && memchr(at + 1, '.', length) && !memchr(at + 1, ' ', length))
            memcpy(text, at + 1, length);
        if (*text && str_glob_any(BINARIES, text))
            PUSH(arena, *loads, arena_printf(arena, "/%s", path_name(text)));
        at = after;
    }
}

Strings python_loads(Arena *arena, const char *source)
{
    Strings loads = {0};
    Marks marks = {.end = source + strlen(source)};
    for (const char *at = source; *(at = skip_plain_lines(&marks, at));) {
        const char *end = statement_end(at);
        if (str_starts(at, "import ") || str_starts(at, "from "))
            read_import(arena, at, end, &loads);
        else if ((is_letter(*at) || *at == '_') && !str_starts(at, "def ") &&
                 !str_starts(at, "if "))
            read_binary_names(arena, at, end, &loads);
        at = end + (*end != 0);
    }
    return loads;
}

bool python_opens_library(const char *line)
{
    return str_glob_any("*CDLL(* *WinDLL(* *LoadLibrary* *dlopen(* *load_library(* *find_library(*",
                        line);
}
