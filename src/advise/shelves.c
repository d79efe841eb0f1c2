#include "advise/shelves.h"

#include "base/pep440.h"
#include "base/text.h"

#include <string.h>

static Shelf *stock(Shelves *shelves, const char *name)
{
    Arena *arena = shelves->arena;
    Shelf *shelf = arena_alloc(arena, 1, sizeof *shelf);
    if (!shelf)
        return NULL;
    shelf->family = catalog_family(arena, name);
    shelf->name = shelf->family.is_swappable ? shelf->family.name : arena_copy(arena, name);
    bool is_member = false;
    EACH (const Sibling, member, shelf->family.members)
        is_member |= str_equal(member->name, name);
    EACH (const Sibling, member, shelf->family.members) {
        if (!is_member || (!shelf->family.is_swappable && !str_equal(member->name, name)))
            continue;
        Releases releases = releases_for(arena, shelves->table, member->name, shelves->abi);
        if (shelf->releases.count == 0)
            shelf->releases = releases;
        else
            EACH (const Release, release, releases)
                PUSH(arena, shelf->releases, *release);
        map_put(arena, &shelves->by_name, member->name, shelves->all.count);
    }
    EACH (const Release, release, shelf->releases)
        strings_add_new(arena, &shelf->indexes, release->index);
    return shelf;
}

const Shelf *shelf_of(Shelves *shelves, const char *name)
{
    Arena *arena = shelves->arena;
    size_t index = shelves->all.count;
    if (!map_get(&shelves->by_name, name, &index)) {
        name = arena_copy(arena, name);
        Shelf *shelf = stock(shelves, name);
        map_put(arena, &shelves->by_name, name, index);
        PUSH(arena, shelves->all, shelf);
    }
    const Shelf *shelf = index < shelves->all.count ? shelves->all.items[index] : NULL;
    return shelf && shelf->releases.count > 0 ? shelf : NULL;
}

Sibling shelf_member(const Shelf *shelf, const char *name)
{
    EACH (const Sibling, member, shelf->family.members)
        if (str_equal(member->name, name))
            return *member;
    return (Sibling){.name = name, .installed_by = name};
}

bool are_one_build(const Shelf *shelf, const char *name, const char *other)
{
    Sibling a = shelf_member(shelf, name);
    Sibling b = shelf_member(shelf, other);
    return str_equal(a.installed_by, b.installed_by) && str_equal(a.extra, b.extra);
}

const Release *other_part(const Shelf *shelf, const Release *release, const char *name)
{
    return !str_equal(name, release->name) && are_one_build(shelf, name, release->name)
               ? shelf_release(shelf, name, release->version, release->abi)
               : NULL;
}

bool shelf_has_index(const Shelf *shelf, const char *index)
{
    return strings_contain(shelf->indexes, index);
}

bool shelf_has_namesake(const Shelf *shelf, const Release *release)
{
    const Release *plain = shelf_release(shelf, release->name, release->version, release->abi);
    return release->index && plain && !plain->index;
}

const Release *shelf_release(const Shelf *shelf, const char *name, const char *version, Abi abi)
{
    const Release *found = NULL;
    EACH (const Release, release, shelf->releases) {
        if (release->kind != RELEASE_WHEEL || release->abi != abi ||
            !str_equal(release->name, name) || pep440_compare(release->version, version) != 0)
            continue;
        if (str_equal(strchr(release->version, '+'), strchr(version, '+')) &&
            (!found || !release->index))
            found = release;
    }
    return found;
}

/* A project that stays at 0.0 counts its third number as others do their second. */
static int64_t series_of(const char *text)
{
    Version version = version_parse(text);
    return version.major || version.minor
               ? (version.major * INT64_C(1000) + version.minor) * INT64_C(1000)
               : version.patch;
}

int shelf_distance(const Shelf *shelf, const char *from, const char *to)
{
    int64_t low = series_of(from) < series_of(to) ? series_of(from) : series_of(to);
    int64_t high = series_of(from) + series_of(to) - low;
    if (high / 1000000 == low / 1000000)
        return (int)(high < 1000 ? high - low : (high - low + 999) / 1000);
    /* Across majors, only the table knows how many there were. Each name's rows go from new to old.
     */
    int count = 1;
    int64_t last = high;
    EACH (const Release, release, shelf->releases) {
        int64_t series = series_of(release->version);
        if (series < last && series > low) {
            last = series;
            count++;
        }
    }
    return count;
}
