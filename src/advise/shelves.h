/* The releases that could stand in for one package, read from the table once for many questions. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "catalog/families.h"
#include "catalog/releases.h"
#include "model/abi.h"
#include "model/release.h"

/* The names of a family that can take each other's place, or else one name. */
typedef struct {
    const char *name;
    Family family;
    Releases releases;
    Strings indexes; /* of its releases, with NULL for PyPI */
} Shelf;

/* Ready when zeroed but for the first two fields. */
typedef struct {
    Arena *arena;
    const ReleaseTable *table;
    Abi abi; /* if all questions are about one system */
    Map by_name;
    VEC(Shelf *) all;
} Shelves;

/* NULL if the table has no release of that name. The same for all names on one shelf. */
const Shelf *shelf_of(Shelves *shelves, const char *name);
/* The shelf's entry for one of its names. */
Sibling shelf_member(const Shelf *shelf, const char *name);
/* Whether one request installs both names, as with JAX's plugin and its pjrt. */
bool are_one_build(const Shelf *shelf, const char *name, const char *other);
/* The wheel of that name in the release's own build, if it is another; else NULL. */
const Release *other_part(const Shelf *shelf, const Release *release, const char *name);
bool shelf_has_index(const Shelf *shelf, const char *index);
/* Whether PyPI has another wheel of that very version, which an installer that asks both may take.
 */
bool shelf_has_namesake(const Shelf *shelf, const Release *release);
/* The wheel on PyPI, or on the index that the version's label names; or NULL. */
const Release *shelf_release(const Shelf *shelf, const char *name, const char *version, Abi abi);
/* How many minor releases lie from one version to another, whichever is newer. */
int shelf_distance(const Shelf *shelf, const char *from, const char *to);
