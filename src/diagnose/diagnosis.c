#include "diagnose/diagnosis.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/compilers.h"

#include <string.h>

static const char *with_version(Arena *arena, const char *text, const char *name, Version version)
{
    return version_known(version) ? str_replace(arena, text, name, version_text(arena, version))
                                  : text;
}

Finding diagnosis_plain_finding(const Diagnosis *diagnosis)
{
    const Symptom *symptom = diagnosis->symptom;
    const char *summary =
        with_version(diagnosis->arena, symptom->kind.summary, "{version}", symptom->version);
    if (symptom->word)
        summary = str_replace(diagnosis->arena, summary, "{word}", symptom->word);
    return (Finding){
        .topic = ABOUT_TEXT,
        .verdict = symptom->kind.verdict == VERDICT_UNKNOWN ? VERDICT_FAILS : symptom->kind.verdict,
        .cause = symptom->kind.cause,
        .claim = claim_of(with_version(diagnosis->arena, summary, "{second}", symptom->second)),
        .lack.symptom = symptom->kind.name,
    };
}

void diagnosis_ask(const Diagnosis *diagnosis, Finding *finding)
{
    if (diagnosis->symptom->kind.decider && !diagnosis->report->is_local)
        PUSH(diagnosis->arena, finding->notes, diagnosis->symptom->kind.decider);
}

static bool has_own_name(const Suspect *suspect)
{
    return suspect->project && *suspect->project != '(';
}

const char *diagnosis_subject(const Diagnosis *diagnosis, const Suspect *suspect)
{
    if (suspect->package)
        return package_text(diagnosis->arena, suspect->package);
    if (has_own_name(suspect))
        return suspect->project;
    return suspect->kind == PROJECT_EXTENSION ? "a torch extension" : "the program";
}

void diagnosis_quote(const Diagnosis *diagnosis, Finding *finding, const char *quote)
{
    if (!quote)
        return;
    /* Two facts in one long line are quoted with overlapping context. */
    EACH (String, known, finding->evidence) {
        if (strstr(quote, *known))
            *known = quote;
        if (strstr(*known, quote))
            return;
    }
    PUSH(diagnosis->arena, finding->evidence, quote);
}

/* A package whose version the text does not give still has its recipe. */
static const Package *package_of(const Diagnosis *diagnosis, const Suspect *suspect)
{
    if (suspect->package || !has_own_name(suspect) || suspect->kind == PROJECT_PROGRAM)
        return suspect->package;
    Package *package = arena_alloc(diagnosis->arena, 1, sizeof *package);
    if (package)
        *package = (Package){.name = suspect->project, .root = ""};
    return package;
}

static void blame(const Diagnosis *diagnosis, const Suspect *suspect, Finding *finding)
{
    const Setup *setup = &diagnosis->facts->setup;
    bool loads_ptx = (finding->error == ERROR_INVALID_PTX || setup->loads_ptx_file) &&
                     suspect->kind == PROJECT_PROGRAM;
    finding->package = package_of(diagnosis, suspect);
    finding->is_secondary = suspect->kind == PROJECT_NVIDIA;
    finding->culprit = (Culprit){.name = diagnosis_subject(diagnosis, suspect),
                                 .abi = diagnosis->facts->abi,
                                 .toolkit = finding->toolkit,
                                 .form = loads_ptx ? FORM_PTX : FORM_FAT_BINARY,
                                 .links_to_torch = suspect->kind == PROJECT_EXTENSION ||
                                                   suspect->kind == PROJECT_COMPANION,
                                 .origin = {.project = suspect->project,
                                            .python = setup->own_python,
                                            .python_version = setup->python}};
    EACH (const String, quote, suspect->quotes)
        diagnosis_quote(diagnosis, finding, *quote);
}

static size_t platform_index(const Diagnosis *diagnosis, Gpu gpu)
{
    EACH (const Platform, platform, diagnosis->report->platforms)
        if (platform->gpu.cc == gpu.cc)
            return (size_t)(platform - diagnosis->report->platforms.items);
    return 0;
}

void diagnosis_add(const Diagnosis *diagnosis, Finding finding, const Suspect *suspect)
{
    const LogFacts *facts = diagnosis->facts;
    Strings own = finding.evidence;
    finding.evidence = (Strings){0};
    finding.error = diagnosis->symptom->error;
    finding.error_text = catalog_error_text(finding.error);
    finding.gpu = finding.gpu.cc ? finding.gpu : diagnosis->platform.gpu;
    finding.driver = facts->machine.driver;
    finding.machines = diagnosis->platform.machines;
    finding.platform = platform_index(diagnosis, finding.gpu);
    const Strings lists[] = {diagnosis->symptom->quotes, facts->gpu_quotes, facts->driver_quotes,
                             own};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (const String, quote, lists[i])
            diagnosis_quote(diagnosis, &finding, *quote);
    if (facts->files_were_checked && finding.topic == ABOUT_CODE) {
        finding.topic = ABOUT_TEXT;
        finding.claim = diagnosis_plain_finding(diagnosis).claim;
    } else if (suspect) {
        blame(diagnosis, suspect, &finding);
    }
    finding.missing = diagnosis->report->is_local ? 0 : finding.missing;
    finding.culprit.origin.is_python = facts->setup.is_python;
    EACH (const String, note, facts->notes)
        if (diagnosis->report->findings.count == 0)
            PUSH(diagnosis->arena, finding.notes, *note);
    PUSH(diagnosis->arena, diagnosis->report->findings, finding);
}

void diagnosis_compiler_lack(const Diagnosis *diagnosis, const Suspect *suspect, Finding *finding)
{
    int cc = diagnosis->platform.gpu.cc ? diagnosis->platform.gpu.cc : finding->lack.target;
    Version version = version_parse(suspect->package ? suspect->package->version : NULL);
    CompilerRule rule;
    if (!suspect->project || !catalog_compiler_of_log(suspect->project, version, cc, &rule))
        return;
    Lack lack = compiler_lack(&rule);
    lack.symptom = finding->lack.symptom;
    lack.target = finding->lack.target;
    finding->lack = lack;
}
