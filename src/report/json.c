#include "report/json.h"

#include "model/gate.h"
#include "report/json_plan.h"
#include "report/json_values.h"
#include "report/shell.h"
#include "report/wording.h"

#include <string.h>

static json_t *package_report_value(Arena *arena, const PackageReport *summary)
{
    json_t *object = package_value(arena, summary->package);
    put_text(arena, object, "verdict", verdict_name(summary->verdict));
    put_text(arena, object, "holds", summary->main_file ? summary->main_file->holds : NULL);
    return object;
}

static json_t *environment_value(Arena *arena, const Environment *environment)
{
    if (!environment)
        return json_null();
    json_t *object = json_object();
    put_text(arena, object, "path", environment->prefix);
    put_text(arena, object, "kind", environment->kind);
    put_text(arena, object, "found_by", environment->found_by);
    put_text(arena, object, "python", version_text(arena, environment->python_version));
    put_texts(arena, object, "sites", environment->sites);
    return object;
}

static json_t *code_value(Arena *arena, const InventoryRow *row)
{
    json_t *object = json_object();
    put_text(arena, object, "kind", code_kind_name(row->target.kind));
    put_text(arena, object, "target", target_text(arena, row->target));
    if (row->target.kind == CODE_PTX)
        put_text(arena, object, "isa", version_text(arena, row->isa));
    put_count(arena, object, "count", row->count);
    put_count(arena, object, "bytes", row->stored_size);
    put_count(arena, object, "unpacked_bytes", row->unpacked_size);
    put_texts(arena, object, "compression", inventory_compressions(arena, row));
    return object;
}

static void put_code(Arena *arena, json_t *object, const char *key, const Inventory *code)
{
    PUT_LIST(arena, object, key, InventoryRow, row, code->rows, code_value(arena, row));
}

static json_t *result_value(Arena *arena, const Report *report, const FileResult *result)
{
    const Platform *platform = &report->platforms.items[result->platform];
    json_t *object = json_object();
    put_text(arena, object, "verdict", verdict_name(result->verdict));
    put_platform(arena, object, platform->machines, platform->gpu, platform->driver);
    put_basis(arena, object, result->is_by_driver);
    if (report->live.is_on) {
        put_text(arena, object, "rules_verdict", verdict_name(result->by_rules));
        put_value(arena, object, "disagrees", json_boolean(result->defies_rules));
    }
    put_text(arena, object, "loads", result->loads);
    put_text(arena, object, "lowest_driver", result->lowest_driver);
    return object;
}

static json_t *file_value(Arena *arena, const Report *report, const FileReport *file)
{
    json_t *object = json_object();
    put_text(arena, object, "path", file->path);
    if (report->verdict)
        put_text(arena, object, "verdict", verdict_name(file->verdict));
    put_value(arena, object, "package", package_value(arena, file->package));
    put_texts(arena, object, "chain", file->chain);
    put_text(arena, object, "note", file->note);
    put_text(arena, object, "problem", file->problem);
    put_text(arena, object, "format", format_name(file->format));
    put_text(arena, object, "toolkit", version_text(arena, file->toolkit));
    put_count(arena, object, "containers", file->code.containers);
    put_code(arena, object, "code", &file->code);
    put_code(arena, object, "link_inputs", &file->link_inputs);
    put_code(arena, object, "loose_code", &file->loose_code);
    if (file->lists_kernels)
        put_texts(arena, object, "kernels", file->kernels);
    if (report->verdict)
        PUT_LIST(arena, object, "results", FileResult, result, file->results,
                 result_value(arena, report, result));
    return object;
}

static json_t *group_value(Arena *arena, const NodeGroup *group)
{
    json_t *object = json_object();
    put_text(arena, object, "verdict", verdict_name(group->verdict));
    put_text(arena, object, "description", group->description);
    put_text(arena, object, "lowest_driver", group->lowest_driver);
    put_texts(arena, object, "names", group->names);
    PUT_LIST(arena, object, "machines", size_t, index, group->machines,
             json_integer((json_int_t)*index));
    return object;
}

