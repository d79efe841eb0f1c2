/* One open file, read into a Build. Payloads stay closed until they are asked for. */
#pragma once

#include "catalog/libraries.h"
#include "formats/host.h"
#include "formats/packing.h"
#include "formats/payload.h"
#include "model/build.h"

typedef struct {
    Source source;
    Arena *arena;
    Build build;
    Linkage linkage;
    Library library;      /* what is known of one with its name */
    VEC(Region) data;     /* where a program could keep GPU code among its own data */
    VEC(Region) embedded; /* whole ELF files found there, each to be read on its own */
    Region constants;
    Cargo cargo;
    bool has_amd_code;
    bool has_searched_data;
    bool wants_only_containers; /* of that search */
    bool is_from_rust;
    bool calls_nvrtc;
    bool loads_modules;  /* through the driver */
    bool makes_kernels;  /* as it runs, and holds none */
    bool has_origins;    /* some entry has `made_from` */
    uint64_t gzip_looks; /* what the search for gzipped PTX has cost */
    uint64_t inflated;
    Unpacker unpacker;
} Scan;

void scan_close(Scan *scan);

bool scan_has_kernels(const Scan *scan);
