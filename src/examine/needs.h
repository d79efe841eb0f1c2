/* Findings for the libraries that the loader would not find, or would find in the wrong copy. */
#pragma once

#include "examine/gathering.h"
#include "examine/unmet.h"
#include "model/image.h"

void judge_needs(Gathering *gathering, UnmetNeeds unmet);
void judge_image_needs(Gathering *gathering, const ImageFacts *image);
