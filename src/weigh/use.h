/* The part that one file plays on one platform. */
#pragma once

#include "catalog/modules.h"
#include "model/build.h"
#include "model/report.h"
#include "model/verdict.h"

typedef enum {
    USE_NEEDED,
    USE_IF_IT_FITS, /* a misfit is a note */
    USE_OPTIONAL,   /* a misfit loses some of its package's work */
    USE_DOUBTFUL,   /* a misfit may or may not matter */
    USE_NEVER,
} Use;

typedef struct {
    ModuleRule rule;
    bool is_by_table; /* which has the last word on it */
    Use use;
} Role;

/* One for each file of the report. */
typedef struct {
    const Report *report;
    size_t platform;
    Role *roles;
} Cast;

/* Its result on the cast's platform, or one with no verdict. */
static inline FileResult cast_result(const Cast *cast, size_t file)
{
    FileResults results = cast->report->files.items[file].results;
    return cast->platform < results.count ? results.items[cast->platform] : (FileResult){0};
}

/* A cubin, PTX text or fatbin in a file of its own. */
static inline bool is_loose_kernel(const FileReport *file)
{
    return file->format == FORMAT_FATBIN || file->format == FORMAT_CUBIN ||
           file->format == FORMAT_PTX;
}

/* Such a file, and its package starts without it. */
static inline bool is_spare_kernel(const FileReport *file)
{
    return is_loose_kernel(file) && file->is_deferred;
}
