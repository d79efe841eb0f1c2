/* The answer of one job, ready for any output format. */
#pragma once

#include "base/map.h"
#include "model/abi.h"
#include "model/answer.h"
#include "model/finding.h"
#include "model/fix_plan.h"
#include "model/fleet.h"
#include "model/gate.h"
#include "model/inventory.h"
#include "model/machine.h"
#include "model/outline.h"
#include "model/package.h"
#include "model/verdict.h"
#include "model/workshop.h"

/* Of the JSON output. It rises only if a key must change its meaning. */
#define SCHEMA_VERSION 1

typedef struct {
    const char *path;
    const char *name;     /* what it calls itself */
    const char *problem;  /* why it could not be read */
    Seal seal;            /* if that is not for any damage */
    const char *location; /* the path as manifests and rules see it: absolute, if it is on disk */
    size_t above;         /* how much of that names folders above the one that was given */
    const Package *package;
    const Package *reached_from; /* with no package of its own, that of the start of `chain` */
    Strings chain;               /* the files through which the loader reaches it */
    const char *note;            /* why it is left out of some verdicts */
    const char *date;            /* when it was last changed */
    Strings needed;              /* the libraries that it names */
    const char *run_path;        /* its RUNPATH, or else its RPATH */
    bool is_named;
    bool is_dependency; /* outside what was given, and reached only through `chain` */
    bool is_cached;     /* a spare copy in a package cache, beside code that is in use */
    Abi abi;
    bool is_for_linking;  /* an object, a static library, or code that only a link can make run */
    bool is_deferred;     /* there is evidence that its package starts without it */
    bool is_used_outside; /* another package loads it as it starts, or names it for dlopen */
    bool is_leftover;     /* nothing in its environment requires, needs or names it */
    bool is_sideline;     /* its package can work with torch's kernels instead */
    uint64_t code_size;
    bool is_specific; /* all its code is for `a` or `f` targets */
    Format format;
    Verdict verdict;
    bool has_kernels;
    bool is_repairable;    /* it fails, and the plan of `repair` has no objection */
    PtxasNeeds ptxas;      /* for that repair */
    size_t embedded_files; /* they follow it in the report, and count in its verdict */
    Version toolkit;
    const char *holds; /* its code in one line, link stubs left out */
    const char *holds_in_short;
    Inventory code; /* what the runtime loads */
    Inventory link_inputs;
    Inventory loose_code;
    bool lists_kernels;
    Strings kernels;
    const Outline *outline; /* only where it was asked for */
    FileResults results;
} FileReport;

typedef VEC(FileReport) FileReports;

/* A package with GPU code or a finding. */
typedef struct {
    const Package *package;
    Verdict verdict;             /* VERDICT_NONE if none of its code is in use */
    const FileReport *main_file; /* the one in use with the most GPU code, or NULL */
} PackageReport;

typedef VEC(PackageReport) PackageReports;

/* A file or package that makes its kernels as it runs. */
typedef struct {
    const char *path; /* NULL if only data/compilers.tsv tells of it */
    const Package *package;
    bool is_sure; /* else it may be there only for the CPU */
} Maker;

typedef struct {
    Verdict verdict;

    Machines machines;
    Platforms platforms;
    FileReports files;
    Findings findings; /* most important first */
    PackageReports packages;
    VEC(Maker) makers;
    Packages installed;             /* every package seen */
    const Environment *environment; /* for `doctor`, if it found one */
    bool is_doctor;
    bool shows_error;    /* the error has happened, and is not foretold */
    bool is_conditional; /* its files were loaded, and are not known to have been used */
    bool is_from_text;   /* its evidence is quoted from a log, and its files were never seen */
    bool is_local;       /* the one machine is the one that we run on */
    bool sees_host;      /* and nothing about it is described, so its libraries count */
    Map by_path;         /* to a file's place in `files` */
    FixPlan *plan;       /* for `doctor`, unless the environment is healthy */
    LiveSummary live;
    Workshop workshop;
    Fleet fleet;
    const struct Gate *gate; /* how it compares with a baseline, or NULL */

    Strings empty_packages; /* named archives with no GPU kernels */
    Strings not_checked;

    size_t files_without_code; /* seen in folders, and left out of `files` */
    Strings input_errors;      /* for inputs that the user named */
    const char *lowest_driver; /* the lowest that serves every file on every platform */
} Report;

/* The evidence of all findings, each line once. */
Strings report_quotes(Arena *arena, const Report *report);

/* The finding on a file that cannot be read, without its path. */
Finding finding_of_unreadable(Arena *arena, const char *problem);

/* What the name of a repaired file's original starts with. */
#define BACKUP_PREFIX "cuwhy-backup"

/* What a sentence calls a file. An embedded one goes by the name of the file around it. */
const char *file_subject(Arena *arena, const char *path);

/* Sets each file's verdict from its results and from the files embedded in it. */
void report_settle_files(Report *report);

/* Call it once `files` is complete. */
void report_index(Arena *arena, Report *report);
/* NULL if it is not there. */
const FileReport *report_file(const Report *report, const char *path);

/* How many source files its kernels came from. */
size_t file_weight(const FileReport *file);

bool file_links_to_torch(const FileReport *file);
