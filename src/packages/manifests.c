#include "packages/manifests.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/python.h"
#include "scan/sniff.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define MOST_RECORD_LINES 1000000

ManifestKind manifest_kind(const char *path)
{
    static const char *const patterns[] = {
        [MANIFEST_RECORD] = "*.dist-info/RECORD",
        [MANIFEST_METADATA] = "*.dist-info/METADATA",
        [MANIFEST_INSTALLER] = "*.dist-info/INSTALLER",
        [MANIFEST_DIRECT_URL] = "*.dist-info/direct_url.json",
        [MANIFEST_WHEEL] = "*.dist-info/WHEEL",
        [MANIFEST_CONDA_META] = "*/conda-meta/*.json",
        [MANIFEST_CONDA_INDEX] = "*!/info/index.json",
        [MANIFEST_TORCH_VERSION] = "*/torch/version.py",
        [MANIFEST_PYTHON] = "*.py",
    };
    for (size_t kind = MANIFEST_RECORD; kind < COUNT_OF(patterns); kind++)
        if (str_glob(patterns[kind], path))
            return (ManifestKind)kind;
    return MANIFEST_NONE;
}

uint64_t manifest_size_wanted(ManifestKind kind)
{
    if (kind == MANIFEST_RECORD || kind == MANIFEST_CONDA_META)
        return MAX_TEXT_FILE;
    return kind == MANIFEST_METADATA || kind == MANIFEST_PYTHON ? MAX_SOURCE_FILE : 16 * KIB;
}

static void add_file(Arena *arena, Manifest *manifest, const char *path)
{
    if (!manifest->facts.has_programs)
        manifest->facts.has_programs =
            str_starts(path, "bin/") || str_ends(path, ".exe") || str_glob("../*/bin/*", path);
    if (*path && !is_source_or_data(path))
        PUSH(arena, manifest->files, arena_copy(arena, path));
}

/* The first field of a CSV line, with Windows' backslashes turned. */
static const char *first_field(const char *line, char *out, size_t size)
{
    bool is_quoted = *line == '"';
    size_t length = 0;
    const char *end = is_quoted ? NULL : line + strcspn(line, ",\r\n");
    for (line += is_quoted; *line && line != end; line++) {
        if (is_quoted && *line == '"' && *++line != '"')
            break;
        if (length + 1 < size)
            out[length++] = (char)(*line == '\\' ? '/' : *line);
    }
    out[length] = 0;
    return line;
}

/* After the path come the hash and the size. */
static uint64_t size_field(const char *rest)
{
    if (*rest == ',')
        rest += 1 + strcspn(rest + 1, ",\n");
    return *rest == ',' && is_digit(rest[1]) ? strtoull(rest + 1, NULL, 10) : 0;
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != 0);
}

/* How many folders lie above a file that an import can start with, or NOT_FOUND. */
static size_t entry_depth(const char *path)
{
    if (!str_ends(path, ".py") || *path == '.')
        return NOT_FOUND;
    size_t slashes = 0;
    for (const char *at = path; *at; at++)
        slashes += *at == '/';
    return slashes == 0 ? 0 : str_ends(path, "/__init__.py") ? slashes - 1 : NOT_FOUND;
}

/* The topmost modules. NVIDIA's libraries come with empty ones, which start nothing. */
static void read_record(Arena *arena, const char *text, Manifest *manifest)
{
    Strings *entries = &manifest->facts.entries;
    size_t least = NOT_FOUND;
    bool has_code = false;
    for (size_t lines = 0; *text && lines < MOST_RECORD_LINES; lines++, text = next_line(text)) {
        char path[4096];
        text = first_field(text, path, sizeof path);
        add_file(arena, manifest, path);
        if (manifest->sizes.count < manifest->files.count)
            PUSH(arena, manifest->sizes, size_field(text));
        const char *end = text + strcspn(text, "\r\n");
        has_code |= str_ends(path, ".py") && (end - text < 2 || strncmp(end - 2, ",0", 2) != 0);
        manifest->facts.python_files += str_ends(path, ".py");
        size_t depth = entry_depth(path);
        entries->count = depth < least ? 0 : entries->count;
        least = smaller(least, depth);
        if (depth == least && depth != NOT_FOUND)
            PUSH(arena, *entries, arena_copy(arena, path));
    }
    manifest->problem = *text ? "it is " OVER_LIMIT "1000000 lines" : NULL;
    manifest->facts.has_programs |= has_code;
    entries->count = has_code ? entries->count : 0;
}

