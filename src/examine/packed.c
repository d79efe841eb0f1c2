#include "examine/packed.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/text.h"
#include "examine/shares.h"
#include "scan/sniff.h"

#include <inttypes.h>

static void read_archive(Unpack *unpack, Archive archive, Layer *layer);

static bool spend(const Archive *archive, Spending kind, uint64_t amount)
{
    return allowance_spend(&archive->outermost->allowance, kind, archive->depth > 1 ? amount : 0);
}

bool has_archive_name(const char *path)
{
    return is_named_as_archive(path_name(path)) ||
           str_glob_any("*.tar.* *.so.* *.run *.sh", path_name(path));
}

void forgive_stray_file(Examination *examination, const char *path)
{
    EACH (const FileReport, file, examination->files)
        if (!str_equal(file->path, path) || !file->problem || file->seal ||
            examination->has_seen_binaries || examination->has_met_limit)
            return;
    examination->files.count = examination->findings.count = 0;
}

static bool is_in_package(const char *path)
{
    return is_package_data(path) || str_glob("*.whl!/*", path);
}

/* Packages ship installers' stubs and packed tools, also for other systems, and load none. */
static bool is_spare_tool(const char *path)
{
    return is_in_package(path) && !str_glob_any("*.so *.so.* *.pyd", path_name(path)) &&
           !str_glob_any("*/Lib/site-packages/*.dll *-win_*.whl!/*.dll", path);
}

static bool whole_of(const Archive *archive, const Content *content, Source *whole, Error *error)
{
    *whole = content->start;
    if (content->unpack && !unpack_whole(content->unpack, whole, error))
        return false;
    spend(archive, SPENT_BYTES, whole->size - smaller(whole->size, content->stated_size));
    return true;
}

static bool text_of(const Archive *archive, const Content *content, uint64_t most, Arena *arena,
                    const char **text, Error *error)
{
    Source source = content->start;
    Bytes bytes;
    if (most > SNIFF_SIZE && !whole_of(archive, content, &source, error))
        return false;
    if (most == MAX_TEXT_FILE && source.size > most)
        return FAIL_LIMIT(error, "%" PRIu64 " MiB for a list of files", most / MIB);
    if (!source_load(source, 0, smaller(source.size, most), "its text", arena, &bytes, error))
        return false;
    *text = (const char *)bytes.data;
    return true;
}

static bool take_manifest(Archive *archive, const Content *content, const char *path, Error *error)
{
    Arena scratch = {0};
    Examination *out = archive->out;
    const char *text;
    bool ok = text_of(archive, content, manifest_size_wanted(manifest_kind(path)), &scratch, &text,
                      error);
    if (ok)
        PUSH(&out->arena, out->manifests, manifest_read(&out->arena, path, text));
    /* Most Python files of an image import nothing that could lead to GPU code. */
    if (ok && manifest_kind(path) == MANIFEST_PYTHON && out->manifests.count > 0 &&
        out->manifests.items[out->manifests.count - 1].files.count == 0)
        out->manifests.count--;
    arena_free_into(&scratch, &out->arena);
    return ok;
}

static bool take_document(Archive *archive, const Content *content, const char *name, Error *error)
{
    Source whole;
    Bytes text = {0};
    if (!whole_of(archive, content, &whole, error) ||
        (whole.size <= LARGEST_DOCUMENT &&
         !source_load(whole, 0, whole.size, "its text", &archive->arena, &text, error)))
        return false;
    documents_add(&archive->arena, &archive->documents, name, (const char *)text.data);
    return true;
}

static bool take_setting(Archive *archive, const Content *content, const char *name, Error *error)
{
    const char *text;
    if (!text_of(archive, content, MAX_TEXT_FILE, &archive->layer->arena, &text, error))
        return false;
    layer_note_setting(archive->layer, name, text);
    return true;
}

/* The tar files that make up a conda or Debian package are the package, not files in it. */
static bool is_own_part(const char *name)
{
    return !*name || str_glob_any("pkg-*.tar.zst info-*.tar.zst data.tar* control.tar*", name);
}

static void read_inner(Archive *archive, Unpack *unpack, const Error *error, Layer *layer)
{
    if (unpack)
        read_archive(unpack,
                     (Archive){.path = layer->path,
                               .depth = archive->depth + 1,
                               .outermost = archive->outermost},
                     layer);
    else
        examine_error(layer->path, error, &layer->found);
    archive_close_unpack(archive, unpack);
}

