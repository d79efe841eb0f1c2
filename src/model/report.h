/* The answer of one job, ready for any output format. */
#pragma once

#include "model/finding.h"
#include "model/inventory.h"

/* Of the JSON output. It rises only if a key must change its meaning. */
#define SCHEMA_VERSION 1

/* One file on one platform. */
typedef struct {
    size_t platform;
    Verdict verdict;
    const char *loads;         /* the target that the driver takes from the main code, or NULL */
    const char *lowest_driver; /* NULL if no driver will do */
} FileResult;

typedef struct {
    const char *path;
    const char *name;    /* what it calls itself */
    const char *problem; /* why it could not be read */
    Format format;
    Verdict verdict;
    bool has_kernels;
    size_t embedded_files; /* they follow it in the report, and count in its verdict */
    Version toolkit;
    const char *holds; /* its code in one line, link stubs left out */
    Inventory code;    /* what the runtime loads */
    Inventory link_inputs;
    Inventory loose_code;
    Strings kernels;
    VEC(FileResult) results;
} FileReport;

typedef VEC(FileReport) FileReports;

typedef struct {
    Verdict verdict;
    Machines machines;
    Platforms platforms;
    FileReports files;
    Findings findings; /* most important first */
    bool lists_kernels;
    size_t files_without_code; /* seen in folders, and left out of `files` */
    Strings input_errors;      /* for inputs that the user named */
    const char *lowest_driver; /* the lowest that serves every file on every platform */
} Report;

/* Joins the path of a file and the offset of an ELF file embedded in it. */
#define EMBEDDED_MARK "!/elf@"

/* What a sentence calls a file. An embedded one goes by the name of the file around it. */
const char *file_subject(Arena *arena, const char *path);

/* The later of two driver releases, either of which may be NULL. */
const char *later_release(const char *a, const char *b);
