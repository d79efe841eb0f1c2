#include "examine/shares.h"

#include "base/bounds.h"

/* Below this a member is read sooner than it is handed over. */
#define WORTH_SHARING (64 * KIB)

struct Share {
    Errand errand;
    MemberReader *read;
    const char *name;
    Format format;
    const char *file;
    Whereabouts whereabouts; /* unless it has a file */
    Archive own;             /* the archive as if it had no other member */
    Examination found;
    Examination before; /* of the members since the last share */
    Layers layers_before;
};

static bool open_share(const Share *share, File *file, Content *content, Error *error)
{
    *content =
        (Content){.start = share->whereabouts.source, .stated_size = share->whereabouts.size};
    if (share->file) {
        if (!file_open(share->file, file, error))
            return false;
        content->start = file_source(file);
    }
    if (!share->whereabouts.is_zipped)
        return true;
    const ExamineOptions *options = &share->own.outermost->options;
    bool skims = share->format != FORMAT_PACKED && !options->deep && !options->lists_kernels;
    content->unpack =
        unpack_open_located(share->whereabouts, (InflateOptions){options->crew, skims}, error);
    return content->unpack && unpack_peek(content->unpack, &content->start, error);
}

static void take_share(Errand *errand)
{
    Share *share = (Share *)errand;
    Archive *archive = &share->own;
    if (archive->outermost->allowance.is_used_up)
        return;
    Arena scratch = {0};
    const char *path = archive_member_path(&scratch, archive, share->name);
    File file = {.descriptor = -1};
    Content content;
    Error error;
    if (!open_share(share, &file, &content, &error) ||
        !share->read(archive, &content, share->format, share->name, path, &error))
        examine_error(path, &error, archive->out);
    archive_close_unpack(archive, content.unpack);
    file_close(&file);
    arena_free_into(&scratch, &archive->out->arena);
}

bool share_out(Archive *archive, const Content *content, Format format, const char *name,
               MemberReader *read)
{
    Whereabouts whereabouts = {.size = content->file ? content->start.size : content->stated_size};
    if (whereabouts.size < WORTH_SHARING ||
        (!content->file && (!content->unpack || !unpack_locate(content->unpack, &whereabouts))))
        return false;
    Share *share = arena_alloc(&archive->arena, 1, sizeof *share);
    PUSH(&archive->arena, archive->shares, share);
    if (archive->arena.exhausted)
        return false;
    *share =
        (Share){.errand.run = take_share,
                .read = read,
                .name = arena_copy(&archive->arena, name),
                .format = format,
                .file = content->file,
                .whereabouts = whereabouts,
                .own = {archive->path, archive->depth, archive->outermost, .out = &share->found},
                .before = *archive->out,
                .layers_before = archive->inner};
    *archive->out = (Examination){0};
    archive->inner = (Layers){0};
    agenda_add(archive->agenda, &share->errand, whereabouts.size);
    return true;
}

static void append_layers(Arena *arena, Layers *layers, Layers more)
{
    EACH (Layer, layer, more)
        layers_add(arena, layers, layer);
}

void collect_shares(Archive *archive)
{
    agenda_end(archive->agenda);
    if (archive->shares.count == 0)
        return;
    Examination all = {0};
    Layers layers = {0};
    for (size_t i = 0; i < archive->shares.count && archive->shares.items[i]; i++) {
        Share *share = archive->shares.items[i];
        examination_append(&all, &share->before);
        examination_append(&all, &share->found);
        append_layers(&archive->arena, &layers, share->layers_before);
        append_layers(&archive->arena, &layers, share->own.inner);
        arena_adopt(&archive->arena, &share->own.arena);
    }
    examination_append(&all, archive->out);
    append_layers(&archive->arena, &layers, archive->inner);
    *archive->out = all;
    archive->inner = layers;
}