Manifest record_all_files(Arena *arena, const char *text)
{
    Manifest manifest = {.kind = MANIFEST_RECORD};
    for (; *text; text = next_line(text)) {
        char path[4096];
        text = first_field(text, path, sizeof path);
        if (!*path)
            continue;
        PUSH(arena, manifest.files, arena_copy(arena, path));
        PUSH(arena, manifest.sizes, size_field(text));
    }
    return manifest;
}

Strings record_python_files(Arena *arena, const char *text)
{
    Strings files = {0};
    for (; *text; text = next_line(text)) {
        char path[4096];
        text = first_field(text, path, sizeof path);
        if (str_ends(path, ".py"))
            PUSH(arena, files, arena_copy(arena, path));
    }
    return files;
}

static void add_requirement(Arena *arena, Package *facts, const char *line)
{
    Requirement requirement = requirement_parse(arena, line);
    if (requirement.name)
        PUSH(arena, facts->requirements, requirement);
}

/* Its fields end at the first empty line. */
static void read_metadata(Arena *arena, const char *text, Manifest *manifest)
{
    Package *facts = &manifest->facts;
    text += str_starts(text, "\xef\xbb\xbf") ? 3 : 0;
    for (; *text && *text != '\n' && *text != '\r'; text = next_line(text)) {
        if (str_starts(text, "Name:") && !facts->name)
            facts->name = str_value(arena, text, ":");
        else if (str_starts(text, "Version:") && !facts->version)
            facts->version = str_value(arena, text, ":");
        else if (str_starts(text, "Requires-Dist:"))
            add_requirement(arena, facts, str_value(arena, text, ":"));
    }
    if (!facts->name || !facts->version)
        manifest->problem = "it has no Name or no Version";
}

/* Only the list itself is parsed: torch's whole record would take ten times its 10 MB. */
static json_t *conda_list(const char *text, const char *key)
{
    const char *list = text;
    while ((list = strstr(list, key)) != NULL) {
        list = str_skip_space(list + strlen(key));
        if (*list == ':' && *str_skip_space(list + 1) == '[')
            break;
    }
    return list ? json_loads(list + 1, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
}

static void read_conda_lists(Arena *arena, const char *text, Manifest *manifest)
{
    json_t *list = conda_list(text, "\"files\"");
    manifest->problem = list ? NULL : "it has no list of files, or is cut short";
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            add_file(arena, manifest, json_string_value(json_array_get(list, i)));
    json_decref(list);
    /* conda's ranges are not PEP 440's, so only the names are kept. */
    list = conda_list(text, "\"depends\"");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *line = json_string_value(json_array_get(list, i));
        if (line)
            add_requirement(arena, &manifest->facts, arena_copy_n(arena, line, strcspn(line, " ")));
    }
    json_decref(list);
}

/* "name-version-build.json", where only the name can hold dashes. */
static void read_conda_name(Arena *arena, const char *file, Package *facts)
{
    Strings parts = str_split(arena, file, '-');
    if (parts.count < 3)
        return;
    facts->version = parts.items[parts.count - 2];
    parts.count -= 2;
    facts->name = strings_join(arena, parts, "-");
}

static const char *percent_decoded(Arena *arena, const char *url)
{
    Text path = {.arena = arena};
    for (; *url; url++) {
        char c = *url;
        if (c == '%' && strspn(url + 1, "0123456789abcdefABCDEF") >= 2) {
            c = (char)strtol((char[]){url[1], url[2], 0}, NULL, 16);
            url += 2;
        }
        text_add_n(&path, &c, 1);
    }
    return text_string(&path);
}

