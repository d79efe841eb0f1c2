#include "examine/archive.h"

const char *archive_member_path(Arena *arena, const Archive *archive, const char *name)
{
    return *name ? arena_printf(arena, "%s!/%s", archive->path, name) : archive->path;
}

void archive_close_unpack(const Archive *archive, Unpack *unpack)
{
    if (unpack_lacked_room(unpack))
        archive->outermost->lacked_room = true;
    unpack_close(unpack);
}
