/* A block to paste into a bug report: fenced, and free of what would identify the reporter. */
#pragma once

#include "model/report.h"

/* Each may be NULL. */
typedef struct {
    const char *home;
    const char *real_home; /* with its links resolved */
    const char *user;
    const char *host;
    const char *version; /* cuwhy's own */
} Identity;

/* Wraps a report's text, which must have no colour. NULL if memory runs out. */
const char *markdown_block(Arena *arena, const Report *report, const char *text, Identity identity);
