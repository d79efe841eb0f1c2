/* The torch wheel that fits. */
#pragma once

#include "model/report.h"

/* For a finding about an installed torch. False if no known wheel serves even that one GPU. */
bool advise_torch(Arena *arena, const Report *report, Finding *finding);
