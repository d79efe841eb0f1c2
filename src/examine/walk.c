#include "examine/walk.h"

#include "base/path.h"
#include "base/text.h"
#include "examine/names.h"
#include "os/file.h"

static void add_problem(Walk *walk, const char *path, const char *problem, bool is_named)
{
    PUSH(walk->arena, walk->inputs,
         (Input){.path = arena_copy(walk->arena, path),
                 .problem = arena_copy(walk->arena, problem),
                 .is_named = is_named});
}

static bool is_first_visit(Walk *walk, const FileInfo *info)
{
    const char *identity = file_identity(walk->arena, info);
    size_t index = info->kind == FILE_FOLDER ? NOT_FOUND : walk->inputs.count;
    return !map_get(&walk->seen, identity, NULL) &&
           map_put(walk->arena, &walk->seen, identity, index);
}

static void add_input(Walk *walk, const char *path, const FileInfo *info, Input input)
{
    input.path = arena_copy(walk->arena, path);
    input.short_path = scope_short_path(&walk->scope, walk->arena, path);
    input.size = info->size;
    input.modified = info->modified;
    PUSH(walk->arena, walk->inputs, input);
}

/* Of conda's links to one library, the short ones belong to its package for developers. */
static bool is_fuller_link(Walk *walk, const char *path, const Input *input)
{
    const char *rest = str_after(path, input->path);
    const char *real = rest && *rest == '.' ? file_real_path(walk->arena, path) : NULL;
    return real && str_equal(path_name(real), path_name(path));
}

/* A file with several names counts under the one that is surest to be loaded. */
static void add_name(Walk *walk, const char *path, const FileInfo *info, bool is_named)
{
    size_t index = NOT_FOUND;
    map_get(&walk->seen, file_identity(walk->arena, info), &index);
    Input *input = index < walk->inputs.count ? &walk->inputs.items[index] : NULL;
    if (!input || input->is_named)
        return;
    if (!is_named && info->is_link && is_fuller_link(walk, path, input)) {
        input->path = arena_copy(walk->arena, path);
        input->short_path = scope_short_path(&walk->scope, walk->arena, path);
        return;
    }
    /* A symbolic link stands for its file only where that lies out of the way. */
    if (!is_named && info->is_link &&
        (!input->short_path || name_rank(input->short_path) < NAME_IN_CACHE))
        return;
    const char *name = scope_short_path(&walk->scope, walk->arena, path);
    if (!is_named &&
        (!name || !input->short_path || name_rank(name) >= name_rank(input->short_path)))
        return;
    input->path = arena_copy(walk->arena, path);
    input->short_path = name;
    input->is_named = is_named;
}

static void take(Walk *walk, const FolderItem *item);

static void take_folder(Walk *walk, const Folder *folder, bool is_named)
{
    const char *path = folder->itself->path;
    if (folder->problem)
        add_problem(walk, path, folder->problem, is_named);
    if (folder->is_image)
        add_input(walk, path, &(FileInfo){0}, (Input){.is_named = is_named, .is_image = true});
    walk->passed_over += folder->passed_over;
    EACH (const FolderItem, item, folder->contents)
        take(walk, item);
}

static void visit_folder(Walk *walk, const FolderItem *top, bool is_named)
{
    Survey survey = {.scope = &walk->scope, .seen = &walk->seen, .lock = LOCK_OPEN};
    agenda_begin(&survey.agenda, walk->crew);
    survey.agenda.tick = walk->tick;
    survey.agenda.tick_context = walk->tick_context;
    const Folder *folder = survey_tree(&survey, top);
    if (folder)
        take_folder(walk, folder, is_named);
    arena_free_into(&survey.arena, walk->arena);
}

static void take(Walk *walk, const FolderItem *item)
{
    const char *path = item->path;
    if (item->kind == ITEM_PASSED_OVER) {
        walk->passed_over++;
    } else if (item->kind == ITEM_PROBLEM) {
        add_problem(walk, path, item->problem, false);
    } else if (item->kind == ITEM_LINK) {
        PUSH(walk->arena, walk->links, arena_copy(walk->arena, path));
    } else if (item->kind == ITEM_FILE) {
        if (is_first_visit(walk, &item->info))
            add_input(walk, path, &item->info, (Input){0});
        else
            add_name(walk, path, &item->info, false);
    } else if (item->kind == ITEM_FOLDER && is_first_visit(walk, &item->info)) {
        if (item->folder)
            take_folder(walk, item->folder, false);
        else
            visit_folder(walk, item, false);
    }
}

static bool leads_above(Arena *arena, const char *link, const char *root)
{
    const char *target = file_real_path(arena, link);
    return target && root && str_starts(root, path_join(arena, target, ""));
}

/* Links and backups, which are hard links, come last, so that a file is reported under its own
 * name. */
static void visit_tree(Walk *walk, const char *path, const FileInfo *info)
{
    const char *root = file_real_path(walk->arena, path);
    walk->scope.root = path;
    walk->scope.root_name = path_name(root ? root : path);
    visit_folder(walk, &(FolderItem){ITEM_FOLDER, path, .info = *info}, true);
    for (size_t i = 0; i < walk->links.count; i++) {
        Arena scratch = {0};
        /* A link to a folder above would widen the job to the whole disk. */
        if (!leads_above(&scratch, walk->links.items[i], root)) {
            FolderItem item = survey_path(&walk->scope, &scratch, walk->links.items[i], true);
            take(walk, &item);
        }
        arena_free_into(&scratch, walk->arena);
    }
    walk->links.count = 0;
    walk->scope.root = NULL;
}

/* The walk of a project has seen its build folder, but has passed over what is in it. */
static void visit_named_folder(Walk *walk, const char *path, const FileInfo *info)
{
    if (is_first_visit(walk, info) ||
        (walk->scope.is_project && str_equal(path_name(path_normal(walk->arena, path)), "build")))
        visit_tree(walk, path, info);
}

void walk_path(Walk *walk, const char *path)
{
    FileInfo info;
    Error error;
    if (!file_info(path, &info, &error))
        add_problem(walk, path, error.message, true);
    else if (info.kind == FILE_SPECIAL)
        add_problem(walk, path, "a pipe, socket or device, not a file", true);
    else if (info.kind == FILE_FOLDER)
        visit_named_folder(walk, path, &info);
    else if (!is_first_visit(walk, &info))
        add_name(walk, path, &info, true);
    else
        add_input(walk, path, &info, (Input){.is_named = true});
}

size_t walk_dependency(Walk *walk, const char *path)
{
    FileInfo info;
    Error ignored;
    size_t index = NOT_FOUND;
    if (!file_info(path, &info, &ignored))
        return index;
    if (is_first_visit(walk, &info))
        add_input(walk, path, &info, (Input){.is_dependency = true});
    map_get(&walk->seen, file_identity(walk->arena, &info), &index);
    return index < walk->inputs.count ? index : NOT_FOUND;
}

void walk_held(Walk *walk, const char *path, const char *held_path)
{
    FileInfo info;
    Error ignored;
    if (file_info(held_path, &info, &ignored) && is_first_visit(walk, &info))
        add_input(walk, path, &info, (Input){.held_path = held_path});
}
