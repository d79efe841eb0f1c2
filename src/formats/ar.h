/* Static archives (.a and .lib). Members are read in place, so that offsets stay those of the file.
 */
#pragma once

#include "base/source.h"

#define AR_MAGIC "!<arch>\n"
#define AR_THIN_MAGIC "!<thin>\n"
#define AR_FIRST_MEMBER 8

typedef struct {
    uint64_t offset;
    uint64_t size; /* 0 for the archive's own index and table of names */
    uint64_t next;
} ArMember;

MUST_CHECK bool ar_read_member(Source archive, uint64_t offset, ArMember *member, Error *error);

/* Fails if the index names a member past the end: the file was cut between two members. */
MUST_CHECK bool ar_check_index(Source archive, Error *error);
