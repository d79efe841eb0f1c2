#include "examine/dependencies.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/libraries.h"
#include "catalog/modules.h"
#include "catalog/preloads.h"
#include "examine/opened.h"
#include "loader/dll_search.h"
#include "loader/search.h"
#include "os/host.h"

typedef struct {
    Requester requester;
    size_t input;
    const Preloads *preloads;
    bool follows_torch; /* it is loaded only after `import torch` */
    bool is_delayed;    /* it, or one that leads to it, is loaded only at the first call */
} Node;

typedef struct {
    Walk *walk;
    Arena arena;
    LibrarySearch search;
    DllSearch dlls;
    PreloadSearch preloads;
    Locator *locator;
    Owners *owners;
    VEC(const Linkage *) linkages; /* for each input; NULL if it has none */
    VEC(bool) is_reached;
    Map by_name; /* the inputs that the walk found */
    UnmetNeeds unmet;
} Follower;

static void read_new_inputs(Follower *follower)
{
    for (size_t i = follower->linkages.count; i < follower->walk->inputs.count; i++) {
        const Input *input = &follower->walk->inputs.items[i];
        Linkage *linkage = arena_alloc(&follower->arena, 1, sizeof *linkage);
        if (linkage && (input->problem || !read_linkage(&follower->arena, input->path, linkage)))
            linkage = NULL;
        PUSH(&follower->arena, follower->linkages, linkage);
        PUSH(&follower->arena, follower->is_reached, false);
        if (linkage && !input->is_dependency)
            map_put(&follower->arena, &follower->by_name,
                    linkage->own_name ? linkage->own_name : path_name(input->path), i);
    }
}

/* Some packages have a wheel's copy of a library loaded before the binding that needs it. */
static const char *by_preloader(Follower *follower, const Node *node, const char *name)
{
    const Requester *root = &node->requester;
    const char *copy = catalog_library(name).is_nvidias
                           ? search_folders(&follower->search, root, node->preloads->all, name)
                           : NULL;
    if (!copy)
        return NULL;
    while (root->parent)
        root = root->parent;
    const Package *user =
        owner_of(follower->owners, locate(follower->locator, &follower->arena, root->path));
    return user && catalog_has_preloader(user) ? copy : NULL;
}

static Located find(Follower *follower, const Node *node, const char *name)
{
    LibrarySearch *search = &follower->search;
    const Requester *requester = &node->requester;
    /* By the time an extension loads, torch has loaded all its own libraries. */
    bool is_extension = node->follows_torch && !requester->parent;
    Located found = {0};
    if (node->follows_torch)
        found.path = search_folders(
            search, requester, is_extension ? node->preloads->all : node->preloads->first, name);
    if (!found.path)
        found.path = by_preloader(follower, node, name);
    if (!found.path)
        found = search_library(search, requester, name);
    if (!found.path)
        found.path = search_folders(search, requester, node->preloads->all, name);
    size_t index;
    if (!found.path && map_get(&follower->by_name, name, &index))
        found.path = follower->walk->inputs.items[index].path;
    return found;
}

/* Each CUDA release adds its own names to nvJitLink, so an older copy stops the program's start. */
static void check_symbols(Follower *follower, const Node *node, Unmet need)
{
    Arena *arena = follower->walk->arena;
    const char *user = node->requester.path;
    need.symbol = missing_symbol(arena, user, need.found, "__nvJitLink");
    if (!need.symbol)
        return;
    need.better =
        search_folders(&follower->search, &node->requester, node->preloads->all, need.library);
    if (need.better && missing_symbol(arena, user, need.better, "__nvJitLink"))
        need.better = NULL;
    need.found = arena_copy(arena, need.found);
    need.better = arena_copy(arena, need.better);
    need.library = arena_copy(arena, need.library);
    PUSH(arena, follower->unmet, need);
}

static bool is_delayed(const Node *node, const char *name)
{
    return node->is_delayed || strings_contain(node->requester.linkage.delayed, name);
}

/* The file to read for an import, or NULL. Only Windows itself can tell that one is missing. */
static const char *find_dll(Follower *follower, const Node *node, const char *name)
{
    Walk *walk = follower->walk;
    const char *lower = str_lower(&follower->arena, name);
    if (str_glob_any(DLLS_NOT_FOLLOWED, lower))
        return NULL;
    const char *path =
        search_dll(&follower->dlls, &node->requester, node->preloads->for_dlls, lower).path;
    size_t index;
    if (!path && map_get(&follower->by_name, lower, &index))
        path = walk->inputs.items[index].path;
    if (!path && follower->dlls.sees_host)
        PUSH(walk->arena, follower->unmet,
             (Unmet){node->input, .library = arena_copy(walk->arena, name),
                     .is_delayed = is_delayed(node, name)});
    bool is_of_windows =
        path && is_system_dll(&follower->arena, path) && !catalog_library(name).is_nvidias;
    return is_of_windows ? NULL : path;
}

static const char *find_needed(Follower *follower, const Node *node, const char *name)
{
    Walk *walk = follower->walk;
    Located found = find(follower, node, name);
    Unmet need = {node->input, name, found.path, .is_by_variable = found.is_by_variable};
    if (!found.path) {
        need.library = arena_copy(walk->arena, name);
        PUSH(walk->arena, follower->unmet, need);
    } else if (follower->search.sees_host && str_starts(name, "libnvJitLink")) {
        check_symbols(follower, node, need);
    }
    return found.path;
}

