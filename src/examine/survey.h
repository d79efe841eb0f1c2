/* What lies in a tree of folders. The folders are read side by side, and the walk sees them in
 * order. */
#pragma once

#include "base/map.h"
#include "os/agenda.h"
#include "os/file.h"

typedef struct Folder Folder;

typedef enum {
    ITEM_NOTHING, /* a link that leads nowhere */
    ITEM_PASSED_OVER,
    ITEM_PROBLEM,
    ITEM_LINK, /* or a backup, which is a hard link */
    ITEM_FOLDER,
    ITEM_FILE, /* that is worth opening */
} ItemKind;

typedef struct {
    ItemKind kind;
    const char *path;
    const char *problem;
    FileInfo info;
    Folder *folder; /* NULL if it has not been read */
} FolderItem;

/* What is looked for. */
typedef struct {
    const char *root; /* the folder that is being walked, as it was given */
    const char *root_name;
    bool is_installed; /* only what Python could load: no archives, and no source by its name */
    bool is_project;   /* and no build folders, hidden folders or other environments */
} Scope;

typedef struct {
    const Scope *scope;
    const Map *seen; /* the identities of folders that need not be read again */
    Agenda agenda;   /* begun by the caller */
    Lock lock;
    Arena arena; /* for the folders */
} Survey;

struct Folder {
    Errand errand;
    Survey *survey;
    const Folder *parent;
    const FolderItem *itself;
    const char *problem; /* why it cannot be listed */
    bool is_image;
    size_t passed_over;
    VEC(FolderItem) contents;
};

/* The path from the given folder down, or NULL: those above it say nothing of what is in it. */
const char *scope_short_path(const Scope *scope, Arena *arena, const char *path);

FolderItem survey_path(const Scope *scope, Arena *arena, const char *path, bool follows_links);

/* Reads a folder and all below it, and ends the agenda. NULL if memory ran out. */
const Folder *survey_tree(Survey *survey, const FolderItem *top);