static void take_archive(Archive *archive, const Content *content, const char *name,
                         const char *path)
{
    Cargo shut = sniff_seal(content->start, name);
    if (shut.seal) {
        if (!is_in_package(path))
            examine_sealed(path, shut, archive->out);
        return;
    }
    Layer layer = {.name = arena_copy(&archive->arena, name),
                   .path = arena_copy(&archive->arena, is_own_part(name) ? archive->path : path)};
    Error error = {.message = TOO_DEEP};
    Unpack *unpack = NULL;
    if (archive->depth < MAX_NESTING)
        unpack = content->unpack ? unpack_open_member(content->unpack, &error)
                                 : unpack_open(content->start, &error);
    read_inner(archive, unpack, &error, &layer);
    if (archive->depth >= MAX_NESTING)
        examination_append(archive->out, &layer.found);
    else
        layers_add(&archive->arena, &archive->inner, &layer);
}

/* `around` is the archive that holds the program, or stands for none with a depth of 0. */
static void take_program(Archive *around, Source source, const char *path, bool is_named,
                         Examination *out)
{
    Layer layer = {.path = path};
    Examination own = {0};
    Cargo cargo =
        examine_binary(source, path, around->depth + 1, &around->outermost->options, &own);
    bool is_spare = !is_named && is_spare_tool(path);
    Error error = {.message = TOO_DEEP};
    if (cargo.seal && !is_spare)
        examine_sealed(path, cargo, &layer.found);
    else if (cargo.kind && !cargo.seal)
        read_inner(around,
                   around->depth < MAX_NESTING ? unpack_open_cargo(source, cargo, &error) : NULL,
                   &error, &layer);
    if (is_spare)
        forgive_stray_file(&layer.found, path);
    /* A stub that only unpacks the rest is not worth a line. */
    if (examination_has_news(&layer.found) && !examination_has_news(&own))
        own.files.count = 0;
    examination_append(out, &own);
    examination_append(out, &layer.found);
    arena_free_into(&layer.arena, &out->arena);
}

static bool take_binary(Archive *archive, const Content *content, const char *path, Error *error)
{
    Source whole;
    archive->out->has_seen_binaries = true;
    if (!whole_of(archive, content, &whole, error))
        return false;
    Examination found = {0};
    take_program(archive, whole, path, false, &found);
    if (!examination_has_news(&found)) {
        examination_forget_files(&found);
        found.files_without_code = 1;
    }
    examination_append(archive->out, &found);
    return true;
}

static bool take_known(Archive *archive, const Content *content, Format format, const char *name,
                       const char *path, Error *error)
{
    if (format != FORMAT_PACKED)
        return take_binary(archive, content, path, error);
    take_archive(archive, content, name, path);
    return true;
}

static bool take_content(Archive *archive, const Content *content, const char *name,
                         const char *path, Error *error)
{
    Format format;
    if (!sniff_format(content->start, &format, error))
        return false;
    if (!spend(archive, SPENT_BINARIES, format != FORMAT_UNKNOWN))
        return true;
    if (format == FORMAT_PACKED ? !is_package_data(arena_printf(&archive->arena, "/%s", name))
                                : format != FORMAT_UNKNOWN)
        return share_out(archive, content, format, name, take_known) ||
               take_known(archive, content, format, name, path, error);
    archive->out->files_without_code++;
    if (manifest_kind(path) != MANIFEST_NONE)
        return take_manifest(archive, content, path, error);
    if (archive->depth > 1 && is_loader_setting(name))
        return take_setting(archive, content, name, error);
    if (may_be_document(name, content->start))
        return take_document(archive, content, name, error);
    bool is_lone = !*name && !is_empty_tar(content->start);
    bool is_data = is_named_as_archive(name) && is_in_package(path);
    bool is_damaged =
        format == FORMAT_UNKNOWN && !is_data && (is_lone || sniff_is_damaged(content->start, name));
    return !is_damaged || FAIL(error, "%s", sniff_complaint(content->start));
}

/* A script can have an archive after its text, and PTX a long comment before its own. */
static bool read_enough(const Archive *archive, Content *content, const char *name, Error *error)
{
    if (!unpack_peek(content->unpack, &content->start, error))
        return false;
    if (!sniff_needs_more(content->start, name))
        return true;
    Source whole;
    bool ok = whole_of(archive, content, &whole, error);
    *content = (Content){.start = whole, .stated_size = whole.size};
    return ok;
}

/* Without `content.unpack`, `content.start` is the whole file. */
static void take_member(Archive *archive, Content content, const char *name)
{
    Arena scratch = {0};
    const char *path = archive_member_path(&scratch, archive, name);
    Error error;
    if ((content.unpack && !read_enough(archive, &content, name, &error)) ||
        !take_content(archive, &content, name, path, &error))
        examine_error(path, &error, archive->out);
    arena_free_into(&scratch, &archive->out->arena);
}