static void read_json(Arena *arena, const char *text, Package *facts)
{
    json_t *object = json_loads(text, 0, NULL);
    const char *url = json_string_value(json_object_get(object, "url"));
    if (url && str_starts(url, "file://") &&
        json_is_true(json_object_get(json_object_get(object, "dir_info"), "editable")))
        facts->project = percent_decoded(arena, str_after(url, "file://"));
    const json_t *vcs = json_object_get(object, "vcs_info");
    const char *commit = json_string_value(json_object_get(vcs, "commit_id"));
    if (url && commit)
        facts->url = arena_printf(arena, "git+%s@%s", url, commit);
    else if (url && str_starts(url, "file://") && json_object_get(object, "dir_info"))
        facts->url = percent_decoded(arena, str_after(url, "file://"));
    const char *inner = json_string_value(json_object_get(object, "subdirectory"));
    if (facts->url && inner)
        facts->url =
            arena_printf(arena, commit ? "%s#subdirectory=%s" : "%s/%s", facts->url, inner);
    facts->name = arena_copy(arena, json_string_value(json_object_get(object, "name")));
    facts->version = arena_copy(arena, json_string_value(json_object_get(object, "version")));
    json_decref(object);
}

/* The value of "cuda = '12.6'" or "cuda: Optional[str] = None"; NULL without such a line. */
static const char *python_constant(Arena *arena, const char *text, const char *name)
{
    const char *line = str_value(arena, text, arena_printf(arena, "\n%s", name));
    const char *value = line && strchr(":=", *line) ? str_value(arena, line, "=") : NULL;
    return value ? value + strspn(value, "'\"") : NULL;
}

static void read_torch_version(Arena *arena, const char *text, Package *facts)
{
    text = arena_printf(arena, "\n%s", text);
    const char *cuda = python_constant(arena, text, "cuda");
    const char *hip = python_constant(arena, text, "hip");
    facts->cuda = version_parse(cuda ? cuda : "");
    facts->is_cpu_only = str_equal(cuda, "None") && (!hip || str_equal(hip, "None"));
}

Manifest manifest_read(Arena *arena, const char *path, const char *text)
{
    Manifest manifest = {.kind = manifest_kind(path), .path = arena_copy(arena, path)};
    Package *facts = &manifest.facts;
    switch (manifest.kind) {
    case MANIFEST_RECORD:
        read_record(arena, text, &manifest);
        break;
    case MANIFEST_METADATA:
        read_metadata(arena, text, &manifest);
        break;
    case MANIFEST_WHEEL:
        /* pip tags what it builds itself plainly "linux", and PyPI takes no such wheel. */
        facts->is_prebuilt = strstr(text, "\nTag:") && !strstr(text, "-linux_");
        break;
    case MANIFEST_INSTALLER:
        facts->manager = str_starts(text, "conda") ? MANAGER_CONDA
                         : str_starts(text, "uv")  ? MANAGER_UV
                                                   : MANAGER_PIP;
        break;
    case MANIFEST_CONDA_META:
        read_conda_name(arena, path_name(path), facts);
        read_conda_lists(arena, text, &manifest);
        break;
    case MANIFEST_TORCH_VERSION:
        read_torch_version(arena, text, facts);
        break;
    case MANIFEST_PYTHON:
        manifest.files = python_loads(arena, text);
        break;
    default:
        read_json(arena, text, facts);
    }
    return manifest;
}

Manifest manifest_of_binary(Arena *arena, const char *path, const Linkage *linkage,
                            bool makes_kernels)
{
    return (Manifest){.kind = MANIFEST_BINARY,
                      .path = arena_copy(arena, path),
                      .facts.name = arena_copy(arena, linkage->own_name),
                      .files = strings_copy(arena, linkage->needed),
                      .makes_kernels = makes_kernels};
}
