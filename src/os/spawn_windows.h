/* Starts programs on Windows: for the other files of this folder. */
#pragma once

#include "os/native_windows.h"

typedef struct {
    const char *program;
    const wchar_t *line;
    HANDLE streams[3]; /* input, output and errors; NULL leads nowhere */
    DWORD flags;
    bool may_outlive_us;
} Spawn;

/* The one string that the C runtime splits into these words again. */
const wchar_t *command_line(Arena *arena, Strings words);

/*
 * Gives the process, or NULL with GetLastError set. Unless it `may_outlive_us`, it and all that it
 * starts end when we do.
 */
HANDLE spawn(Arena *arena, const Spawn *request);

/* Waits for its end, and closes the handle. */
DWORD await_status(HANDLE process);

/*
 * The console tells a child of Ctrl-C too. While this is on, that alone decides what happens.
 * Returns whether one came since the last call.
 */
bool leave_interrupts_to_child(bool is_on);
