/* The large members of an archive, which are read apart from it on whatever thread is free. */
#pragma once

#include "examine/archive.h"

typedef bool MemberReader(Archive *archive, const Content *content, Format format, const char *name,
                          const char *path, Error *error);

/*
 * False if the member is for the caller to read. That never depends on the threads, and so nothing
 * in the output can.
 */
bool share_out(Archive *archive, const Content *content, Format format, const char *name,
               MemberReader *read);

/* Waits for the shares, and puts what they found where their members stand. */
void collect_shares(Archive *archive);
