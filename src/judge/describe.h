/* Judgements in words. */
#pragma once

#include "judge/judge.h"

/*
 * The finding for a judgement, without its path. False if there is nothing to say: the build
 * simply runs. `subject` is what the summary calls the file.
 */
bool describe_judgement(Arena *arena, const Build *build, const Platform *platform,
                        const Judgement *judgement, const char *subject, Finding *finding);
