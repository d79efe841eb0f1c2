#include "examine/layers.h"

#include "base/path.h"
#include "base/text.h"
#include "examine/image_facts.h"
#include "examine/names.h"
#include "scan/sniff.h"

#include <stdio.h>
#include <string.h>

typedef VEC(const Layer *) Stack;

/* One layer, seen through those above it. */
typedef struct {
    const char *image;
    const Layer *layer;
    const Overlay *overlay;
    size_t level;
    Examination *out;
} View;

static void note_hard_link(Layer *layer, const Member *member)
{
    HardLink link = {arena_copy(&layer->arena, member->name), NOT_FOUND};
    map_get(&layer->last_link, member->link, &link.before);
    map_put(&layer->arena, &layer->last_link, arena_copy(&layer->arena, member->link),
            layer->links.count);
    PUSH(&layer->arena, layer->links, link);
}

void layer_note(Layer *layer, const Member *member)
{
    Arena *arena = &layer->arena;
    if (member->kind == MEMBER_HARD_LINK && !is_source_or_data(member->name))
        note_hard_link(layer, member);
    if (!layer->name)
        return;
    changes_add(arena, &layer->changes, member);
    if (member->kind == MEMBER_SYMBOLIC_LINK && !is_source_or_data(member->name))
        PUSH(arena, layer->entries,
             (TreeEntry){.name = arena_copy(arena, member->name),
                         .link = arena_copy(arena, member->link)});
    else if (member->kind != MEMBER_FOLDER && is_library_name(member->name) &&
             !is_whiteout(member->name))
        PUSH(arena, layer->entries, (TreeEntry){.name = arena_copy(arena, member->name)});
}

void layer_note_setting(Layer *layer, const char *name, const char *text)
{
    PUSH(&layer->arena, layer->entries,
         (TreeEntry){.name = arena_copy(&layer->arena, name), .text = text});
}

void layers_add(Arena *arena, Layers *layers, Layer *layer)
{
    size_t count = layers->count;
    PUSH(arena, *layers, *layer);
    if (layers->count == count) {
        arena_free(&layer->arena);
        arena_free(&layer->found.arena);
    }
}

static NameRank rank_in_image(const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "/%s", name);
    return name_rank(path);
}

/* The data of a hard-linked file is stored under its first name, which may be the cache's copy. */
static const char *visible_name(const View *view, const char *name)
{
    const Layer *layer = view->layer;
    const char *first = overlay_hides(view->overlay, view->level, name) ? NULL : name;
    const char *best = NULL;
    NameRank best_rank = NAME_OF_BACKUP;
    size_t at = NOT_FOUND;
    map_get(&layer->last_link, name, &at);
    for (; at < layer->links.count; at = layer->links.items[at].before) {
        const char *link = layer->links.items[at].name;
        NameRank rank = rank_in_image(link);
        if (rank <= best_rank && !overlay_hides(view->overlay, view->level, link)) {
            best = link;
            best_rank = rank;
        }
    }
    return !best || (first && rank_in_image(first) <= best_rank) ? first : best;
}

/* The path in the image, or NULL if the file is hidden. */
static const char *visible_path(const View *view, const char *path)
{
    Arena *arena = &view->out->arena;
    const char *rest = str_after(path, view->layer->path);
    if (!rest || !*rest)
        return path;
    rest += strlen(MEMBER_MARK);
    const char *inner = strstr(rest, MEMBER_MARK);
    const char *name =
        visible_name(view, inner ? arena_copy_n(arena, rest, (size_t)(inner - rest)) : rest);
    return name ? arena_printf(arena, "%s!/%s%s", view->image, name, inner ? inner : "") : NULL;
}

