/* What kind of cure a finding calls for, and changes to the fixes that it has so far. */
#pragma once

#include "model/finding.h"

bool blames_driver(const Finding *finding);
/* Whether another build of the program could be the cure. */
bool is_about_build(const Finding *finding);

bool is_download(const Fix *fix);
bool has_download(const Finding *finding);
void drop_fixes(Finding *finding, FixKind kind);
void put_last(Finding *finding, FixKind kind);
