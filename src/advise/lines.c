#include "advise/lines.h"

#include "base/pep440.h"
#include "base/text.h"

#include <string.h>

Strings names_serving(Arena *arena, const Wish *wish, const char *asked)
{
    Family family = catalog_family(arena, asked);
    bool stands_alone = false;
    EACH (const Sibling, member, family.members)
        stands_alone |= !family.is_swappable && str_equal(member->name, asked);
    Strings names = {0};
    EACH (const Sibling, member, family.members) {
        const Shelf *shelf = !stands_alone || str_equal(member->name, asked)
                                 ? shelf_of(wish->shelves, member->name)
                                 : NULL;
        for (size_t i = 0; shelf && i < shelf->releases.count; i++)
            if (str_equal(shelf->releases.items[i].name, member->name))
                strings_add_new(arena, &names, member->name);
    }
    return names;
}

/* Where the version, less its label, stands in the tag or index; or NULL. */
static const char *version_in_place(const Release *release, size_t *length)
{
    *length = strcspn(release->version, "+");
    for (const char *at = release->where; (at = strchr(at, *release->version)) != NULL; at++)
        if (strncmp(at, release->version, *length) == 0)
            return at;
    return NULL;
}

/* The tags or indexes of one variant may differ in the version that they hold. */
static bool is_same_place(const Release *a, const Release *b)
{
    if (a->kind != b->kind || !a->where || !b->where)
        return a->kind == b->kind && a->where == b->where;
    size_t length_a;
    size_t length_b;
    const char *in_a = version_in_place(a, &length_a);
    const char *in_b = version_in_place(b, &length_b);
    if (!in_a || !in_b)
        return str_equal(a->where, b->where);
    return in_a - a->where == in_b - b->where &&
           strncmp(a->where, b->where, (size_t)(in_a - a->where)) == 0 &&
           str_equal(in_a + length_a, in_b + length_b);
}

/* The table is in order, but for what was downloaded. That replaces a row that only lists it. */
static void add_in_order(Arena *arena, ReleaseRefs *releases, const Release *release)
{
    size_t place = releases->count;
    while (place > 0 && pep440_compare(releases->items[place - 1]->version, release->version) < 0)
        place--;
    if (place > 0 && release->basis == RELEASE_LISTED &&
        str_equal(releases->items[place - 1]->version, release->version))
        return;
    PUSH(arena, *releases, release);
    for (size_t i = releases->count - 1; !arena->exhausted && i > place; i--) {
        releases->items[i] = releases->items[i - 1];
        releases->items[i - 1] = release;
    }
}

static void add_release(Arena *arena, const char *asked, const Release *release,
                        ReleaseLines *lines)
{
    EACH (ReleaseLine, line, *lines)
        if (str_equal(line->releases.items[0]->name, release->name) &&
            is_same_place(line->releases.items[0], release)) {
            add_in_order(arena, &line->releases, release);
            return;
        }
    ReleaseLine line = {.is_asked = release->kind == RELEASE_WHEEL && !release->index &&
                                    str_equal(release->name, asked)};
    PUSH(arena, line.releases, release);
    if (line.releases.count > 0)
        PUSH(arena, *lines, line);
}

ReleaseLines lines_of(Arena *arena, const Wish *wish, const char *asked)
{
    Strings names = names_serving(arena, wish, asked);
    /* For "pytorch", the very name is torch. */
    const char *own = strings_contain(names, asked) ? asked : catalog_family(arena, asked).name;
    ReleaseLines lines = {0};
    EACH (const String, name, names) {
        const Shelf *shelf = shelf_of(wish->shelves, *name);
        if (!shelf || (name > names.items && are_one_build(shelf, *name, name[-1])))
            continue;
        EACH (const Release, release, shelf->releases)
            if (str_equal(release->name, *name) && !release->is_yanked &&
                release_suits(release, wish))
                add_release(arena, own, release, &lines);
    }
    return lines;
}

Strings every_family(Arena *arena, const ReleaseTable *table)
{
    Strings families = {0};
    Strings names = releases_names(arena, table);
    EACH (const String, name, names) {
        Family family = catalog_family(arena, *name);
        PUSH(arena, families, family.is_swappable ? family.name : *name);
    }
    strings_sort(&families);
    return families;
}

Strings names_near(Arena *arena, const ReleaseTable *table, const char *asked)
{
    Strings names = releases_names(arena, table);
    strings_append(arena, &names, catalog_family_names(arena));
    strings_sort(&names);
    Strings slips = {0};
    Strings akin = {0};
    size_t length = strlen(asked);
    EACH (const String, name, names) {
        if (str_equal(*name, asked))
            continue;
        if (str_distance(asked, *name) < (length < 6 ? 2U : 3U))
            PUSH(arena, slips, *name);
        else if (length >= 3 && (strstr(*name, asked) || str_starts(asked, *name)))
            PUSH(arena, akin, *name);
    }
    return slips.count ? slips : akin;
}

ReleaseFit build_fit(Arena *arena, const Wish *wish, const Release *release)
{
    ReleaseFit fit = release_fit(arena, wish, release);
    const Shelf *shelf = shelf_of(wish->shelves, release->name);
    for (size_t i = 0; shelf && i < shelf->family.members.count && fit_passes(&fit); i++) {
        const Release *part = other_part(shelf, release, shelf->family.members.items[i].name);
        if (!part)
            continue;
        ReleaseFit other = release_fit(arena, wish, part);
        if (!verdict_passes(other.verdict)) {
            other.release = release;
            return other;
        }
        EACH (const String, pin, other.pins)
            strings_add_new(arena, &fit.pins, *pin);
    }
    return fit;
}

ReleaseFit newest_fit(Arena *arena, const Wish *wish, const ReleaseLine *line,
                      ReleaseRefs *unsettled)
{
    for (size_t i = 0; i < line->releases.count; i++) {
        if (line->releases.items[i]->basis == RELEASE_LISTED)
            continue;
        Arena scratch = {0};
        ReleaseFit fit = build_fit(&scratch, wish, line->releases.items[i]);
        if (fit_passes(&fit)) {
            arena_adopt(arena, &scratch);
            return fit;
        }
        if (unsettled && fit.verdict == VERDICT_UNKNOWN)
            PUSH(arena, *unsettled, line->releases.items[i]);
        arena_free_into(&scratch, arena);
    }
    return (ReleaseFit){0};
}

ReleaseRefs releases_on_pypi(Arena *arena, const Wish *wish, const Shelf *shelf, const char *name)
{
    ReleaseRefs releases = {0};
    EACH (const Release, release, shelf->releases)
        if (str_equal(release->name, name) && release->kind == RELEASE_WHEEL && !release->index &&
            !release->is_yanked && release_suits(release, wish))
            add_in_order(arena, &releases, release);
    return releases;
}

ReleaseLine line_allowed(Arena *arena, const Wish *wish, const char *name, const char *specifiers)
{
    const Shelf *shelf = shelf_of(wish->shelves, name);
    ReleaseRefs all = shelf ? releases_on_pypi(arena, wish, shelf, name) : (ReleaseRefs){0};
    ReleaseLine line = {0};
    for (size_t i = 0; i < all.count; i++)
        if (pep440_allows(specifiers, all.items[i]->version))
            PUSH(arena, line.releases, all.items[i]);
    return line;
}
