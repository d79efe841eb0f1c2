/* Installed packages, and the Python environment that holds them. */
#pragma once

#include "base/map.h"
#include "base/vec.h"
#include "base/version.h"
#include "model/abi.h"
#include "model/requirement.h"

typedef enum {
    MANAGER_PIP,
    MANAGER_UV,
    MANAGER_CONDA,
} Manager;

typedef struct {
    const char *name;    /* in lower case, with dashes */
    const char *version; /* NULL only if a text does not give it */
    Manager manager;
    const char *root;    /* the folder that its list of files is relative to */
    const char *project; /* the source folder of an editable install */
    const char *url;     /* where pip took it from, if not from an index */
    bool is_in_archive;
    bool is_in_environment; /* the one that is being examined, whichever of its folders */
    bool is_shadowed;       /* Python finds another copy first */
    Version cuda;           /* for torch, the CUDA that it was built with */
    bool is_prebuilt;       /* from a wheel that was made to be published */
    bool is_cpu_only;       /* for torch */
    Strings programs;       /* the CUDA compilers among its files */
    Requirements requirements;
    Strings entries; /* the files that importing it starts with; none if it has no Python code */
    size_t python_files;
    const char *record; /* its list of files, or NULL */
    bool has_programs;  /* or Python code, with which a user could start it */
} Package;

typedef Package *PackageRef;
typedef VEC(PackageRef) Packages;

/* A lock file or launcher that sets versions, so that a plain install would not last. */
typedef struct {
    const char *path;    /* NULL if there is none */
    const char *command; /* a template, or NULL */
    const char *advice;
} Pinner;

typedef struct {
    const char *prefix;
    const char *kind;     /* "venv", "uv", "conda" or "system" */
    const char *found_by; /* "VIRTUAL_ENV", "PATH" and so on */
    const char *python;   /* the interpreter, or NULL */
    Version python_version;
    bool has_pip;
    Strings sites;    /* the folders of packages, in the order that Python searches them */
    Strings programs; /* folders of libraries and programs that are not Python's */
    Strings projects; /* folders of source, from .pth files and PYTHONPATH */
} Environment;

/* What can be told of how a file was built and installed. NULL where nothing can. */
typedef struct {
    const char *project; /* from a text in the binary: a name in data/recipes.tsv */
    const char *source;  /* the folder of its source */
    const char *build;   /* the folder of its CMake build */
    Strings stale;       /* the folders that setuptools left in that of the source */
    bool is_torch_jit;   /* torch compiled it on first use */
    const char *cmake_project;
    const char *cmake_nvcc;
    Strings cmake_switches; /* the -D options that turned CUDA on */
    const char *python;
    Version python_version;
    const char *conda_prefix;
    Pinner pinner;
    bool uses_uv; /* it was installed by uv */
    bool has_pip;
    bool is_python; /* a text shows that the program is in Python */
} Origin;

/* "mamba-ssm 1.2.0" */
const char *package_text(Arena *arena, const Package *package);

/* The same text for one package only, as a key of a map. */
const char *package_key(Arena *arena, const Package *package);
/* That key, for a look-up that should take no memory. */
typedef struct {
    char text[2 * sizeof(uintptr_t) + 1];
} PackageKey;
PackageKey package_key_of(const Package *package);
/* The line by which one package needs another with no extra asked for, or NULL. */
const Requirement *package_requires(const Package *package, const char *name, Abi abi,
                                    Version python);
/* The names of the installed packages that it requires, directly or through others. */
Map package_brings(Arena *arena, Packages installed, const Package *user, Abi abi);
/* Whether the name is one that Python imports. */
bool is_extension_module(const char *path);
/* What conda calls the package that has this name on PyPI. */
const char *conda_name(const char *name);
/* By either name. */
bool package_is_torch(const Package *package);

/* One of the wheels of NVIDIA's libraries. */
bool package_is_nvidias(const Package *package);

/* The torch that Python would import beside `package`, or, for NULL, in the environment. */
const Package *find_torch(Packages packages, const Package *package);
