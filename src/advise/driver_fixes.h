/* Fixes that change the driver or its set-up, and no program. */
#pragma once

#include "model/finding.h"

/* For a finding of the cause `driver-library`. */
void advise_driver_library(Arena *arena, const Machine *machine, Finding *finding);

/* The command that takes a library's folder out of LD_LIBRARY_PATH, or NULL if it is not in it. */
const char *without_library_folder(Arena *arena, const Machine *machine, const char *library);

/* Moves to the finding's lowest driver, if it has one. */
void advise_newer_driver(Arena *arena, Finding *finding);

/* For a finding of the cause `driver-lacks-gpu`. */
void advise_driver_for_gpu(Arena *arena, Finding *finding);
