#include "weigh/fleet.h"

#include "base/map.h"
#include "base/text.h"
#include "judge/health.h"
#include "model/matrix.h"

#include <stdlib.h>
#include <string.h>

/* The facts of a machine that a finding about it rests on. */
static const char *trouble_key(Arena *arena, const Machine *machine, const Finding *finding)
{
    const Libcuda *libcuda = &machine->libcuda;
    Trouble trouble = libcuda_trouble(machine);
    const char *facts[3] = {0};
    if (finding->cause == CAUSE_MISSING_FACTS) {
        facts[0] = machine->hides_all_gpus ? machine->visible_devices : NULL;
        EACH (const Gpu, gpu, machine->gpus)
            if (!gpu->cc && !facts[0] && !facts[1])
                facts[1] = gpu->name ? gpu->name : "?";
    } else {
        facts[0] = arena_printf(arena, "%d %d %d %s", libcuda->state, trouble,
                                trouble == TROUBLE_MISSING && machine->is_container,
                                libcuda->path ? libcuda->path : "");
        facts[1] = trouble == TROUBLE_MODULE_MISMATCH ? libcuda->release : NULL;
        facts[2] = trouble == TROUBLE_MODULE_MISMATCH ? machine->kernel_module : NULL;
    }
    Text key = {.arena = arena};
    text_addf(&key, "%d %d %d", finding->cause, finding->verdict, finding->error);
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        text_add_item(&key, "\n", facts[i] ? facts[i] : "");
    return text_string(&key);
}

static void merge_into(Arena *arena, Map *seen, const char *key, const Finding *finding,
                       Findings *findings)
{
    size_t index = findings->count;
    if (map_get(seen, key, &index) && index < findings->count) {
        PUSH(arena, findings->items[index].machines, finding->machines.items[0]);
        return;
    }
    map_put(arena, seen, key, index);
    PUSH(arena, *findings, *finding);
}

void judge_machines(Arena *arena, Machines machines, Findings *findings)
{
    bool is_fleet = machines_are_fleet(machines);
    bool has_gpus = false;
    EACH (const Machine, machine, machines)
        has_gpus |= !machine_is_without_gpu(machine);
    Map seen = {0};
    for (size_t i = 0; i < machines.count && !arena->exhausted; i++) {
        Machine machine = machines.items[i];
        Findings own = {0};
        machine.name = is_fleet ? NULL : machine.name;
        if (!is_fleet || !has_gpus || !machine_is_without_gpu(&machine))
            judge_machine(arena, &machine, i, &own);
        EACH (const Finding, finding, own)
            if (finding->machines.count > 0)
                merge_into(arena, &seen, trouble_key(arena, &machine, finding), finding, findings);
    }
}

static void weigh_platform(const Report *report, size_t index, Cell *standings)
{
    Cell own = {0};
    EACH (const FileReport, file, report->files) {
        FileResult none = {.verdict = file->problem ? VERDICT_UNKNOWN : VERDICT_NONE};
        const FileResult *result =
            index < file->results.count ? &file->results.items[index] : &none;
        own.verdict = verdict_worst(own.verdict, result->verdict);
        own.lowest_driver = later_release(own.lowest_driver, result->lowest_driver);
    }
    EACH (const size_t, machine, report->platforms.items[index].machines) {
        Cell *standing = &standings[*machine];
        standing->verdict = verdict_worst(standing->verdict, own.verdict);
        standing->lowest_driver = later_release(standing->lowest_driver, own.lowest_driver);
    }
}

/* What is wrong with a package itself names no machine, and holds on all. */
static void weigh_finding(const Finding *finding, size_t machines, Cell *standings)
{
    bool is_on_all = finding->topic == ABOUT_PACKAGE && finding->machines.count == 0;
    for (size_t i = 0; i < (is_on_all ? machines : finding->machines.count); i++) {
        Cell *standing = &standings[is_on_all ? i : finding->machines.items[i]];
        standing->verdict = verdict_worst(standing->verdict, finding->verdict);
    }
}

static const char *describe(Arena *arena, const Machine *machine)
{
    Strings gpus = {0};
    EACH (const Gpu, gpu, machine->gpus)
        if (gpus.count < 8)
            strings_add_new(arena, &gpus, gpu_text(arena, *gpu));
    const char *driver = driver_text(arena, machine->driver);
    return arena_printf(arena, "%s%s%s",
                        gpus.count ? strings_list(arena, gpus, 3) : "no GPU in sight",
                        driver ? ", " : "", driver ? driver : "");
}

static void join_group(Arena *arena, Map *groups, Report *report, size_t index, Cell standing)
{
    const Machine *machine = &report->machines.items[index];
    Fleet *fleet = &report->fleet;
    Arena scratch = {0};
    const char *description = describe(&scratch, machine);
    const char *key = arena_printf(&scratch, "%d %s", standing.verdict, description);
    size_t place = fleet->groups.count;
    if (!map_get(groups, key, &place)) {
        bool lacks_driver =
            !version_known(machine->driver.cuda) && verdict_passes(standing.verdict);
        map_put(arena, groups, arena_copy(arena, key), place);
        PUSH(arena, fleet->groups,
             (NodeGroup){standing.verdict, arena_copy(arena, description),
                         .lowest_driver = lacks_driver ? standing.lowest_driver : NULL});
    }
    if (place < fleet->groups.count) {
        NodeGroup *group = &fleet->groups.items[place];
        PUSH(arena, group->machines, index);
        PUSH(arena, group->names,
             machine->name ? machine->name : arena_printf(arena, "#%zu", index + 1));
    }
    arena_free_into(&scratch, arena);
}

static int compare_groups(const void *first, const void *second)
{
    const NodeGroup *a = first;
    const NodeGroup *b = second;
    int order = ORDER(b->verdict, a->verdict);
    order = order ? order : ORDER(b->names.count, a->names.count);
    return order ? order : strcmp(a->description, b->description);
}

void group_fleet(Arena *arena, Report *report)
{
    Fleet *fleet = &report->fleet;
    fleet->is_fleet = machines_are_fleet(report->machines);
    Cell *standings = arena_alloc(arena, report->machines.count, sizeof *standings);
    if (!fleet->is_fleet || !standings)
        return;
    for (size_t i = 0; i < report->platforms.count; i++)
        weigh_platform(report, i, standings);
    EACH (const Finding, finding, report->findings)
        if (finding->verdict > VERDICT_RUNS)
            weigh_finding(finding, report->machines.count, standings);
    Map groups = {0};
    for (size_t i = 0; i < report->machines.count; i++) {
        if (machine_is_without_gpu(&report->machines.items[i]))
            fleet->without_gpu++;
        else
            join_group(arena, &groups, report, i, standings[i]);
    }
    EACH (NodeGroup, group, fleet->groups)
        strings_sort(&group->names);
    SORT(fleet->groups, compare_groups);
}
