#include "jobs/compilers.h"

#include "base/text.h"
#include "catalog/libraries.h"
#include "judge/setup.h"
#include "loader/search.h"
#include "machine/tools.h"
#include "os/file.h"
#include "os/system.h"

#include <string.h>

/* The NVRTC that a file of the package is linked to. */
typedef struct {
    int major;        /* 0 if no file is */
    const char *path; /* NULL if the loader would not find it */
} LinkedNvrtc;

/* A copy that a wheel carries has a hash in its name. */
static bool is_nvrtc(const char *name)
{
    return str_glob_any("libnvrtc.so.* libnvrtc-????????.so.*", name) &&
           !str_starts(name, "libnvrtc-builtins");
}

static LinkedNvrtc linked_nvrtc(Arena *arena, const Report *report, const Package *package,
                                const char *patterns)
{
    Strings paths = {0};
    Strings each = str_split(arena, patterns, ' ');
    EACH (const String, pattern, each)
        strings_append(arena, &paths, folder_match(arena, package->root, *pattern));
    EACH (const String, path, paths) {
        Requester requester = {.path = *path};
        LibrarySearch search = {arena, &(Locator){.arena = arena}, .sees_host = report->sees_host};
        if (!read_linkage(arena, *path, &requester.linkage))
            continue;
        EACH (const String, name, requester.linkage.needed) {
            if (str_glob(NVRTC_DLLS, *name))
                return (LinkedNvrtc){.major = str_number(str_after(*name, "nvrtc64_")) / 10};
            if (is_nvrtc(*name))
                return (LinkedNvrtc){str_number(strstr(*name, ".so.") + strlen(".so.")),
                                     search_library(&search, &requester, *name).path};
        }
    }
    return (LinkedNvrtc){0};
}

static Tool tool_at(ToolKind kind, const char *path)
{
    return (Tool){.kind = kind, .path = path, .version = tool_version(path)};
}

/* An environment can be of another system than the compilers on this machine. */
static bool is_of_its_system(const Report *report, const Tool *tool)
{
    const char *python = report->environment ? report->environment->python : NULL;
    return !python || str_ends(python, ".exe") == str_glob_any("*.exe *.dll", tool->path);
}

static bool could_be_taken(const CompilerRule *rule, const Tool *tool, int major)
{
    return tool->kind == rule->tool && str_glob_any(rule->file, tool->path) &&
           (!major || major == tool->version.major) &&
           (rule->looks_in_wheels || !strstr(tool->path, "-packages/"));
}

/* The compiler that a rule leads to; its path is NULL if there is none. */
static Tool compiler_for(Arena *arena, const Report *report, const CompilerRule *rule,
                         LinkedNvrtc linked)
{
    const char *chosen = rule->variable ? system_setting(rule->variable) : NULL;
    if (chosen && file_exists(chosen))
        return tool_at(rule->tool, chosen);
    const char *real = linked.path ? file_real_path(arena, linked.path) : NULL;
    EACH (const Tool, tool, report->workshop.tools)
        if (real ? str_equal(file_real_path(arena, tool->path), real)
                 : is_of_its_system(report, tool) &&
                       could_be_taken(rule, tool, linked.major ? linked.major : rule->major))
            return *tool;
    return real ? tool_at(rule->tool, real) : (Tool){0};
}

static bool is_replaced(Packages packages, const CompilerRule *rule)
{
    EACH (const PackageRef, package, packages)
        if (rule->replaced_by && str_glob_any(rule->replaced_by, (*package)->name))
            return true;
    return false;
}

/* Which of several releases a package takes, no rule says for sure. */
static bool has_rival(const Report *report, const CompilerRule *rule, const Tool *chosen)
{
    EACH (const Tool, tool, report->workshop.tools)
        if (could_be_taken(rule, tool, 0) && version_compare(tool->version, chosen->version) != 0)
            return true;
    return false;
}

static bool has_finished_kernels(const Report *report)
{
    EACH (const FileReport, file, report->files)
        EACH (const FileResult, result, file->results)
            if (result->verdict)
                return true;
    return false;
}

/* With no finished kernels to judge, a compiler that fits is all there is to pass. */
static void pass_package(Arena *arena, const Package *package, Report *report)
{
    if (has_finished_kernels(report))
        return;
    EACH (const PackageReport, summary, report->packages)
        if (summary->package == package)
            return;
    PUSH(arena, report->packages, (PackageReport){.package = package, .verdict = VERDICT_RUNS});
}

/* False if this copy of the package compiles nothing for CUDA. */
static bool judge_on(Arena *arena, Packages packages, Maker *maker, size_t platform, Report *report)
{
    const Package *package = maker->package;
    int cc = report->platforms.items[platform].gpu.cc;
    Version version = version_parse(package->version);
    CompilerRule rule;
    bool has_rule = false;
    for (size_t index = 0; catalog_next_compiler(package->name, version, cc, &index, &rule);) {
        LinkedNvrtc linked = rule.needed_by ? linked_nvrtc(arena, report, package, rule.needed_by)
                                            : (LinkedNvrtc){0};
        if ((rule.needed_by && !linked.major) || is_replaced(packages, &rule))
            return false;
        has_rule = true;
        maker->is_sure |= rule.fails_otherwise || rule.fails_alone;
        Tool tool = compiler_for(arena, report, &rule, linked);
        rule.fails_otherwise |=
            rule.fails_alone && !has_finished_kernels(report) && !has_rival(report, &rule, &tool);
        rule.fails_if_too_old &= rule.fails_otherwise;
        if (version_known(tool.version)) {
            size_t known = report->findings.count;
            judge_compiler(arena, package, &rule, &tool, report->platforms, platform,
                           &report->findings);
            if (report->findings.count == known)
                pass_package(arena, package, report);
            return true;
        }
    }
    strings_add_new(
        arena, &report->not_checked,
        has_rule ? arena_printf(arena, "the compiler of %s, which was not found", package->name)
                 : arena_printf(arena, "%s, which does not support compute capability %s",
                                package->name, cc_text(arena, cc)));
    return true;
}

void judge_compilers(Arena *arena, Packages packages, Report *report)
{
    Strings names = {0};
    EACH (const PackageRef, package, packages) {
        if ((*package)->is_shadowed || !catalog_compiles_at_run_time((*package)->name) ||
            strings_contain(names, (*package)->name))
            continue;
        Maker maker = {.package = *package};
        bool compiles = report->platforms.count == 0;
        for (size_t i = 0; i < report->platforms.count; i++)
            compiles |= judge_on(arena, packages, &maker, i, report);
        if (compiles) {
            PUSH(arena, names, (*package)->name);
            PUSH(arena, report->makers, maker);
        }
    }
}
