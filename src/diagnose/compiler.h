/* A compiler that refuses a target. */
#pragma once

#include "diagnose/diagnosis.h"

void diagnose_compiler(Diagnosis *diagnosis);
/* Adds a finding if the kernels were made at run time, by a compiler that is too old for the GPU.
 */
bool add_old_compiler(const Diagnosis *diagnosis);
