/* A toolkit library that is not there. */
#pragma once

#include "diagnose/diagnosis.h"

void diagnose_library(Diagnosis *diagnosis);
