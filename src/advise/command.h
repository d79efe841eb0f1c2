/* Shell commands from templates, in which no value can become more than the word that it is in. */
#pragma once

#include "model/package.h"

/* The values of {placeholders}. Ready when zeroed but for `arena`. */
typedef struct {
    Arena *arena;
    Strings names;
    Strings values;
    VEC(bool) is_quoted;
} Blanks;

/* A NULL value leaves the placeholder without one. */
void blank_text(Blanks *blanks, const char *name, const char *value);
/* Words that are already quoted, for a placeholder that is a word of its own. May be "". */
void blank_words(Blanks *blanks, const char *name, const char *words);

/* Sets {python}, {pip}, which reinstalls without cache or dependencies, {install} and {uninstall}.
 */
void blanks_for_python(Blanks *blanks, const Origin *origin);

/*
 * In a template, words are separated by spaces, single quotes keep spaces in a word, and && is
 * left as it is. NULL if a placeholder has no value.
 */
const char *fill_command(const Blanks *blanks, const char *pattern);
/* The same for a phrase, with no quoting. */
const char *fill_phrase(const Blanks *blanks, const char *pattern);

/* NAME=value, with the value quoted. */
const char *assignment(Arena *arena, const char *name, const char *value);
