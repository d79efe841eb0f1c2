/*
 * The probe's calls to NVIDIA's libraries. It runs in a child process, and writes each fact as
 * a line of "key value" as soon as it has it, so that a later hang or crash loses nothing.
 */
#pragma once

#include "os/child.h"

/* Keys: unloadable, path, lacks, cuda, error, gpu (the capability, then the name), no-jit, done. */
extern const NamedTask ASK_LIBCUDA;

/* Keys: release, error, gpu, uuid (of the GPU before it), done. */
extern const NamedTask ASK_NVML;
