/* Runs another program to its end, with no shell and no time limit, and hears it as it goes. */
#pragma once

#include "base/text.h"
#include "os/file.h"

typedef struct {
    const char *program; /* a path */
    Strings arguments;   /* with the program's own name first */
    const File *output;  /* takes its standard output; if NULL, that is heard like its errors */
    void (*on_line)(void *context, const char *line);
    void *context;
} Run;

/*
 * Fails unless it exits with 0. It has no input, and does not outlive us. Ctrl-C ends only the
 * program, so that the caller can clean up after it; the error is then ERROR_INTERRUPTED.
 */
MUST_CHECK bool run_program(Arena *arena, const Run *run, Error *error);

/*
 * For the files of this folder. Passes on whole lines only: a token that came in two reads must
 * still be seen as one.
 */
void run_hear(const Run *run, Text *line, const char *bytes, size_t size);
