/* The path that skims large zip members, which no input of a fuzzer's size would reach. */
#pragma once

#include "base/bytes.h"

/* Builds a member of megabytes from a short recipe, and aborts unless it reads back as it was. */
bool read_large_member(Bytes recipe);
