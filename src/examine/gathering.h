/* One walk over files, with the report that it fills. */
#pragma once

#include "base/arena.h"
#include "examine/request.h"
#include "examine/walk.h"
#include "model/report.h"
#include "os/locator.h"
#include "packages/owners.h"

typedef struct {
    Arena *arena;
    const FileRequest *request;
    Report *report;
    Arena scratch;
    Arena lookups; /* of the owners, whose manifests are read while the walk goes on */
    Locator locator;
    Crew crew;
    Walk walk;
    Owners owners;
} Gathering;
