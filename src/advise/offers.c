#include "advise/offers.h"

#include "base/pep440.h"
#include "base/text.h"

typedef struct {
    Offer offer;
    bool is_asked;
    int toolkit_rank; /* the higher the better */
    size_t place;
} Ranked;

/* The newest toolkit that the drivers know, else the oldest that they do not. */
static int toolkit_rank(const Wish *wish, Version toolkit)
{
    int number = toolkit.major * 100 + toolkit.minor;
    EACH (const Platform, platform, wish->platforms)
        if (version_known(platform->driver.cuda) &&
            version_compare(toolkit, platform->driver.cuda) > 0)
            return -number;
    return number;
}

/* What `pip install NAME==` gives comes first: it needs no other index, and others can require it.
 */
static int compare_ranked(const void *first, const void *second)
{
    const Ranked *a = first;
    const Ranked *b = second;
    const Release *one = a->offer.release;
    const Release *other = b->offer.release;
    const int orders[] = {ORDER(b->is_asked, a->is_asked),
                          ORDER(one->kind, other->kind),
                          pep440_compare(other->version, one->version),
                          ORDER(a->offer.verdict, b->offer.verdict),
                          ORDER(other->basis, one->basis),
                          ORDER(b->toolkit_rank, a->toolkit_rank)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return ORDER(a->place, b->place);
}

static const char *requirement_of(Arena *arena, const ReleaseFit *fit)
{
    const Release *release = fit->release;
    if (release->kind != RELEASE_CONDA)
        return release->kind == RELEASE_WHEEL ? fit->requirement : NULL;
    return arena_printf(arena, "%s=%s=%s", conda_name(release->name), release->version,
                        release->where);
}

Offers offers_on(Arena *arena, const Wish *wish, ReleaseLines lines, ReleaseRefs *unsettled)
{
    VEC(Ranked) ranked = {0};
    EACH (const ReleaseLine, line, lines) {
        ReleaseFit fit =
            newest_fit(arena, wish, line, line->releases.items[0]->where ? NULL : unsettled);
        if (!fit.release)
            continue;
        Offer offer = {fit.release, fit.verdict, requirement_of(arena, &fit), fit.pins,
                       .brings = {fit.brings.items, fit.brings.count, fit.brings.count}};
        PUSH(arena, ranked,
             (Ranked){offer, line->is_asked, toolkit_rank(wish, fit.release->toolkit),
                      ranked.count});
    }
    SORT(ranked, compare_ranked);
    Offers offers = {0};
    EACH (const Ranked, each, ranked)
        PUSH(arena, offers, each->offer);
    return offers;
}

/* Only torch's indexes hold all that their wheels need. */
static bool has_one_whole_index(const Wish *wish, const Offer *offer)
{
    const char *index = offer->release->index;
    const Shelf *torch = shelf_of(wish->shelves, "torch");
    for (size_t i = 0; offer->pins.count > 0 && i < offer->brings.count; i++)
        if (!str_equal(offer->brings.items[i]->index, index))
            return false;
    return index && torch && shelf_has_index(torch, index);
}

static Strings extra_index_options(Arena *arena, Manager manager, const Offer *offer)
{
    Strings indexes = STRINGS(arena, offer->release->index);
    for (size_t i = 0; i < offer->brings.count; i++)
        if (offer->brings.items[i]->index)
            strings_add_new(arena, &indexes, offer->brings.items[i]->index);
    Strings options = {0};
    EACH (const String, index, indexes)
        strings_append(arena, &options, STRINGS(arena, "--extra-index-url", *index));
    /* Otherwise uv takes any name that the extra index has from there alone. */
    if (options.count > 0 && manager == MANAGER_UV)
        strings_append(arena, &options, STRINGS(arena, "--index-strategy", "unsafe-best-match"));
    return options;
}

Steps offer_steps(Arena *arena, const Wish *wish, Installer installer, const Offer *offer)
{
    const Release *release = offer->release;
    if (release->kind == RELEASE_DOWNLOAD)
        return (Steps){0};
    if (release->kind == RELEASE_IMAGE)
        return steps_running(arena, STRINGS(arena, "docker", "pull", release->where));
    if (release->kind == RELEASE_CONDA)
        return steps_running(
            arena, STRINGS(arena, "conda", "install", "-c", "conda-forge", offer->requirement));
    FixStep step = {.action = DO_INSTALL,
                    .installer = installer,
                    .requirements = STRINGS(arena, offer->requirement)};
    FixStep alone = step;
    alone.mode = INSTALL_AGAIN;
    alone.index = release->index;
    strings_append(arena, &step.requirements, offer->pins);
    const Shelf *shelf = shelf_of(wish->shelves, release->name);
    Steps steps = {0};
    if (has_one_whole_index(wish, offer))
        step.index = release->index;
    else if (shelf && shelf_has_namesake(shelf, release))
        PUSH(arena, steps, alone);
    else
        step.words = extra_index_options(arena, installer.manager, offer);
    PUSH(arena, steps, step);
    return steps;
}
