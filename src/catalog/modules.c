#include "catalog/modules.h"

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/cells.h"
#include "tables.h"

#include <string.h>

/* A test holds the tables to it. */
#define LONGEST_PATTERN 63

/* The pattern of a set is "*TEXT*". Its members differ in the file or folder name that TEXT ends
 * in. */
static void find_variant(const char *pattern, const char *path, ModuleRule *rule)
{
    size_t length = strcspn(pattern + 1, "*?");
    for (const char *at = path; *at; at++)
        if (strncmp(at, pattern + 1, length) == 0)
            rule->set_length = (size_t)(at - path) + length - 1;
    while (rule->set_length > 0 && path[rule->set_length - 1] != '/')
        rule->set_length--;
    rule->variant_length = strcspn(path + rule->set_length, "/");
}

/* A pattern stands for as many of a path's last parts as it has, so the folders above them say
 * nothing. Only a pattern with an archive's mark reaches further. */
static bool matches_end(const char *pattern, const char *path)
{
    if (!strchr(pattern, '/'))
        return str_glob(pattern, path_name(path));
    if (strstr(pattern, MEMBER_MARK))
        return str_glob(pattern, path);
    const char *embedded = strstr(path, EMBEDDED_MARK);
    const char *start = embedded ? embedded : path + strlen(path);
    for (const char *at = pattern; (at = strchr(at, '/')) != NULL; at++)
        while (start > path && *--start != '/')
            continue;
    return str_glob(pattern + 1, start);
}

static bool matches_any(const char *patterns, const char *path)
{
    bool matches = false;
    for (const char *at = patterns; *at && !matches;) {
        char pattern[LONGEST_PATTERN + 1] = {0};
        size_t length = strcspn(at, " ");
        memcpy(pattern, at, smaller(length, sizeof pattern - 1));
        matches = matches_end(pattern, path);
        at = str_skip_space(at + length);
    }
    return matches;
}

ModuleRule catalog_module(const char *path, Version version)
{
    EACH (const ModulesRow, row, MODULES) {
        if (!matches_any(row->path, path) ||
            !catalog_covers(row->from_version, row->before_version, version))
            continue;
        ModuleRule rule = {.role = row->role,
                           .scope = row->scope,
                           .gpus = row->gpus,
                           .variable = cell_or_null(row->variable),
                           .why = row->why};
        if (rule.role >= ROLE_JETSON)
            find_variant(row->path, path, &rule);
        return rule;
    }
    return (ModuleRule){0};
}

OpenedSets catalog_opened_by(Arena *arena, const char *path)
{
    OpenedSets sets = {0};
    EACH (const OpensRow, row, OPENS)
        if (matches_any(row->files, path))
            PUSH(arena, sets,
                 (Opened){cell_words(arena, row->libraries), version_parse(row->cuda).major,
                          str_equal(row->finds_wheels, "yes")});
    return sets;
}