static json_t *fleet_value(Arena *arena, const Fleet *fleet)
{
    if (!fleet->is_fleet)
        return json_null();
    json_t *object = json_object();
    PUT_LIST(arena, object, "groups", NodeGroup, group, fleet->groups, group_value(arena, group));
    put_count(arena, object, "without_gpu", fleet->without_gpu);
    put_text(arena, object, "exclude", fleet->exclude);
    put_text(arena, object, "selector", fleet->selector);
    put_text(arena, object, "affinity", fleet->affinity);
    return object;
}

static json_t *gap_value(Arena *arena, const Gap *gap)
{
    json_t *object = json_object();
    put_text(arena, object, "path", *gap->now.path ? gap->now.path : NULL);
    put_text(arena, object, "cc", gap->now.cc ? cc_text(arena, gap->now.cc) : NULL);
    put_text(arena, object, "driver_cuda", version_text(arena, gap->now.cuda));
    put_text(arena, object, "cause", cause_name(gap->now.cause));
    put_text(arena, object, "verdict", verdict_name(gap->now.verdict));
    put_text(arena, object, "was", verdict_name(gap->was));
    return object;
}

static json_t *gate_value(Arena *arena, const Gate *gate)
{
    json_t *object = json_object();
    put_text(arena, object, "path", gate->path);
    PUT_LIST(arena, object, "new", Gap, gap, gate->fresh, gap_value(arena, gap));
    PUT_LIST(arena, object, "known", Gap, gap, gate->known, gap_value(arena, gap));
    put_count(arena, object, "gone", gate->mended);
    return object;
}

static json_t *report_value(Arena *arena, const Report *report)
{
    json_t *object = json_document(arena);
    if (report->input_errors.count > 0)
        put_text(arena, object, "error", strings_join(arena, report->input_errors, "; "));
    if (report->verdict) {
        put_text(arena, object, "verdict", verdict_name(report->verdict));
        put_text(arena, object, "lowest_driver", report->lowest_driver);
    }
    if (report->gate)
        put_value(arena, object, "baseline", gate_value(arena, report->gate));
    if (report->live.is_on)
        put_value(arena, object, "live",
                  json_pack("{sI}", "loads", (json_int_t)report->live.loads));
    put_machines(arena, object, report->machines);
    PUT_LIST(arena, object, "files", FileReport, file, report->files,
             file_value(arena, report, file));
    put_count(arena, object, "files_without_code", report->files_without_code);
    if (report->is_doctor)
        put_value(arena, object, "environment", environment_value(arena, report->environment));
    if (report->verdict) {
        PUT_LIST(arena, object, "packages", PackageReport, summary, report->packages,
                 package_report_value(arena, summary));
        PUT_LIST(arena, object, "findings", Finding, finding, report->findings,
                 finding_value(arena, finding));
        put_value(arena, object, "fleet", fleet_value(arena, &report->fleet));
        put_texts(arena, object, "empty_packages", report->empty_packages);
        put_texts(arena, object, "not_checked", report->not_checked);
    }
    if (report->is_doctor)
        put_value(arena, object, "plan", plan_value(arena, report->plan));
    return object;
}

const char *json_report(Arena *arena, const Report *report)
{
    return json_finish(&(Text){.arena = arena}, report_value(arena, report), JSON_INDENT(2));
}

const char *json_fix(Arena *arena, const FixResult *result, Shell shell)
{
    static const char *const outcomes[] = {
        [OUTCOME_UNCHANGED] = "unchanged",   [OUTCOME_PLANNED] = "planned",
        [OUTCOME_REFUSED] = "refused",       [OUTCOME_APPLIED] = "applied",
        [OUTCOME_BACKED_OUT] = "backed-out", [OUTCOME_UNDONE] = "undone",
        [OUTCOME_UNFINISHED] = "unfinished"};
    json_t *object =
        result->report.is_doctor ? report_value(arena, &result->report) : json_document(arena);
    put_text(arena, object, "outcome", outcomes[result->outcome]);
    put_text(arena, object, "message", result->message);
    put_value(arena, object, "first_plan", plan_value(arena, result->first_plan));
    put_text(arena, object, "before", verdict_name(result->before));
    put_text(arena, object, "record", result->record);
    put_text(arena, object, "undo_command", shell_command(arena, shell, result->undo));
    return json_finish(&(Text){.arena = arena}, object, JSON_INDENT(2));
}

