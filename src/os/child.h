/* Work in a child process, where a hang or a crash costs only that work. */
#pragma once

#include "base/vec.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    int process;
    int output;
} Child;

typedef enum {
    CHILD_FINISHED,
    CHILD_FAILED,  /* it exited with a status other than 0, or never started */
    CHILD_CRASHED, /* a signal ended it */
    CHILD_HUNG,
} ChildEnd;

typedef struct {
    ChildEnd end;
    int signal;
    const char *output; /* all that it wrote, however it ended */
} ChildResult;

/* Each line of `output` reaches the parent at once. The standard streams lead nowhere. */
typedef void ChildTask(FILE *output, const char *argument);

/* A system with no fork starts this program again, with the name and the argument as its words. */
typedef struct {
    const char *name;
    ChildTask *task;
} NamedTask;

Child child_start(const NamedTask *named, const char *argument);
/* Does not return if this process is such a child. */
void child_serve(const NamedTask *named, Strings words);

/* Runs a program directly, with no shell, and captures its output and its errors. */
Child child_start_program(const char *const arguments[]);

/* Waits until `deadline`, a system_milliseconds value, and then kills the child. */
ChildResult child_finish(Child child, int64_t deadline, Arena *arena);
/* The same, but whatever the child writes puts the deadline `patience` milliseconds ahead. */
ChildResult child_follow(Child child, int64_t deadline, int64_t patience, Arena *arena);
