#include "examine/survey.h"

#include "base/path.h"
#include "base/text.h"
#include "examine/names.h"
#include "model/report.h"
#include "scan/sniff.h"

const char *scope_short_path(const Scope *scope, Arena *arena, const char *path)
{
    const char *rest = scope->root ? str_after(path, scope->root) : NULL;
    return rest ? arena_printf(arena, "/%s/%s", scope->root_name, rest + (*rest == '/')) : NULL;
}

static bool is_data_archive(const Scope *scope, Arena *arena, const char *path)
{
    const char *name = scope_short_path(scope, arena, path);
    return scope->is_installed || (name && is_package_data(name));
}

/* A file that cannot be read is worth a report too. */
static bool is_worth_opening(const Scope *scope, Arena *arena, const char *path)
{
    File file;
    Error ignored;
    if (!file_open(path, &file, &ignored))
        return !is_source_or_data(path);
    Format format = FORMAT_UNKNOWN;
    bool worth = !sniff_format(file_source(&file), &format, &ignored) || format != FORMAT_UNKNOWN ||
                 sniff_is_damaged(file_source(&file), path_name(path));
    file_close(&file);
    bool is_archive =
        worth && (format == FORMAT_PACKED || (!format && is_named_as_archive(path_name(path))));
    return worth && !(is_archive && is_data_archive(scope, arena, path));
}

static bool has_file(Arena *arena, const char *folder, const char *name)
{
    return file_exists(path_join(arena, folder, name));
}

static bool is_skipped(const Scope *scope, Arena *arena, const char *path)
{
    const char *name = path_name(path);
    if (scope->is_installed &&
        (str_equal(name, "__pycache__") || str_equal(name, "include") || is_source_or_data(name)))
        return true;
    if (!scope->is_project)
        return false;
    /* An editable install by meson-python loads its extensions from build/cp3NN. */
    bool is_old_build = str_glob("/*/build/*", scope_short_path(scope, arena, path)) &&
                        str_equal(path_name(path_parent(arena, path)), "build") &&
                        !str_starts(name, "cp3");
    return is_old_build || str_glob_any(".* node_modules", name) ||
           has_file(arena, path, "pyvenv.cfg") || has_file(arena, path, "conda-meta/history");
}

FolderItem survey_path(const Scope *scope, Arena *arena, const char *path, bool follows_links)
{
    FolderItem item = {ITEM_FILE, .path = path};
    const FileInfo *info = &item.info;
    Error error;
    if (!file_info(path, &item.info, &error)) {
        item.kind = info->is_broken_link ? ITEM_NOTHING : ITEM_PROBLEM;
        item.problem = arena_copy(arena, error.message);
    } else if (!follows_links && (info->is_link || str_starts(path_name(path), BACKUP_PREFIX))) {
        item.kind = ITEM_LINK;
    } else if (info->kind == FILE_FOLDER) {
        item.kind = ITEM_FOLDER;
    } else if (info->kind == FILE_SPECIAL || !is_worth_opening(scope, arena, path)) {
        item.kind = ITEM_PASSED_OVER;
    }
    return item;
}

/* Some network file systems show a link that loops as a folder. */
static bool is_new(const Folder *parent, Arena *scratch, const FileInfo *info)
{
    for (const Folder *above = parent; above; above = above->parent)
        if (above->itself->info.inode == info->inode && above->itself->info.device == info->device)
            return false;
    return !map_get(parent->survey->seen, file_identity(scratch, info), NULL);
}

static void read_folder(Errand *errand);

static Folder *new_folder(Survey *survey, const Folder *parent, const FolderItem *itself)
{
    Folder *folder = arena_alloc(&survey->arena, 1, sizeof *folder);
    if (folder)
        *folder = (Folder){{.run = read_folder}, survey, parent, .itself = itself};
    return folder;
}

/* An arena for each folder would be mostly empty, so what is to stay goes into the shared one. */
static void keep(Folder *folder, Arena *scratch)
{
    Survey *survey = folder->survey;
    Arena *arena = &survey->arena;
    const FolderItem *found = folder->contents.items;
    lock_take(&survey->lock);
    folder->problem = arena_copy(arena, folder->problem);
    folder->contents.items = arena_alloc(arena, folder->contents.count, sizeof *found);
    EACH (FolderItem, kept, folder->contents) {
        *kept = *found++;
        kept->path = arena_copy(arena, kept->path);
        kept->problem = arena_copy(arena, kept->problem);
        if (kept->kind == ITEM_FOLDER && is_new(folder, scratch, &kept->info))
            kept->folder = new_folder(survey, folder, kept);
    }
    arena->exhausted |= scratch->exhausted;
    lock_release(&survey->lock);
}

static void read_folder(Errand *errand)
{
    Folder *folder = (Folder *)errand;
    const Scope *scope = folder->survey->scope;
    Arena scratch = {0};
    Strings names;
    Error error;
    if (!folder_list(folder->itself->path, &scratch, &names, &error))
        folder->problem = arena_copy(&scratch, error.message);
    folder->is_image = strings_contain(names, "oci-layout") && strings_contain(names, "index.json");
    for (size_t i = 0; i < names.count && !folder->is_image; i++) {
        const char *path = path_join(&scratch, folder->itself->path, names.items[i]);
        FolderItem item = is_skipped(scope, &scratch, path)
                              ? (FolderItem){.kind = ITEM_PASSED_OVER}
                              : survey_path(scope, &scratch, path, false);
        if (item.kind == ITEM_PASSED_OVER)
            folder->passed_over++;
        else
            PUSH(&scratch, folder->contents, item);
    }
    keep(folder, &scratch);
    arena_free(&scratch);
    EACH (FolderItem, item, folder->contents)
        if (item->folder)
            agenda_add(&folder->survey->agenda, &item->folder->errand, 0);
}

const Folder *survey_tree(Survey *survey, const FolderItem *top)
{
    Folder *folder = new_folder(survey, NULL, top);
    if (folder)
        read_folder(&folder->errand);
    agenda_end(&survey->agenda);
    return folder;
}
