#include "advise/rebuild.h"

#include "advise/compilers.h"
#include "advise/project.h"
#include "advise/spelling.h"
#include "advise/windows.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/recipes.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Situation *situation;
    const Package *package;
    const Culprit *culprit;
    const Finding *finding;
    const Origin *origin;
    Platforms platforms;
    bool is_wheel_only;
} Job;

/* The compiler that a fix builds with. */
typedef struct {
    Tool nvcc;
    Archs targets;
    bool is_default;
    bool is_unseen;
    bool must_be_installed;
    const char *prefix;   /* where, if so */
    const char *obstacle; /* of the default one, as a sentence */
} Compiler;

static bool is_windows(const Job *job)
{
    return job->culprit->abi == ABI_WINDOWS;
}

/* None on a machine that is seen to have no conda, nor on Windows, where NVIDIA's installer is the
 * way. */
static Steps steps_to_install(const Job *job, Version toolkit)
{
    const Workshop *workshop = &job->situation->workshop;
    return is_windows(job) || (workshop->is_seen && !workshop->conda)
               ? NO_STEPS
               : toolkit_steps(job->arena, job->situation, toolkit);
}

static const Package *torch_beside(const Job *job, const Recipe *recipe)
{
    const Package *package = job->package;
    bool is_extension = recipe->system == SYSTEM_TORCH && !(package && package_is_torch(package));
    return is_extension ? find_torch(job->situation->installed, package) : NULL;
}

static Demand demand_of(const Job *job, const Recipe *recipe)
{
    Demand demand = {.platforms = job->platforms,
                     .allowed = {recipe->lowest_toolkit, recipe->highest_toolkit},
                     .writes_ptx = recipe->writes_ptx};
    /* torch refuses to build an extension with another CUDA major than its own. */
    const Package *torch = torch_beside(job, recipe);
    if (torch && version_known(torch->cuda))
        range_narrow(&demand.allowed, (ToolkitRange){version_of(torch->cuda.major, 0),
                                                     {.major = torch->cuda.major, .parts = 1}});
    return demand;
}

/* A build folder keeps the compiler that it was made with. */
static const Tool *usual_nvcc(const Job *job, const Recipe *recipe, Tool *cached)
{
    if (recipe->system != SYSTEM_CMAKE || !job->origin->cmake_nvcc)
        return default_nvcc(job->situation->workshop.tools, recipe->system);
    *cached = (Tool){.path = job->origin->cmake_nvcc, .version = job->culprit->toolkit};
    return cached;
}

/* With no GPU known, nvcc can still be told to look for itself. */
static bool choose_native(const Job *job, const Recipe *recipe, Compiler *out)
{
    const Tool *usual = default_nvcc(job->situation->workshop.tools, recipe->system);
    out->is_default = true;
    out->nvcc = usual ? *usual : (Tool){0};
    return !usual || version_compare(usual->version, catalog_feature("arch-native")) >= 0;
}

static bool choose_compiler(const Job *job, const Recipe *recipe, Compiler *out)
{
    Arena *arena = job->arena;
    if (job->platforms.items[0].gpu.cc == 0)
        return choose_native(job, recipe, out);
    Demand demand = demand_of(job, recipe);
    Tool cached;
    const Tool *usual = recipe->needs_nvcc ? usual_nvcc(job, recipe, &cached) : NULL;
    const char *obstacle = usual ? nvcc_obstacle(arena, usual, &demand, &out->targets) : NULL;
    out->is_default = usual && !obstacle;
    out->obstacle =
        obstacle ? arena_printf(arena, "Your nvcc %s %s.",
                                version_known(usual->version) ? version_text(arena, usual->version)
                                                              : usual->path,
                                obstacle)
                 : "No nvcc was found.";
    const Tool *local =
        out->is_default ? usual : fitting_nvcc(arena, job->situation->workshop.tools, &demand);
    if (local && recipe->needs_nvcc) {
        out->nvcc = *local;
    } else {
        const Package *torch = torch_beside(job, recipe);
        Version toolkit =
            toolkit_to_get(arena, &demand, torch ? torch->cuda : job->culprit->toolkit);
        if (!version_known(toolkit))
            return false;
        /* That a text shows no nvcc does not mean that its writer has none. A Windows file gets
         * the same words on any system, so they must hold with an nvcc and without. */
        out->is_default = out->is_unseen =
            !usual && (job->situation->is_from_text || is_windows(job));
        out->must_be_installed = recipe->needs_nvcc && !out->is_unseen;
        out->prefix = is_windows(job) ? windows_toolkit_folder(arena, toolkit)
                                      : install_prefix(arena, job->situation, toolkit);
        bool is_packaged = steps_to_install(job, toolkit).count > 0;
        const char *target = job->culprit->abi == ABI_LINUX_AARCH64 ? "sbsa" : "x86_64";
        const char *headers =
            arena_printf(arena, "%s/targets/%s-linux/include", out->prefix, target);
        out->nvcc = (Tool){
            .path = path_join(arena, out->prefix, is_windows(job) ? "bin/nvcc.exe" : "bin/nvcc"),
            .version = toolkit,
            .root = out->is_unseen && !is_windows(job) ? "/usr/local/cuda" : out->prefix,
            .headers = is_packaged ? headers : NULL};
    }
    return !nvcc_obstacle(arena, &out->nvcc, &demand, &out->targets) && out->targets.count > 0;
}

