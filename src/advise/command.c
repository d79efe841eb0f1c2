#include "advise/command.h"

#include "base/bytes.h"
#include "base/text.h"

#include <string.h>

static void add_blank(Blanks *blanks, const char *name, const char *value, bool is_quoted)
{
    if (!value)
        return;
    PUSH(blanks->arena, blanks->values, value);
    PUSH(blanks->arena, blanks->is_quoted, is_quoted);
    if (!blanks->arena->exhausted)
        PUSH(blanks->arena, blanks->names, name);
}

void blank_text(Blanks *blanks, const char *name, const char *value)
{
    add_blank(blanks, name, value, false);
}

void blank_words(Blanks *blanks, const char *name, const char *words)
{
    add_blank(blanks, name, words, true);
}

const char *assignment(Arena *arena, const char *name, const char *value)
{
    return arena_printf(arena, "%s=%s", name, str_shell_word(arena, value));
}

void blanks_for_python(Blanks *blanks, const Origin *origin)
{
    Arena *arena = blanks->arena;
    const char *python = str_shell_word(arena, origin->python ? origin->python : "python");
    const char *install = origin->uses_uv
                              ? arena_printf(arena, "uv pip install --python %s", python)
                              : arena_printf(arena, "%s -m pip install", python);
    blank_words(blanks, "python", python);
    blank_words(blanks, "install", install);
    blank_words(blanks, "pip",
                arena_printf(arena, "%s %s --no-deps", install,
                             origin->uses_uv ? "--no-cache --reinstall"
                                             : "--no-cache-dir --force-reinstall"));
    blank_words(blanks, "uninstall",
                origin->uses_uv ? arena_printf(arena, "uv pip uninstall --python %s", python)
                                : arena_printf(arena, "%s -m pip uninstall -y", python));
}

/* The placeholder that `at` starts with, or NOT_FOUND. */
static size_t find_blank(const Blanks *blanks, const char *at)
{
    for (size_t i = 0; i < blanks->names.count && *at == '{'; i++) {
        const char *end = str_after(at + 1, blanks->names.items[i]);
        if (end && *end == '}')
            return i;
    }
    return NOT_FOUND;
}

const char *fill_phrase(const Blanks *blanks, const char *pattern)
{
    Text out = {.arena = blanks->arena};
    for (const char *at; (at = strchr(pattern, '{')) != NULL; pattern = strchr(at, '}') + 1) {
        size_t index = find_blank(blanks, at);
        if (index == NOT_FOUND)
            return NULL;
        text_add_n(&out, pattern, (size_t)(at - pattern));
        text_add(&out, blanks->values.items[index]);
    }
    text_add(&out, pattern);
    return text_string(&out);
}

static const char *fill_word(const Blanks *blanks, const char *word)
{
    size_t index = find_blank(blanks, word);
    if (index != NOT_FOUND && blanks->is_quoted.items[index])
        return blanks->values.items[index];
    if (str_equal(word, "&&"))
        return word;
    /* The shell sees an assignment only if the name stands outside the quotes. */
    size_t name = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    name = name > 0 && word[name] == '=' ? name + 1 : 0;
    const char *value = fill_phrase(blanks, word + name);
    if (!value)
        return NULL;
    return arena_printf(blanks->arena, "%.*s%s", (int)name, word,
                        str_shell_word(blanks->arena, value));
}

const char *fill_command(const Blanks *blanks, const char *pattern)
{
    Text command = {.arena = blanks->arena};
    while (*pattern) {
        Text word = {.arena = blanks->arena};
        for (bool is_quoted = false; *pattern && (is_quoted || *pattern != ' '); pattern++) {
            if (*pattern == '\'')
                is_quoted = !is_quoted;
            else
                text_add_n(&word, pattern, 1);
        }
        pattern = str_skip_space(pattern);
        const char *filled = fill_word(blanks, text_string(&word));
        if (!filled)
            return NULL;
        if (*filled)
            text_add_item(&command, " ", filled);
    }
    return text_string(&command);
}
