/* Reports for a terminal. Each function returns NULL if memory runs out. */
#pragma once

#include "model/report.h"
#include "report/page.h"

const char *text_check(Arena *arena, const Report *report, Style style);
const char *text_list(Arena *arena, const Report *report, Style style);
const char *text_machines(Arena *arena, const Report *report, Style style);