/* The input that serves a need, or NOT_FOUND. */
static size_t resolve(Follower *follower, const Node *node, const char *name)
{
    Walk *walk = follower->walk;
    bool is_dll = node->requester.linkage.is_pe;
    if (str_glob_any(NOT_FOLLOWED, name) || follower->arena.exhausted)
        return NOT_FOUND;
    const char *path = is_dll ? find_dll(follower, node, name) : find_needed(follower, node, name);
    size_t index = path ? walk_dependency(walk, path) : NOT_FOUND;
    read_new_inputs(follower);
    return follower->arena.exhausted ? NOT_FOUND : index;
}

typedef VEC(Node *) Nodes;

static Node *reach(Follower *follower, size_t index, const Node *parent, Nodes *queue)
{
    Walk *walk = follower->walk;
    Input *input = &walk->inputs.items[index];
    const Linkage *linkage = follower->linkages.items[index];
    follower->is_reached.items[index] = true;
    if (parent) {
        const Input *user = &walk->inputs.items[parent->input];
        EACH (const String, link, user->chain)
            PUSH(walk->arena, input->chain, *link);
        PUSH(walk->arena, input->chain, user->path);
    }
    Node *node = linkage ? arena_alloc(&follower->arena, 1, sizeof *node) : NULL;
    if (!node)
        return NULL;
    *node = (Node){.requester = {input->path, *linkage, parent ? &parent->requester : NULL},
                   .input = index,
                   .preloads =
                       parent ? parent->preloads : preloads_for(&follower->preloads, input->path),
                   .follows_torch = parent && parent->follows_torch};
    EACH (const String, needed, linkage->needed)
        node->follows_torch |= str_glob_any("libtorch*.so libc10*.so", *needed);
    PUSH(&follower->arena, *queue, node);
    return node;
}

static void follow_need(Follower *follower, const Node *node, const char *name, Nodes *queue)
{
    size_t index = resolve(follower, node, name);
    bool is_new = index != NOT_FOUND && !follower->is_reached.items[index];
    Node *next = is_new ? reach(follower, index, node, queue) : NULL;
    if (next)
        next->is_delayed = is_delayed(node, name);
}

static void follow_opened(Follower *follower, Node *node, Nodes *queue)
{
    Arena *arena = follower->walk->arena;
    UnmetNeeds absent = opened_in_vain(&follower->search, &node->requester, node->preloads);
    EACH (Unmet, need, absent) {
        need->input = node->input;
        need->library = arena_copy(arena, need->library);
        PUSH(arena, follower->unmet, *need);
    }
    Strings names = opened_needs(&follower->arena, &node->requester);
    EACH (const String, name, names) {
        /* A DLL's own call looks in PATH too, which the imports of an extension do not. */
        if (node->requester.linkage.is_pe)
            node->requester.parent = NULL;
        follow_need(follower, node, *name, queue);
    }
}

/* Breadth first, as the loader goes. A library's needs are looked up for its first user only. */
static void follow_from(Follower *follower, size_t root)
{
    Nodes queue = {0};
    reach(follower, root, NULL, &queue);
    for (size_t i = 0; i < queue.count; i++) {
        Node *node = queue.items[i];
        EACH (const String, needed, node->requester.linkage.needed)
            follow_need(follower, node, *needed, &queue);
        follow_opened(follower, node, &queue);
    }
}

/* Start from torch and from what nothing else needs, and come to optional modules last. */
static int turn_of(const Input *input, const Linkage *linkage, const Map *needed)
{
    if (str_glob("*/torch/_C.*", input->path))
        return 0;
    if (catalog_module(input->path, (Version){0}).role != ROLE_NONE)
        return 3;
    return map_get(needed, linkage->own_name ? linkage->own_name : path_name(input->path), NULL)
               ? 2
               : 1;
}

static Map needed_names(Follower *follower)
{
    Map needed = {0};
    for (size_t i = 0; i < follower->linkages.count; i++) {
        const Linkage *linkage = follower->linkages.items[i];
        if (linkage)
            EACH (const String, name, linkage->needed)
                map_put(&follower->arena, &needed,
                        linkage->is_pe ? str_lower(&follower->arena, *name) : *name, 0);
    }
    return needed;
}

UnmetNeeds follow_dependencies(Gathering *gathering)
{
    const Report *report = gathering->report;
    Walk *walk = &gathering->walk;
    Locator *locator = &gathering->locator;
    Follower follower = {.walk = walk, .locator = locator, .owners = &gathering->owners};
    Arena *arena = &follower.arena;
    follower.search = (LibrarySearch){arena, locator, .sees_host = report->sees_host};
    follower.dlls = (DllSearch){arena, locator, .sees_host = report->sees_host && HOST.loads_dlls};
    follower.preloads = (PreloadSearch){
        arena, locator, .sites = report->environment ? report->environment->sites : (Strings){0}};
    read_new_inputs(&follower);
    size_t count = arena->exhausted ? 0 : walk->inputs.count;
    Map needed = needed_names(&follower);
    for (int turn = 0; turn < 4; turn++) {
        for (size_t i = 0; i < count; i++) {
            const Linkage *linkage = follower.linkages.items[i];
            if (linkage && !follower.is_reached.items[i] &&
                turn_of(&walk->inputs.items[i], linkage, &needed) == turn)
                follow_from(&follower, i);
        }
    }
    arena_free_into(arena, walk->arena);
    return follower.unmet;
}
