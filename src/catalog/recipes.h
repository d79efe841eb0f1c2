/* How projects are rebuilt. */
#pragma once

#include "model/abi.h"
#include "model/finding.h"
#include "model/fix.h"
#include "model/machine.h"

typedef struct {
    BuildSystem system;
    bool needs_nvcc; /* false where the build fetches a toolkit of its own */
    bool writes_ptx; /* and no machine code */
    Version lowest_toolkit;
    Version highest_toolkit;
    int lowest_cc;       /* that its source can work on */
    const char *instead; /* what to do below that, or NULL */
    const char *place;   /* where or how to build, or NULL */
    const char *command; /* with {placeholders}, or NULL */
    const char *note;
    Confidence confidence;
} Recipe;

/*
 * The recipes for a name, in order, for `*index` from 0; false past the last. With no version
 * known, only those that do not end at some version count.
 */
bool catalog_next_recipe(const char *name, Version version, size_t *index, Recipe *recipe);

/* The texts by which a binary gives away its project. */
typedef struct {
    const char *text;
    const char *also; /* may be NULL */
    const char *project;
} Marker;

/* False past the last. */
bool catalog_marker(size_t index, Marker *marker);

/* The project that keeps its GPU code at such a path, or NULL. `path` may be NULL. */
const char *catalog_project_of_file(const char *path);