/* CMake cannot change a folder's compiler, so another one gets a new folder with the same switches.
 */
static void blanks_for_cmake(Blanks *blanks, const Origin *origin, const Compiler *compiler)
{
    Arena *arena = blanks->arena;
    blank_part(blanks, "switches",
               (FixStep){.words = compiler->is_default ? (Strings){0} : origin->cmake_switches});
    if (origin->build)
        blank_text(blanks, "build",
                   compiler->is_default
                       ? origin->build
                       : arena_printf(arena, "%s-cuda%s", origin->build,
                                      version_text(arena, compiler->nvcc.version)));
}

static bool must_avoid_zstd(const Job *job, const Compiler *compiler)
{
    return job->finding->error == ERROR_INVALID_IMAGE &&
           version_compare(compiler->nvcc.version, catalog_feature("compress-mode")) >= 0;
}

static Blanks blanks_of(const Job *job, const Recipe *recipe, const Compiler *compiler)
{
    Arena *arena = job->arena;
    Blanks blanks = {.arena = arena};
    blanks_for_python(&blanks, python_installer(job->situation, job->origin));
    blanks_for_project(&blanks, job->package, job->culprit);
    bool is_native = compiler->targets.count == 0;
    if (is_native)
        blank_text(&blanks, "cmake", "native");
    else
        blanks_for_targets(&blanks, compiler->targets);
    blanks_for_cmake(&blanks, job->origin, compiler);
    const char *quieter = must_avoid_zstd(job, compiler) ? "--compress-mode=speed" : NULL;
    const char *gencode =
        is_native ? "-arch=native" : spell_targets(arena, compiler->targets, SYSTEM_NVCC, false);
    FixStep selection = {0};
    if (!compiler->is_default && recipe->needs_nvcc)
        selection.variables = selecting_variables(arena, &compiler->nvcc, recipe->system);
    if (quieter && !template_uses(recipe->command, "gencode"))
        PUSH(arena, selection.variables, (Variable){.name = "NVCC_APPEND_FLAGS", .value = quieter});
    blank_part(&blanks, "compiler", selection);
    blank_text(&blanks, "gencode",
               quieter ? arena_printf(arena, "%s %s", gencode, quieter) : gencode);
    blank_text(&blanks, "toolkit", compiler->nvcc.root);
    blank_text(&blanks, "major", arena_printf(arena, "%u", compiler->nvcc.version.major));
    return blanks;
}

