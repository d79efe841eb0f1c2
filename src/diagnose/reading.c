#include "diagnose/reading.h"

#include "catalog/phrases.h"
#include "diagnose/code.h"
#include "diagnose/compiler.h"
#include "diagnose/diagnosis.h"
#include "diagnose/driver.h"
#include "diagnose/history.h"
#include "diagnose/library.h"

#include <string.h>

static void diagnose_plain(Diagnosis *diagnosis)
{
    Finding finding = diagnosis_plain_finding(diagnosis);
    diagnosis_ask(diagnosis, &finding);
    diagnosis_add(diagnosis, finding, NULL);
}

static void diagnose_nothing(Diagnosis *diagnosis)
{
    Finding finding = {.topic = ABOUT_TEXT,
                       .verdict = VERDICT_UNKNOWN,
                       .cause = CAUSE_MISSING_FACTS,
                       .claim = claim_of("found no CUDA error in this text")};
    finding.missing |= MISSING_ERROR;
    diagnosis_add(diagnosis, finding, NULL);
}

static void take_machine(Diagnosis *diagnosis)
{
    Arena *arena = diagnosis->arena;
    const LogFacts *facts = diagnosis->facts;
    Report *report = diagnosis->report;
    Machine machine = facts->machine;
    PUSH(arena, report->machines, machine);
    report->platforms = platforms_of(arena, report->machines);
    diagnosis->platform = (Platform){.driver = machine.driver};
    PUSH(arena, diagnosis->platform.machines, 0);
    if (report->platforms.count == 1 || (facts->names_first_gpu && report->platforms.count > 0))
        diagnosis->platform.gpu = report->platforms.items[0].gpu;
    if (report->platforms.count == 0)
        PUSH(arena, report->platforms, diagnosis->platform);
    SeenToolkit nvcc = facts_toolkit(facts, "nvcc");
    if (version_known(nvcc.version) && !report->is_local)
        PUSH(arena, report->workshop.tools,
             (Tool){.path = "nvcc",
                    .version = nvcc.version,
                    .systems = ~0U,
                    .root = "/usr/local/cuda"});
}

/* A program that calls the newest of GPUs too old is from before it. */
static Symptom symptom_on_machine(const LogFacts *facts)
{
    Symptom symptom = facts->symptom;
    bool is_absurd =
        symptom.kind.cause == CAUSE_GPU_OLDER_THAN_BUILD && facts->machine.gpus.count > 0;
    EACH (const Gpu, gpu, facts->machine.gpus)
        is_absurd &= is_newest_generation(gpu->cc);
    if (is_absurd)
        symptom.kind = catalog_symptom("takes-gpu-for-old");
    return symptom;
}

void diagnose_reading(Arena *arena, const LogFacts *facts, Report *report)
{
    static void (*const handlers[])(Diagnosis *) = {
        [ASKS_NOTHING] = diagnose_plain,     [ASKS_CODE] = diagnose_code,
        [ASKS_PTX] = diagnose_ptx,           [ASKS_IMAGE] = diagnose_image,
        [ASKS_RUNTIME] = diagnose_runtime,   [ASKS_DRIVER] = diagnose_driver,
        [ASKS_COMPILER] = diagnose_compiler, [ASKS_LIBRARY] = diagnose_library,
        [ASKS_STUB] = diagnose_stub,
    };
    if (arena->exhausted)
        return;
    Symptom symptom = symptom_on_machine(facts);
    Diagnosis diagnosis = {arena,    facts,
                           &symptom, &facts->suspects.items[facts->owner],
                           report,   .platform = {.gpu.cc = 0}};
    report->is_from_text = report->shows_error = true;
    report->installed = facts->packages;
    take_machine(&diagnosis);
    if (arena->exhausted)
        return;
    (symptom.kind.name ? handlers[symptom.kind.question] : diagnose_nothing)(&diagnosis);
    EACH (const Finding, finding, report->findings)
        report->verdict = verdict_worst(report->verdict, finding->verdict);
}
