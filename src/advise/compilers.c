#include "advise/compilers.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "judge/select.h"
#include "model/target.h"

/* Where the driver is not known, a build must at least suit the last one for the GPU. */
static Driver driver_to_suit(const Platform *platform)
{
    int last = catalog_architecture(platform->gpu.cc).last_driver;
    if (version_known(platform->driver.cuda) || !last)
        return platform->driver;
    return (Driver){.cuda = catalog_branch_cuda(last)};
}

ToolkitRange demand_range(const Demand *demand)
{
    ToolkitRange range = demand->allowed;
    EACH (const Platform, platform, demand->platforms) {
        range_add_gpu(&range, platform->gpu.cc);
        range_add_driver(&range, driver_to_suit(platform));
        if (demand->writes_ptx)
            range_narrow(&range, (ToolkitRange){.highest = driver_to_suit(platform).cuda});
    }
    return range;
}

static bool knows(const Tool *nvcc, int arch)
{
    if (nvcc->targets.count > 0)
        return archs_contain(nvcc->targets, arch);
    Architecture architecture = catalog_architecture(arch);
    return architecture.is_known &&
           range_contains((ToolkitRange){architecture.first_toolkit, architecture.last_toolkit},
                          nvcc->version);
}

/* The GPU's own target, else the nearest below it that serves it; or 0. */
static int target_for(const Tool *nvcc, int cc)
{
    Architecture gpu = catalog_architecture(cc);
    if (knows(nvcc, cc) || gpu.is_tegra || gpu.may_be_tegra)
        return knows(nvcc, cc) ? cc : 0;
    for (int arch = cc - 1; arch > 0 && arch_major(arch) == arch_major(cc); arch--) {
        Architecture kin = catalog_architecture(arch);
        if (!kin.is_tegra && !kin.may_be_tegra && knows(nvcc, arch))
            return arch;
    }
    return 0;
}

static bool starts_on(Version toolkit, Driver driver)
{
    ToolkitRange range = {0};
    range_add_driver(&range, driver);
    const char *floor = catalog_driver_floor(toolkit, false);
    bool is_below_floor = floor && driver.release && version_compare(driver.cuda, toolkit) < 0 &&
                          version_compare(version_parse(driver.release), version_parse(floor)) < 0;
    return range_contains(range, toolkit) && !is_below_floor;
}

const char *nvcc_obstacle(Arena *arena, const Tool *nvcc, const Demand *demand, Archs *targets)
{
    *targets = (Archs){0};
    if (!version_known(nvcc->version))
        return "does not tell its version";
    EACH (const Platform, platform, demand->platforms) {
        int target = target_for(nvcc, platform->gpu.cc);
        Driver driver = driver_to_suit(platform);
        if (!target)
            return arena_printf(arena, "cannot build for %s", gpu_text(arena, platform->gpu));
        if (!starts_on(nvcc->version, driver))
            return arena_printf(arena, "makes programs that do not start on %s",
                                driver_text(arena, driver));
        if (demand->writes_ptx && catalog_writes_newer_ptx(nvcc->version, driver.cuda))
            return "writes PTX that the driver cannot read";
        archs_add(arena, targets, target);
    }
    if (!range_contains(demand->allowed, nvcc->version))
        return "does not suit this project or the torch beside it";
    return NULL;
}

const Tool *default_nvcc(Tools tools, BuildSystem system)
{
    EACH (const Tool, tool, tools)
        if (tool->systems & 1U << system)
            return tool;
    return NULL;
}

const Tool *fitting_nvcc(Arena *arena, Tools tools, const Demand *demand)
{
    const Tool *best = NULL;
    Archs targets;
    EACH (const Tool, tool, tools)
        if (tool->kind == TOOL_NVCC && !nvcc_obstacle(arena, tool, demand, &targets) &&
            (!best || version_compare(tool->version, best->version) > 0))
            best = tool;
    return best;
}

Variables selecting_variables(Arena *arena, const Tool *nvcc, BuildSystem system)
{
    Variables variables = {0};
    if (system == SYSTEM_TORCH)
        PUSH(arena, variables, (Variable){.name = "CUDA_HOME", .value = nvcc->root});
    else
        PUSH(arena, variables,
             (Variable){"PATH", path_parent(arena, nvcc->path), .goes_in_front = true});
    if (system == SYSTEM_TORCH && nvcc->headers)
        PUSH(arena, variables, (Variable){.name = "CPATH", .value = nvcc->headers});
    if (system == SYSTEM_CMAKE)
        PUSH(arena, variables, (Variable){.name = "CUDACXX", .value = nvcc->path});
    return variables;
}

/*
 * Newer toolkits take newer host compilers. Go as far as every driver knows the toolkit; where a
 * driver is not known, as far as the major lasts, since any driver of a major starts all of it.
 */
static bool is_safe_step(const Demand *demand, Version from, Version to)
{
    EACH (const Platform, platform, demand->platforms)
        if (version_known(platform->driver.cuda) ? version_compare(to, platform->driver.cuda) > 0
                                                 : to.major != from.major)
            return false;
    return true;
}

Version toolkit_to_get(Arena *arena, const Demand *demand, Version wished)
{
    ToolkitRange range = demand_range(demand);
    Version best = {0};
    Version oldest_packaged = catalog_feature("conda-forge-has-nvcc");
    Tool nvcc = {0};
    for (size_t i = 0; version_known(nvcc.version = catalog_toolkit_at(i)); i++) {
        Archs targets;
        if (!range_contains(range, nvcc.version) || nvcc_obstacle(arena, &nvcc, demand, &targets))
            continue;
        if (version_known(wished) && version_compare(nvcc.version, wished) == 0)
            return nvcc.version;
        if (!version_known(best) || is_safe_step(demand, best, nvcc.version) ||
            version_compare(best, oldest_packaged) < 0)
            best = nvcc.version;
    }
    return best;
}

const char *install_prefix(Arena *arena, const Situation *situation, Version toolkit)
{
    return arena_printf(arena, "%s/cuda-%s",
                        situation->workshop.home ? situation->workshop.home : "/tmp",
                        version_text(arena, toolkit));
}

Steps toolkit_steps(Arena *arena, const Situation *situation, Version toolkit)
{
    /* A Jetson's toolkit comes with JetPack; the one for ARM servers does not run on it. */
    EACH (const Platform, platform, situation->platforms)
        if (needs_jetpack_builds(platform->gpu, platform->driver))
            return NO_STEPS;
    if (ABI_OF_HOST == ABI_WINDOWS ||
        version_compare(toolkit, catalog_feature("conda-forge-has-nvcc")) < 0)
        return NO_STEPS;
    const char *conda = situation->workshop.conda;
    return steps_running(
        arena, STRINGS(arena, conda ? conda : "conda", "create", "-y", "-p",
                       install_prefix(arena, situation, toolkit), "-c", "conda-forge",
                       arena_printf(arena, "cuda-version=%s", version_text(arena, toolkit)),
                       "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cccl", "libcublas-dev",
                       "libcusparse-dev", "libcusolver-dev"));
}

const char *toolkit_requirement(Arena *arena, const char *part, Version toolkit)
{
    bool has_suffix = version_compare(toolkit, catalog_feature("pip-drops-suffix")) < 0;
    return arena_printf(arena, "nvidia-cuda-%s%s==%s.*", part,
                        has_suffix ? arena_printf(arena, "-cu%u", toolkit.major) : "",
                        version_text(arena, toolkit));
}