static const char *short_snapshot(Arena *arena, Machine machine)
{
    Gpus all = machine.gpus;
    machine.gpus = (Gpus){0};
    EACH (const Gpu, gpu, all) {
        bool is_new = true;
        EACH (const Gpu, kept, machine.gpus)
            is_new &= kept->cc != gpu->cc || (!gpu->cc && !str_equal(kept->name, gpu->name));
        if (is_new)
            PUSH(arena, machine.gpus, *gpu);
    }
    machine.tools.count = 0;
    machine.libcuda.detail = NULL;
    machine.visible_devices = machine.hides_all_gpus ? machine.visible_devices : NULL;
    json_t *object = fill_machine(arena, json_document(arena), &machine);
    put_value(arena, object, "findings", json_array());
    put_value(arena, object, "shortened", json_true());
    return json_finish(&(Text){.arena = arena}, object, JSON_COMPACT);
}

const char *json_snapshots(Arena *arena, const Report *report, size_t longest)
{
    Text text = {.arena = arena};
    const Finding *finding = report->findings.items;
    size_t left = report->findings.count;
    for (size_t i = 0; i < report->machines.count; i++) {
        const Machine *machine = &report->machines.items[i];
        json_t *object = fill_machine(arena, json_document(arena), machine);
        json_t *findings = json_array();
        /* They are in the order of their machines. */
        for (; left > 0 && finding->machines.count > 0 && finding->machines.items[0] == i; left--)
            append_value(arena, findings, finding_value(arena, finding++));
        put_value(arena, object, "findings", findings);
        const char *line = json_finish(&(Text){.arena = arena}, object, 0);
        line = line && strlen(line) > longest ? short_snapshot(arena, *machine) : line;
        text_add(&text, line ? line : "");
    }
    return arena->exhausted ? NULL : text_string(&text);
}

const char *json_flags(Arena *arena, const FlagsReport *answer)
{
    json_t *object = json_document(arena);
    put_machines(arena, object, answer->report.machines);
    json_t *systems = json_object();
    for (BuildSystem system = SYSTEM_NVCC; system < SYSTEM_COUNT; system++) {
        const Flags *flags = &answer->systems[system];
        json_t *one = json_object();
        put_text(arena, one, "verdict", verdict_name(flags->verdict));
        put_text(arena, one, "value", flags->value);
        put_text(arena, one, "problem",
                 flags_problem(arena, answer->report.workshop.preferences.shell, flags));
        put_value(arena, one, "nvcc", flags->nvcc ? tool_value(arena, flags->nvcc) : json_null());
        put_texts(arena, one, "warnings", flags->warnings);
        put_value(arena, systems, build_system_name(system), one);
    }
    put_value(arena, object, "flags", systems);
    return json_finish(&(Text){.arena = arena}, object, JSON_INDENT(2));
}

const char *json_error(Arena *arena, const char *message)
{
    json_t *object = json_document(arena);
    put_text(arena, object, "error", message);
    return json_finish(&(Text){.arena = arena}, object, 0);
}

static json_t *cause_value(Arena *arena, const CauseExplanation *cause)
{
    json_t *object = json_object();
    put_text(arena, object, "cause", cause_name(cause->cause));
    put_texts(arena, object, "paragraphs", cause->paragraphs);
    return object;
}

const char *json_explanation(Arena *arena, const Explanation *explanation)
{
    json_t *object = json_document(arena);
    put_text(arena, object, "title", explanation->title);
    put_value(arena, object, "code",
              explanation->error ? json_integer(explanation->error) : json_null());
    put_text(arena, object, "meaning", explanation->meaning);
    PUT_LIST(arena, object, "causes", CauseExplanation, cause, explanation->causes,
             cause_value(arena, cause));
    return json_finish(&(Text){.arena = arena}, object, JSON_INDENT(2));
}