static void finish(Archive *archive)
{
    collect_shares(archive);
    bool is_image = stack_images(archive->path, archive->inner, &archive->documents,
                                 archive->outermost->options.platforms, archive->out);
    if (!is_image && archive->depth == 1 && archive->layer)
        layer_rename_links(archive->layer, archive->path);
    EACH (Layer, layer, archive->inner) {
        if ((!has_archive_name(layer->name) || str_glob("*.whl!/*", layer->path)) &&
            !is_own_part(layer->name))
            forgive_stray_file(&layer->found, layer->path);
        if (is_image)
            layer->found = (Examination){.arena = layer->found.arena,
                                         .files_without_code = layer->found.files_without_code};
        examination_append(archive->out, &layer->found);
        arena_free_into(&layer->arena, &archive->out->arena);
    }
    arena_free_into(&archive->arena, &archive->out->arena);
}

static void read_archive(Unpack *unpack, Archive archive, Layer *layer)
{
    archive.out = &layer->found;
    archive.layer = layer;
    Agenda agenda;
    agenda_begin(archive.agenda = &agenda, archive.outermost->options.crew);
    Member member;
    Error error;
    Step step;
    while ((step = unpack_next(unpack, &member, &error)) == STEP_MEMBER &&
           spend(&archive, SPENT_MEMBERS, 1) && spend(&archive, SPENT_BYTES, member.size)) {
        layer_note(layer, &member);
        if (member.link)
            documents_add_link(&archive.arena, &archive.documents, &member);
        else if (member.kind == MEMBER_FILE && !is_whiteout(member.name))
            take_member(&archive, (Content){.unpack = unpack, .stated_size = member.size},
                        member.name);
    }
    finish(&archive);
    if (step == STEP_BROKEN)
        examine_error(archive.path, &error, &layer->found);
}

/* A file or folder as the user has it. */
typedef struct {
    Source source;
    const char *path;
    bool is_named;
} Given;

typedef void Reader(Outermost *outermost, const Given *given, Examination *found);

static void read_outermost(Reader *read, Given given, ExamineOptions options, Examination *out)
{
    Outermost outermost = {.options = options, .allowance.outer_size = given.source.size};
    Examination found = {0};
    read(&outermost, &given, &found);
    /* Among threads, chance decides which limit is met first and who gets the temporary space. */
    bool is_in_doubt = options.crew && (outermost.allowance.is_used_up || outermost.lacked_room);
    options.crew = NULL;
    if (is_in_doubt || outermost.allowance.is_used_up)
        arena_free(&found.arena);
    if (is_in_doubt)
        read_outermost(read, given, options, out);
    /* A verdict on the part that was read would pass for one on the whole. */
    else if (outermost.allowance.is_used_up)
        examine_error(given.path, &outermost.allowance.refusal, out);
    else
        examination_append(out, &found);
}

static void read_packed(Outermost *outermost, const Given *given, Examination *found)
{
    Error error;
    Layer whole = {.path = given->path};
    read_inner(&(Archive){.outermost = outermost}, unpack_open(given->source, &error), &error,
               &whole);
    arena_free_into(&whole.arena, &whole.found.arena);
    *found = whole.found;
}

void examine_packed(Source source, const char *path, const ExamineOptions *options,
                    Examination *out)
{
    Cargo shut = sniff_seal(source, path);
    if (shut.seal)
        examine_sealed(path, shut, out);
    else
        read_outermost(read_packed, (Given){source, .path = path}, *options, out);
}

static void read_program(Outermost *outermost, const Given *given, Examination *found)
{
    take_program(&(Archive){.outermost = outermost}, given->source, given->path, given->is_named,
                 found);
}

void examine_program(Source source, const char *path, bool is_named, const ExamineOptions *options,
                     Examination *out)
{
    read_outermost(read_program, (Given){source, path, is_named}, *options, out);
}

static void read_image_folder(Outermost *outermost, const Given *given, Examination *found)
{
    Agenda agenda;
    agenda_begin(&agenda, outermost->options.crew);
    Archive archive = {given->path, 1, outermost, found, .agenda = &agenda};
    static const char *const patterns[] = {"oci-layout", "*.json", "blobs/*/*"};
    Strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        strings_append(&archive.arena, &paths,
                       folder_match(&archive.arena, given->path, patterns[i]));
    FileInfo info;
    Error ignored;
    EACH (const String, path, paths)
        if (file_info(*path, &info, &ignored) && info.kind == FILE_REGULAR)
            outermost->allowance.outer_size += info.size;
    EACH (const String, path, paths) {
        File file;
        /* A layer that cannot be opened is then reported as missing. */
        if (!file_exists(*path) || !file_open(*path, &file, &ignored))
            continue;
        take_member(&archive, (Content){.start = file_source(&file), .file = *path},
                    path_within(*path, given->path));
        file_close(&file);
    }
    finish(&archive);
}

void examine_image_folder(const char *path, const ExamineOptions *options, Examination *out)
{
    read_outermost(read_image_folder, (Given){.path = path}, *options, out);
}
