/* Where projects and finished apps keep their own Python. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Relative to the app's folder, the likeliest first. NULL past the last. */
const char *catalog_app_python(size_t index);

/* Where some software is installed unless its user chose otherwise. */
typedef struct {
    const char *name;
    const char *variable; /* that names the folder in which `patterns` start; NULL for the root */
    const char *patterns; /* with spaces between, like `keys` */
    const char *keys;     /* if not NULL, the matches are JSON files that have these */
    bool is_python;
} UsualPlace;

/* False past the last. */
bool catalog_usual_place(size_t index, UsualPlace *place);

/* What stands for a rebuild if the file is part of an app that came finished, else NULL. */
const char *catalog_finished_advice(const char *path);

/* The app whose installer or image puts a file there, by its name among the releases, or NULL. */
const char *catalog_app_of_file(const char *path);

/* Whether its users take such a download or image. `name` may be NULL. */
bool catalog_app_has_downloads(const char *name);
