/* What the readers of one archive's members know of it. */
#pragma once

#include "examine/layers.h"
#include "os/agenda.h"
#include "scan/allowance.h"

/* What all the archives in one file have in common. */
typedef struct {
    ExamineOptions options;
    Allowance allowance;
    _Atomic bool lacked_room;
} Outermost;

typedef struct Share Share;

/* One archive while it is being read. */
typedef struct {
    const char *path;
    unsigned depth;
    Outermost *outermost;
    Examination *out;
    Layer *layer; /* what `out` belongs to; NULL for a folder */
    Arena arena;
    Documents documents;
    Layers inner; /* the archives inside it: until its end we cannot know if they are layers */
    Agenda *agenda;
    VEC(Share *) shares;
} Archive;

/* A member's bytes: in an archive that is being read, or else in a file of their own. */
typedef struct {
    Unpack *unpack;
    Source start;
    uint64_t stated_size;
    const char *file; /* where that file can be opened again, if anywhere */
} Content;

const char *archive_member_path(Arena *arena, const Archive *archive, const char *name);

/* Also notes whether it ran out of temporary space. */
void archive_close_unpack(const Archive *archive, Unpack *unpack);