static void explain_compiler(const Job *job, const Recipe *recipe, const Compiler *compiler,
                             Fix *fix)
{
    Arena *arena = job->arena;
    Demand demand = demand_of(job, recipe);
    if (compiler->targets.count == 0)
        PUSH(arena, fix->details,
             "Build on the machine with the GPU. \"native\" needs CUDA 11.6 and CMake 3.24; with "
             "older ones, use the list that `cuwhy flags` prints.");
    if (compiler->is_unseen && recipe->needs_nvcc)
        PUSH(
            arena, fix->details,
            arena_printf(arena, "The nvcc for this must be of %s.%s",
                         range_text(arena, demand_range(&demand)),
                         is_windows(job)
                             ? " If you have none, first install one from NVIDIA's toolkit archive."
                             : ""));
    if (compiler->is_default || !recipe->needs_nvcc)
        return;
    Steps install = compiler->must_be_installed && fix->steps.count
                        ? steps_to_install(job, fix->toolkit)
                        : NO_STEPS;
    const char *remedy = arena_printf(arena, "So this uses %s.", compiler->nvcc.path);
    if (compiler->must_be_installed)
        remedy = arena_printf(
            arena, "The build needs %s, so %s.", range_text(arena, demand_range(&demand)),
            install.count
                ? "the first step installs one, with no need for root"
                : arena_printf(arena, "first install one from NVIDIA's toolkit archive into %s",
                               compiler->prefix));
    if (install.count && !job->situation->workshop.conda)
        remedy = arena_printf(arena, "%s That step needs conda, which Miniforge brings.", remedy);
    steps_append(arena, &install, fix->steps);
    fix->steps = install;
    if (compiler->must_be_installed && install.count == 0 && !job->situation->workshop.conda &&
        !is_windows(job) && toolkit_steps(arena, job->situation, fix->toolkit).count > 0)
        remedy = arena_printf(
            arena, "%s With Miniforge's conda on PATH, cuwhy prints a command for that.", remedy);
    PUSH(arena, fix->details, arena_printf(arena, "%s %s", compiler->obstacle, remedy));
}

/* Whether the targets reach nvcc only through a variable that this one is not known to read. */
static bool misses_its_targets(const Recipe *recipe, const Compiler *compiler)
{
    return template_uses(recipe->command, "gencode") && !template_uses(recipe->command, "torch") &&
           !template_uses(recipe->command, "cmake") && version_known(compiler->nvcc.version) &&
           version_compare(compiler->nvcc.version, catalog_feature("append-flags")) < 0;
}

static bool make_fix(const Job *job, const Recipe *recipe, Fix *fix, bool *has_toolkit)
{
    Arena *arena = job->arena;
    Compiler compiler = {0};
    /* A text does not tell whether a package came from PyPI. */
    bool has_source = !job->situation->is_from_text || recipe->confidence != CONFIDENCE_GENERIC ||
                      !template_uses(recipe->command, "origin");
    has_source &= !job->is_wheel_only || !template_uses(recipe->command, "origin");
    if (!choose_compiler(job, recipe, &compiler))
        return false;
    *has_toolkit = true;
    if (!has_source || misses_its_targets(recipe, &compiler))
        return false;
    Blanks blanks = blanks_of(job, recipe, &compiler);
    const char *place = recipe->place ? fill_phrase(&blanks, recipe->place) : "";
    *fix = (Fix){.kind = FIX_REBUILD,
                 .confidence = recipe->confidence,
                 .targets = compiler.targets,
                 .toolkit = compiler.nvcc.version};
    if (!place || (recipe->command && !fill_steps(&blanks, recipe->command, &fix->steps)))
        return false;
    const char *with = compiler.is_default ? ""
                                           : arena_printf(arena, " with CUDA %s",
                                                          version_text(arena, fix->toolkit));
    fix->summary =
        arena_printf(arena, "rebuild it for %s%s%s%s%s",
                     fix->targets.count ? name_targets(arena, fix->targets) : "your own GPU", with,
                     *place ? ", " : "", place, fix->steps.count ? ":" : ".");
    explain_compiler(job, recipe, &compiler, fix);
    /* The proof ran each recipe with pip and the default compiler. */
    if (fix->confidence == CONFIDENCE_TESTED &&
        (!compiler.is_default || job->origin->uses_uv || job->situation->is_from_text))
        fix->confidence = CONFIDENCE_DERIVED;
    PUSH(arena, fix->details, recipe->note);
    if (is_windows(job) && recipe->system == SYSTEM_CMAKE && !compiler.is_default)
        PUSH(arena, fix->details,
             arena_printf(arena, "With Visual Studio's generator, also give CMake -T cuda=%s.",
                          version_text(arena, fix->toolkit)));
    return true;
}

typedef struct {
    Fix fix;
    bool has_fix;
    bool has_toolkit; /* for some recipe, though none may be complete */
    int lowest_cc;    /* if the source needs newer hardware */
    const char *instead;
} Attempt;

