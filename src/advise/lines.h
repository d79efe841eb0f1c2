/* The releases that serve a name, split by how a user would ask an installer for them. */
#pragma once

#include "advise/fitting.h"
#include "model/found.h"

/* Those of one name, kind and index that suit a system and Python. */
typedef struct {
    ReleaseRefs releases; /* newest first; none is yanked */
    bool is_asked;        /* PyPI's wheels of the very name */
} ReleaseLine;

typedef VEC(ReleaseLine) ReleaseLines;

/* The names in the table that serve `asked`, which may be that of a family. */
Strings names_serving(Arena *arena, const Wish *wish, const char *asked);
/* The wish must have its shelves. */
ReleaseLines lines_of(Arena *arena, const Wish *wish, const char *asked);
/* Those of exactly this name, newest first. */
ReleaseRefs releases_on_pypi(Arena *arena, const Wish *wish, const Shelf *shelf, const char *name);
/* Those of them that a requirement allows. Empty if the table has none. */
ReleaseLine line_allowed(Arena *arena, const Wish *wish, const char *name, const char *specifiers);
/* One name for each family of the table. */
Strings every_family(Arena *arena, const ReleaseTable *table);
/* Those of the table and its families that `asked` may be a slip for. */
Strings names_near(Arena *arena, const ReleaseTable *table, const char *asked);

/* Its fit, with the pins of the other wheels of its build. */
ReleaseFit build_fit(Arena *arena, const Wish *wish, const Release *release);
/*
 * Of the newest release that passes. Without a release if none does. `unsettled`, which may be
 * NULL, gets those before it that were read and still cannot be judged.
 */
ReleaseFit newest_fit(Arena *arena, const Wish *wish, const ReleaseLine *line,
                      ReleaseRefs *unsettled);
