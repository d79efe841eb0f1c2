/* The machines that a job is about: the ones described, or else this one. */
#pragma once

#include "base/error.h"
#include "model/machine.h"

typedef struct {
    Strings gpus;
    const char *driver; /* replaces the driver of every machine */
    Strings files;
} MachineRequest;

bool request_is_described(const MachineRequest *request);

MUST_CHECK bool choose_machines(Arena *arena, const MachineRequest *request, Machines *machines,
                                Error *error);