static bool needs_newer_gpu(const Job *job, const Recipe *recipe)
{
    EACH (const Platform, platform, job->platforms)
        if (platform->gpu.cc && platform->gpu.cc < recipe->lowest_cc)
            return true;
    return false;
}

/* The first of a project's recipes that can be carried out. False if it has none at all. */
static bool try_name(const Job *job, const char *name, Attempt *attempt)
{
    const Package *package = job->package;
    Version version =
        package && name == package->name ? version_parse(package->version) : (Version){0};
    Recipe recipe;
    bool is_known = false;
    for (size_t index = 0;
         !attempt->has_fix && catalog_next_recipe(name, version, &index, &recipe);) {
        if (needs_newer_gpu(job, &recipe)) {
            attempt->lowest_cc = is_known ? attempt->lowest_cc : recipe.lowest_cc;
            attempt->instead = recipe.instead;
        } else {
            attempt->has_fix = make_fix(job, &recipe, &attempt->fix, &attempt->has_toolkit);
        }
        is_known = true;
    }
    return is_known;
}

/* A general recipe must not promise what the project's own has ruled out. */
static Attempt plan(const Job *job)
{
    Attempt attempt = {0};
    Strings names = project_names(job->arena, job->package, job->culprit);
    EACH (const String, name, names)
        if (try_name(job, *name, &attempt) || (job->is_wheel_only && name == names.items))
            break;
    return attempt;
}

/* The recipes know only the toolkits of the table; an old GPU or driver may have an earlier one. */
static void advise_without_toolkit(const Job *job, Finding *finding)
{
    Arena *arena = job->arena;
    ToolkitRange range = demand_range(&(Demand){.platforms = job->platforms});
    if (!finding->package && version_known(range.highest) && !range_is_empty(range) &&
        version_compare(range.highest, catalog_toolkit_at(0)) < 0)
        PUSH(arena, finding->fixes,
             (Fix){.kind = FIX_REBUILD,
                   .summary = arena_printf(
                       arena, "rebuild it for this GPU with %s, if its source still allows that.",
                       range_text(arena, range))});
    else
        PUSH(arena, finding->will_not_help,
             "Rebuilding alone will not help: no CUDA toolkit suits this GPU, its driver and this "
             "project at once.");
}

void advise_rebuild(Arena *arena, const Situation *situation, bool is_wheel_only, Finding *finding)
{
    Job job = {arena,
               situation,
               finding->package,
               &finding->culprit,
               finding,
               &finding->culprit.origin,
               situation->demands,
               is_wheel_only};
    Attempt attempt = plan(&job);
    if (!attempt.has_fix && situation->demands.count > 1) {
        job.platforms = platform_of_finding(situation, finding);
        attempt = plan(&job);
        attempt.fix.serves_one_gpu = true;
        if (attempt.has_fix)
            PUSH(arena, attempt.fix.details,
                 situation->is_fleet
                     ? "No one build serves all these nodes. This one is for that GPU alone."
                     : "No one build serves all these GPUs and drivers. This one is for that GPU "
                       "alone; "
                       "CUDA_VISIBLE_DEVICES hides the others.");
    }
    /* Whoever took a finished wheel has most likely no compiler. */
    attempt.fix.is_last_resort =
        is_wheel_only || (finding->package && finding->package->is_prebuilt);
    if (attempt.has_fix)
        PUSH(arena, finding->fixes, attempt.fix);
    else if (is_wheel_only)
        return;
    else if (attempt.lowest_cc && !attempt.has_toolkit)
        PUSH(arena, finding->will_not_help,
             arena_printf(arena,
                          "Rebuilding will not help: its source needs compute capability %s.%s%s",
                          cc_text(arena, attempt.lowest_cc), attempt.instead ? " " : "",
                          attempt.instead ? attempt.instead : ""));
    else if (!finding->gpu.cc)
        add_fix(arena, finding, FIX_REBUILD,
                "rebuild it with machine code for your GPU. This prints the options:",
                steps_running(arena, STRINGS(arena, "cuwhy", "flags")));
    else if (attempt.has_toolkit)
        add_fix(arena, finding, FIX_REBUILD,
                "rebuild it for this GPU by its own guide. This prints the options:",
                steps_running(arena, STRINGS(arena, "cuwhy", "flags")));
    else
        advise_without_toolkit(&job, finding);
}
