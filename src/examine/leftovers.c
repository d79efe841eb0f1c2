#include "examine/leftovers.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/compilers.h"
#include "examine/evidence.h"
#include "packages/mentions.h"

typedef struct {
    const Package *package;
    const FileReport *largest; /* of its files with GPU code, or NULL */
    bool has_binaries;
    bool misfits;
    bool is_in_use;
    bool names_no_more; /* of the libraries that are not in use */
} Resident;

typedef struct {
    const Modules *modules;
    Arena *arena;
    FileReports files;
    VEC(Resident) residents;
    Map by_package;
} Census;

static Resident *resident_of(const Census *census, const Package *package)
{
    size_t index;
    PackageKey key = package_key_of(package);
    bool is_there =
        map_get(&census->by_package, key.text, &index) && index < census->residents.count;
    return is_there ? &census->residents.items[index] : NULL;
}

static bool is_plain_library(const char *location)
{
    return str_glob_any("lib*.so lib*.so.* nvshmem_*.so* *.dll", path_name(location)) &&
           !is_extension_module(location);
}

/* A package of nothing but libraries is there for others. Any other may be used as it is. */
static void take_census(Census *census, Packages packages)
{
    EACH (const PackageRef, each, packages) {
        const Package *package = *each;
        map_put(census->arena, &census->by_package, package_key(census->arena, package),
                census->residents.count);
        PUSH(census->arena, census->residents,
             (Resident){package, .is_in_use = package->has_programs || package->project});
    }
    Resident *resident;
    EACH (const Binary, binary, census->modules->binaries)
        if ((resident = resident_of(census, binary->package)) != NULL) {
            resident->has_binaries = true;
            resident->is_in_use |= !is_plain_library(binary->location);
        }
    EACH (const FileReport, file, census->files)
        if (file->has_kernels && (resident = resident_of(census, file->package)) != NULL) {
            resident->misfits |= file_misfits(file) && !file->is_for_linking;
            resident->is_in_use |=
                file->is_named || (!file->is_for_linking && !is_plain_library(file->location));
            if (!resident->largest || file->code_size > resident->largest->code_size)
                resident->largest = file;
        }
    /* A metapackage stands for the wish to have what it requires. */
    EACH (Resident, each, census->residents)
        each->is_in_use |= !each->has_binaries && !each->largest;
}

static bool is_in_use(const Census *census, const Package *package)
{
    const Resident *resident = resident_of(census, package);
    return !resident || resident->is_in_use;
}

static int cuda_major(const Resident *resident)
{
    return resident && resident->largest ? resident->largest->toolkit.major : 0;
}

static int rank_for(const Census *census, const Package *user, const Package *provider)
{
    int major = cuda_major(resident_of(census, user));
    bool is_of_its_major = major && major == cuda_major(resident_of(census, provider));
    return 2 * is_of_its_major + is_in_use(census, provider);
}

/* cuRAND and cuSPARSE kept their names from CUDA 12 to 13, so a name can mean either copy. */
static bool is_likeliest_copy(const Census *census, const Package *user, const Binary *library)
{
    int rank = rank_for(census, user, library->package);
    Indices namesakes = modules_named(census->modules, path_name(library->location));
    EACH (const size_t, index, namesakes) {
        const Package *provider = census->modules->binaries.items[*index].package;
        if (provider && rank_for(census, user, provider) > rank)
            return false;
    }
    return true;
}

static bool is_required(const Census *census, const Resident *library)
{
    Abi abi = library->largest ? library->largest->abi : ABI_UNKNOWN;
    EACH (const Resident, user, census->residents)
        if (user->is_in_use &&
            package_requires(user->package, library->package->name, abi, (Version){0}))
            return true;
    return false;
}

static bool is_needed(const Census *census, const Resident *library)
{
    const Modules *modules = census->modules;
    EACH (const Binary, user, modules->binaries) {
        for (size_t i = 0; i < user->needed.count && is_in_use(census, user->package); i++) {
            Indices namesakes = modules_named(modules, user->needed.items[i]);
            EACH (const size_t, index, namesakes) {
                const Binary *copy = &modules->binaries.items[*index];
                if (copy->package == library->package &&
                    is_likeliest_copy(census, user->package, copy))
                    return true;
            }
        }
    }
    return false;
}

