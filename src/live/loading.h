/*
 * The child process that hands code to the driver. It writes a line before and after each load, so
 * that the parent knows which one hung or crashed.
 */
#pragma once

#include "os/child.h"

/*
 * Lines: "skip SENTENCE"; or for each order "try", perhaps "log TEXT", perhaps "loaded", and
 * "end ERROR ARCHITECTURE". That is the one which a launched kernel was compiled for, or 0.
 */
extern const NamedTask LOAD_CODE;
