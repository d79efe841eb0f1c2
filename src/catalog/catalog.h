/* Facts about architectures, drivers, toolkits and errors, from the tables in data/. */
#pragma once

#include "base/error.h"
#include "model/machine.h"

#define TABLES_DATE "December 2026"

/* From this major on, a runtime starts on any driver of its own major. */
#define FIRST_COMPATIBLE_MAJOR 11

typedef struct {
    bool is_known;
    bool is_tegra;
    bool may_be_tegra;      /* compilers know it, but no product is announced */
    const char *generation; /* or NULL */
    const char *cards;      /* familiar ones, or NULL */
    const char *kokkos;     /* its name in Kokkos, or NULL */
    int era;                /* counts the instruction set generations */
    int family;             /* for `f` targets, or 0 */
    int current_name;       /* 110 for 101; otherwise the architecture itself */
    Version first_toolkit;
    Version last_toolkit; /* unknown while it is still supported */
    int first_driver;     /* branches, or 0 */
    int last_driver;
} Architecture;

Architecture catalog_architecture(int arch);
int catalog_newest_architecture(void);
/* PTX two instruction set generations behind a GPU often lacks the kernels meant for it. */
bool catalog_is_far_older(int ptx, int cc);
/* 101 for 110; 0 if it was never renamed. */
int catalog_old_name(int arch);

/* The GPU of a chip such as "GM108M [GeForce 940MX]", or of a device tree's "tegra234". */
int catalog_chip_cc(const char *device);
bool catalog_tegra_gpu(const char *soc, Gpu *gpu);

/* The driver of a release such as "535.161.07"; its CUDA level is unknown if it is too old. */
Driver catalog_driver(const char *release);

/* Reads a driver as people give it: "535.161.07", "535", "12.2" or "32.0.15.6094". */
MUST_CHECK bool catalog_parse_driver(Arena *arena, const char *text, Driver *driver, Error *error);

/* The branches in order, for an index from 0; false past the last. */
bool catalog_driver_at(size_t index, Driver *driver);

/* The CUDA level of a branch. */
Version catalog_branch_cuda(int branch);

/* The newest PTX that a driver of this CUDA level reads. `is_at_least`: it may read newer. */
Version catalog_ptx_limit(Version cuda, bool *is_at_least);

/* The released toolkits in order, for an index from 0; unknown past the last. */
Version catalog_toolkit_at(size_t index);

/* The first toolkit that writes this PTX version, or unknown. */
Version catalog_toolkit_of_ptx(Version isa);

/* Whether a toolkit writes PTX that a driver of this CUDA level cannot read. */
bool catalog_writes_newer_ptx(Version toolkit, Version cuda);

/* The lowest driver release that starts this toolkit's runtime, or NULL. */
const char *catalog_driver_floor(Version toolkit, bool windows);

/* The version of CUDA that brought a feature. */
Version catalog_feature(const char *feature);

/* NULL if the code is not in the table. */
const char *catalog_error_text(int code);

/* Whether a row for the versions from `from` up to `before`, which may be "-", has this one. */
bool catalog_covers(const char *from, const char *before, Version version);