static void add_visible(const View *view)
{
    Examination *out = view->out;
    const Examination *found = &view->layer->found;
    const Finding *finding = found->findings.items;
    for (size_t i = 0, taken = 0; i < found->files.count; i++) {
        FileReport file = found->files.items[i];
        const char *old_path = file.path;
        file.path = visible_path(view, old_path);
        for (; taken < found->findings.count && finding[taken].file == i; taken++) {
            Finding moved = finding[taken];
            moved.file = out->files.count;
            moved.path = file.path;
            if (file.path)
                PUSH(&out->arena, out->findings, moved);
        }
        if (file.path)
            PUSH(&out->arena, out->files, file);
    }
    EACH (const Manifest, each, found->manifests) {
        Manifest manifest = *each;
        manifest.path = visible_path(view, each->path);
        if (manifest.path)
            PUSH(&out->arena, out->manifests, manifest);
    }
}

void layer_rename_links(Layer *layer, const char *path)
{
    Examination *found = &layer->found;
    if (layer->links.count == 0)
        return;
    layer->path = path;
    View view = {path, layer, &(Overlay){0}, 0, found};
    EACH (FileReport, file, found->files)
        file->path = visible_path(&view, file->path);
    EACH (Finding, finding, found->findings)
        if (finding->file < found->files.count)
            finding->path = found->files.items[finding->file].path;
}

/* The archives inside one, which may be the layers of its images. */
typedef struct {
    Layers layers;
    Map by_name;
    const Documents *documents;
} Store;

/* A layer that comes again replaces all of itself, so only its last place counts. */
static Stack stack_of(Arena *arena, const char *path, Strings names, const Store *store,
                      Examination *out)
{
    Stack stack = {0};
    Map last_place = {0};
    for (size_t i = 0; i < names.count; i++)
        map_put(arena, &last_place, names.items[i], i);
    for (size_t i = 0, last, index; i < names.count; i++) {
        const char *name = names.items[i];
        if (!map_get(&last_place, name, &last) || last != i)
            continue;
        if (map_get(&store->by_name, name, &index))
            PUSH(arena, stack, &store->layers.items[index]);
        else if (!is_empty_layer(store->documents, name))
            examine_failure(arena_printf(arena, "%s!/%s", path, name),
                            "this layer of the image is missing or corrupt", out);
    }
    return stack;
}

static bool is_broken(const Layer *layer)
{
    EACH (const FileReport, file, layer->found.files)
        if (file->problem && str_equal(file->path, layer->path))
            return true;
    return false;
}

static void stack_image(const char *path, const Image *image, const Store *store, Examination *out)
{
    Arena scratch = {0};
    size_t first = out->files.count;
    Stack stack = stack_of(&scratch, path, image->layers, store, out);
    bool is_whole = out->files.count == first;
    Overlay overlay = {0};
    for (size_t i = 0; i < stack.count; i++)
        overlay_add(&scratch, &overlay, stack.items[i]->changes, i);
    overlay_seal(&overlay);
    ImageTree tree = {.arena = &scratch};
    for (size_t i = 0; i < stack.count; i++) {
        add_visible(&(View){path, stack.items[i], &overlay, i, out});
        is_whole &= !is_broken(stack.items[i]);
        EACH (const TreeEntry, entry, stack.items[i]->entries)
            if (!overlay_hides(&overlay, i, entry->name))
                tree_add(&tree, *entry);
    }
    FileReports files = {0};
    if (is_whole && out->files.count > first)
        files = (FileReports){out->files.items + first, out->files.count - first, 0};
    add_image_facts(path, image, &tree, files, out);
    arena_free_into(&scratch, &out->arena);
}

bool stack_images(const char *path, Layers layers, const Documents *documents, Platforms platforms,
                  Examination *out)
{
    Arena scratch = {0};
    Store store = {.layers = layers, .documents = documents};
    for (size_t i = layers.count; i-- > 0;)
        map_put(&scratch, &store.by_name, layers.items[i].name, i);
    Images images;
    Error error;
    if (!find_images(&scratch, documents, &store.by_name, image_platform_for(platforms), &images,
                     &error))
        examine_error(path, &error, out);
    for (size_t i = 0; i < images.count; i++)
        stack_image(images.count == 1 ? path : arena_printf(&scratch, "%s!/image-%zu", path, i + 1),
                    &images.items[i], &store, out);
    arena_free_into(&scratch, &out->arena);
    return images.count > 0;
}
