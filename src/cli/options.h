/* The command line. */
#pragma once

#include "jobs/find.h"
#include "jobs/fix.h"
#include "jobs/jobs.h"
#include "jobs/repair.h"
#include "report/page.h"

typedef enum {
    OUTPUT_TEXT,
    OUTPUT_JSON,
    OUTPUT_MARKDOWN,
    OUTPUT_HTML,
    OUTPUT_FACTS,
} OutputFormat;

typedef enum {
    COLOUR_ALWAYS,
    COLOUR_NEVER,
    COLOUR_AUTO,
} ColourChoice;

/* Which options a command takes, beyond those for output. */
enum {
    TAKES_PATHS = 1 << 0,
    MAY_TAKE_PATHS = 1 << 1,
    TAKES_COMMAND = 1 << 2, /* the first word that is no option ends them */
    TAKES_MACHINE = 1 << 3,
    TAKES_ENVIRONMENT = 1 << 4,
    TAKES_ALL = 1 << 5,
    TAKES_STRICT = 1 << 6,
    TAKES_BASELINE = 1 << 7,
    TAKES_LIVE = 1 << 8,
    TAKES_KERNELS = 1 << 9,
    TAKES_DEEP = 1 << 10,
    TAKES_JOBS = 1 << 11,
    TAKES_SYSTEM = 1 << 12,
    TAKES_REPAIR = 1 << 13,
    TAKES_FIND = 1 << 14,
    TAKES_FIX = 1 << 15,
    TAKES_SHELL = 1 << 16,
    TAKES_RELEASES = 1 << 17,
    TAKES_HTML = 1 << 18,
    GIVES_ADVICE = TAKES_SHELL | TAKES_RELEASES,
    READS_FILES = TAKES_DEEP | TAKES_JOBS,
};

typedef struct {
    FileRequest files;
    MachineRequest machine;
    RepairRequest repair;
    FindRequest find;
    FixRequest fix;
    const char *baseline;
    const char *releases;
    OutputFormat format;
    ColourChoice colour; /* as asked; `style` has the outcome */
    Style style;
    BuildSystem system; /* SYSTEM_COUNT for all */
    bool wants_all;
    bool wants_help;
} Options;

/* Reads the words after the command. `format` is right even on failure, for the error's sake. */
MUST_CHECK bool options_parse(Arena *arena, Strings words, unsigned takes, Options *options,
                              Error *error);

/* Reads the table that --releases or CUWHY_RELEASES names, if the command has a use for one. */
MUST_CHECK bool options_read_releases(Arena *arena, unsigned takes, Options *options, Error *error);

/* " Did you mean X?" for the nearest of `names`, or "" if none is near. */
const char *did_you_mean(Arena *arena, const char *word, Strings names);