/* CPU builds carry the names that their GPU twins open, and catalogues list every library. */
static Mention mention_by(Arena *arena, const Resident *user, const Binary *library,
                          Version toolkit)
{
    const Package *package = user->package;
    bool uses_gpu = user->largest || catalog_compiles_at_run_time(package->name);
    Mention mention = mention_of(arena, path_name(library->location));
    mention.takes_stem =
        package == library->package || !mention.major ||
        (uses_gpu && (!user->largest || user->largest->toolkit.major == toolkit.major));
    mention.needs_call = !uses_gpu;
    mention.package = library->package;
    return mention;
}

static const Mention *first_named(const Census *census, const Package *user, Mentions mentions,
                                  const Binary *except)
{
    const Mention *found = NULL;
    EACH (const Binary, binary, census->modules->binaries)
        if (!found && binary->package == user && binary != except)
            found = binary_mentions(binary->location, mentions);
    return found ? found : python_mentions(user, mentions);
}

/* A package with GPU code that is not in use so far, or NULL. */
static Resident *library_named_by(const Census *census, const Resident *user, Indices candidates)
{
    Arena scratch = {0};
    Mentions mentions = {0};
    EACH (const size_t, index, candidates) {
        const Binary *binary = &census->modules->binaries.items[*index];
        Version toolkit = resident_of(census, binary->package)->largest->toolkit;
        if (is_likeliest_copy(census, user->package, binary))
            PUSH(&scratch, mentions, mention_by(&scratch, user, binary, toolkit));
    }
    const Mention *found =
        mentions.count ? first_named(census, user->package, mentions, NULL) : NULL;
    Resident *library = found ? resident_of(census, found->package) : NULL;
    arena_free_into(&scratch, census->arena);
    return library;
}

static bool find_one_named(Census *census)
{
    Indices candidates = {0};
    for (size_t i = 0; i < census->modules->binaries.count; i++) {
        const Resident *owner = resident_of(census, census->modules->binaries.items[i].package);
        if (owner && !owner->is_in_use && owner->largest)
            PUSH(census->arena, candidates, i);
    }
    /* Packages with GPU code come first, since they are the likely users. */
    for (int turn = 0; turn < 2 && candidates.count > 0; turn++)
        EACH (Resident, user, census->residents) {
            if (!user->is_in_use || user->names_no_more || (user->largest != NULL) != (turn == 0))
                continue;
            Resident *library = library_named_by(census, user, candidates);
            if (library)
                return library->is_in_use = true;
            user->names_no_more = true;
        }
    return false;
}

static bool take_into_use(Census *census, bool (*is_wanted)(const Census *, const Resident *))
{
    bool has_found = false;
    EACH (Resident, resident, census->residents)
        if (!resident->is_in_use && is_wanted(census, resident))
            resident->is_in_use = has_found = true;
    return has_found;
}

/* The surest evidence comes first, and none is sought once it cannot change a verdict. */
static bool find_more_in_use(Census *census)
{
    bool has_misfit = false;
    EACH (const Resident, resident, census->residents)
        has_misfit |= !resident->is_in_use && resident->misfits;
    return has_misfit && (take_into_use(census, is_required) || take_into_use(census, is_needed) ||
                          find_one_named(census));
}

/* A library that its own package has no use for. */
static bool is_stray(const Census *census, const Resident *owner, const FileReport *file)
{
    if (!file->is_deferred || file->is_used_outside || file == owner->largest ||
        !is_plain_library(file->location))
        return false;
    const Binary *library = NULL;
    EACH (const Binary, binary, census->modules->binaries) {
        if (strings_contain(binary->needed, file->name))
            return false;
        library = str_equal(binary->location, file->location) ? binary : library;
    }
    if (!library)
        return false;
    Mention mention = mention_by(census->arena, owner, library, file->toolkit);
    return !first_named(census, owner->package, (Mentions){.items = &mention, .count = 1}, library);
}

void find_leftovers(const Modules *modules, Packages packages, FileReports files)
{
    Census census = {.modules = modules, .arena = modules->arena, .files = files};
    take_census(&census, packages);
    EACH (Resident, resident, census.residents)
        resident->is_in_use |= resident->package->is_in_archive;
    /* With no other GPU code there, the libraries are what is being asked about. */
    bool has_user = false;
    EACH (const Resident, resident, census.residents)
        has_user |= resident->is_in_use && resident->largest;
    EACH (Resident, resident, census.residents)
        resident->is_in_use |= !has_user;
    while (find_more_in_use(&census))
        continue;
    EACH (FileReport, file, files) {
        const Resident *owner = file->has_kernels ? resident_of(&census, file->package) : NULL;
        if (owner && owner->misfits && !owner->package->is_in_archive)
            file->is_leftover =
                !owner->is_in_use || (file_misfits(file) && is_stray(&census, owner, file));
    }
}
