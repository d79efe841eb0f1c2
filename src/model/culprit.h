/* All that the adviser may know of what is at fault, whether a file or a log showed it. */
#pragma once

#include "model/abi.h"
#include "model/package.h"
#include "model/seal.h"
#include "model/verdict.h"
#include "model/workshop.h"

/* All but the first are kinds of build to which a -gencode option cannot simply be added. */
typedef enum {
    FORM_FAT_BINARY,
    FORM_PTX,
    FORM_CUBIN,
    FORM_LTO,
} CodeForm;

/* How `repair` can be pointed at it. */
typedef struct {
    Strings paths; /* the files, or the wheels that hold them; none if it cannot mend them all */
    bool is_in_wheel;
    PtxasNeeds ptxas;
} RepairOffer;

typedef struct {
    const char *name;      /* what a sentence calls it; NULL to go by the finding's path */
    const char *file_name; /* what the file calls itself; NULL, like the next, if none was seen */
    const char *location;
    Abi abi;
    Version toolkit;
    CodeForm form;
    bool links_to_torch;
    FileResults results;
    RepairOffer repair;
    Origin origin;
} Culprit;

/* What is wanting, where that is not GPU code. NULL and 0 where it does not apply. */
typedef struct {
    const char *library;
    Strings more_libraries;
    bool falls_back_to_cpu;     /* the package opens the library itself, and goes on without it */
    bool misses_wheels;         /* and it does not look where NVIDIA's wheels put it */
    const char *better_copy;    /* of a library that is shadowed */
    const char *folder_to_hide; /* of an image, with a driver that does not suit the GPU */
    const char *variable;       /* that points a package to another compiler */
    Version lowest_compiler;    /* that the package takes */
    Version highest_compiler;
    bool is_beyond_package; /* its own code generator does not know the GPU */
    int target; /* that a compiler refused, or the lowest of the code that does not fit */
    bool is_target_dropped;
    bool is_made_at_run_time;
    const char *symptom; /* the row of data/symptoms.tsv whose advice applies */
    Seal seal;
    uint64_t offset; /* of what is sealed, within its file */
} Lack;
