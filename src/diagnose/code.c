#include "diagnose/code.h"

#include "base/text.h"
#include "catalog/builds.h"
#include "catalog/catalog.h"
#include "diagnose/compiler.h"
#include "diagnose/diagnosis.h"
#include "diagnose/driver.h"
#include "diagnose/history.h"
#include "judge/describe.h"

#define TORCH_OR_EXTENSION                                                                         \
    "It is either torch or an extension of it. Is this GPU's generation in "                       \
    "torch.cuda.get_arch_list()? If so, it is an extension."

typedef enum {
    STANDING_UNKNOWN,
    STANDING_GUILTY,
    STANDING_LIKELY_CLEAR, /* by a setting or by our tables */
    STANDING_CLEAR,        /* by a program's own word */
} Standing;

static Targets without_ptx(Arena *arena, Targets targets)
{
    Targets cubins = {0};
    EACH (const Target, target, targets)
        if (target->kind == CODE_CUBIN)
            PUSH(arena, cubins, *target);
    return cubins;
}

/* What a Jetson takes depends on its CUDA, which is no older than that of what started on it. */
static Driver jetson_driver(const Diagnosis *diagnosis, const Suspect *suspect, Gpu gpu)
{
    Driver driver = diagnosis->facts->machine.driver;
    if (version_known(driver.cuda))
        return driver;
    if (!needs_jetpack_builds(gpu, (Driver){.cuda = suspect->toolkit.version}))
        return (Driver){0};
    return (Driver){.cuda = catalog_architecture(gpu.cc).first_toolkit};
}

/* Code for Jetsons does not count: it serves no other GPU. */
static bool is_below_all(Targets targets, int cc)
{
    EACH (const Target, target, targets)
        if (target->arch <= cc && !catalog_architecture(target->arch).is_tegra)
            return false;
    return !catalog_architecture(cc).is_tegra;
}

/* The error shows that the driver started, so the judge is asked about the targets alone. */
static bool lacks_code(const Diagnosis *diagnosis, const Suspect *suspect, Targets targets, Gpu gpu,
                       Finding *finding)
{
    Build build = build_of_targets(diagnosis->arena, targets, (Version){0});
    Platform platform = {.gpu = gpu};
    if (catalog_architecture(gpu.cc).is_tegra) {
        platform.gpu.is_served = true;
        platform.driver = jetson_driver(diagnosis, suspect, gpu);
    }
    if (targets.count == 0 || diagnosis->arena->exhausted)
        return false;
    Judgement judgement = judge_build(&build, &platform, diagnosis->arena);
    if (verdict_passes(judgement.verdict) || diagnosis->arena->exhausted)
        return false;
    /* What the rules leave open, the error has settled. */
    judgement.verdict = VERDICT_FAILS;
    judgement.choice = (Choice){.verdict = VERDICT_FAILS, .reason = REASON_NOTHING_FITS};
    describe_judgement(diagnosis->arena, &build, &platform, &judgement, finding);
    if (finding->cause == CAUSE_GPU_NOT_IN_BUILD && is_below_all(targets, gpu.cc))
        finding->cause = CAUSE_GPU_OLDER_THAN_BUILD;
    finding->evidence.count = 0;
    finding->toolkit = suspect->toolkit.version;
    return true;
}

static bool list_lacks_code(const Diagnosis *diagnosis, const Suspect *suspect,
                            const TargetList *list, Gpu gpu, Finding *finding)
{
    if (lacks_code(diagnosis, suspect, list->targets, gpu, finding))
        return true;
    /* torch lists PTX that not all of its libraries have; ggml does not say if it has any. */
    if ((!list->ptx_is_assumed && suspect->kind != PROJECT_TORCH) ||
        diagnosis->symptom->error == ERROR_INVALID_PTX ||
        !lacks_code(diagnosis, suspect, without_ptx(diagnosis->arena, list->targets), gpu, finding))
        return false;
    PUSH(diagnosis->arena, finding->notes, "Any PTX that it has did not serve, as the text shows.");
    return true;
}

/* With no list, the toolkit still bounds it: all that this one could have built. */
static bool toolkit_lacks_code(const Diagnosis *diagnosis, const Suspect *suspect, Gpu gpu,
                               Finding *finding)
{
    Version toolkit = suspect->toolkit.version;
    Targets all = {0};
    for (int arch = 0; version_known(toolkit) && arch <= catalog_newest_architecture(); arch++) {
        Architecture each = catalog_architecture(arch);
        if (each.is_known && version_compare(toolkit, each.first_toolkit) >= 0 &&
            (!version_known(each.last_toolkit) || version_compare(toolkit, each.last_toolkit) <= 0))
            PUSH(diagnosis->arena, all, (Target){CODE_CUBIN, arch, 0});
    }
    if (!lacks_code(diagnosis, suspect, all, gpu, finding))
        return false;
    finding->holds = NULL;
    finding->notes.count = 0;
    PUSH(diagnosis->arena, finding->notes,
         arena_printf(diagnosis->arena,
                      "The text does not list its targets, but CUDA %s cannot build for this GPU.",
                      version_text(diagnosis->arena, toolkit)));
    diagnosis_quote(diagnosis, finding, suspect->toolkit.quote);
    return true;
}

static Standing try_suspect(const Diagnosis *diagnosis, const Suspect *suspect, Gpu gpu,
                            Finding *finding)
{
    Standing standing = STANDING_UNKNOWN;
    EACH (const TargetList, list, suspect->lists) {
        bool is_guilty = list_lacks_code(diagnosis, suspect, list, gpu, finding);
        if (is_guilty && list->caveat)
            PUSH(diagnosis->arena, finding->notes, list->caveat);
        EACH (const String, quote, list->quotes)
            diagnosis_quote(diagnosis, finding, *quote);
        if (is_guilty || list->grade == GRADE_OUTPUT)
            return is_guilty ? STANDING_GUILTY : STANDING_CLEAR;
        standing = STANDING_LIKELY_CLEAR;
    }
    bool is_warning = diagnosis->symptom->kind.verdict != VERDICT_FAILS;
    if ((!is_warning || !standing) && (suspect->project || suspect->kind == PROJECT_PROGRAM) &&
        toolkit_lacks_code(diagnosis, suspect, gpu, finding))
        return STANDING_GUILTY;
    return standing;
}

/* Adds a finding if it is guilty on any GPU. Otherwise `cleared` gets the lines that clear it. */
static Standing try_on_all_gpus(const Diagnosis *diagnosis, const Suspect *suspect,
                                Finding *cleared)
{
    Standing standing = STANDING_UNKNOWN;
    EACH (const Gpu, gpu, diagnosis->facts->machine.gpus) {
        Finding finding = {0};
        standing = try_suspect(diagnosis, suspect, *gpu, &finding);
        if (standing == STANDING_GUILTY) {
            diagnosis_add(diagnosis, finding, suspect);
            break;
        }
        EACH (const String, quote, finding.evidence)
            diagnosis_quote(diagnosis, cleared, *quote);
        if (diagnosis->facts->names_first_gpu)
            break;
    }
    return standing;
}

static bool notes_other_toolkit(const Diagnosis *diagnosis, const Suspect *suspect,
                                Finding *finding)
{
    Arena *arena = diagnosis->arena;
    SeenToolkit own = suspect->toolkit;
    SeenToolkit torch = facts_toolkit(diagnosis->facts, "torch");
    if (suspect->kind != PROJECT_EXTENSION || !version_known(torch.version) ||
        !version_known(own.version) || version_compare(torch.version, own.version) == 0)
        return false;
    PUSH(arena, finding->notes,
         arena_printf(arena,
                      "An extension that CUDA %s built, beside a torch of CUDA %s, can give this "
                      "error even with code for the GPU.",
                      version_text(arena, own.version), version_text(arena, torch.version)));
    diagnosis_quote(diagnosis, finding, own.quote);
    diagnosis_quote(diagnosis, finding, torch.quote);
    return true;
}

static void add_covered(const Diagnosis *diagnosis, const Suspect *suspect, Finding finding)
{
    Arena *arena = diagnosis->arena;
    bool is_warning = diagnosis->symptom->kind.verdict != VERDICT_FAILS;
    finding.verdict = is_warning ? VERDICT_RUNS : VERDICT_FAILS;
    finding.cause = CAUSE_NOT_AN_ARCHITECTURE_PROBLEM;
    finding.toolkit = suspect->toolkit.version;
    finding.claim = claim_of(arena_printf(
        arena, "%s has code for %s, so %s", diagnosis_subject(diagnosis, suspect),
        diagnosis->platform.gpu.cc ? gpu_text(arena, diagnosis->platform.gpu) : "these GPUs",
        is_warning ? "this warning is a false alarm" : "no target is missing"));
    if (!is_warning && notes_other_toolkit(diagnosis, suspect, &finding)) {
        finding.lack.symptom = "nvcc-is-not-torchs";
    } else if (!is_warning) {
        PUSH(arena, finding.notes,
             "Another library may lack the code, the file that ran may be from an earlier build, "
             "or a kernel template may be shared between two libraries.");
        finding.missing |= MISSING_LOADED_LIBRARIES;
    }
    diagnosis_add(diagnosis, finding, NULL);
}

static void add_missing_gpu(const Diagnosis *diagnosis, Finding *finding)
{
    if (diagnosis->platform.gpu.cc)
        return;
    finding->missing |= diagnosis->facts->machine.gpus.count > 1 ? MISSING_WHICH_GPU : MISSING_GPU;
}

/* With no list of targets, a release that the judge fails in the same way is the best reading. */
static bool add_by_releases(const Diagnosis *diagnosis, const Suspect *suspect, Finding finding)
{
    bool is_warned = suspect->kind == PROJECT_TORCH && diagnosis->platform.gpu.cc &&
                     facts_sign(diagnosis->facts, "torch-warns");
    if (!is_warned && diagnosis->facts->setup.arrival >= CAME_BY_PIP_BUILD &&
        suspect == diagnosis->owner && suspect->kind != PROJECT_TORCH)
        return false;
    if (!releases_explain(diagnosis, suspect, &finding) &&
        !age_explains(diagnosis, suspect, &finding) && !is_warned)
        return false;
    finding.cause = cause_by_age(
        diagnosis, finding.cause == CAUSE_MISSING_FACTS ? CAUSE_GPU_NOT_IN_BUILD : finding.cause);
    /* torch keeps every GPU for as long as its toolkit does. */
    Architecture gpu = catalog_architecture(diagnosis->platform.gpu.cc);
    if (is_warned && finding.cause == CAUSE_GPU_NOT_IN_BUILD && !gpu.is_tegra &&
        !version_known(gpu.last_toolkit))
        finding.cause = CAUSE_GPU_NEWER_THAN_BUILD;
    if (needs_jetpack_builds(diagnosis->platform.gpu, diagnosis->platform.driver))
        finding.cause = CAUSE_JETSON_GENERIC_BUILD;
    finding.topic = ABOUT_CODE;
    finding.toolkit = suspect->toolkit.version;
    bool is_sure_of_culprit = is_warned || (suspect->is_named && suspect->kind != PROJECT_TORCH);
    bool is_sure = is_sure_of_culprit && diagnosis->symptom->kind.cause != CAUSE_MISSING_FACTS;
    finding.claim = claim_of(arena_printf(
        diagnosis->arena, "%s%s has no code for %s%s", is_sure ? "" : "most likely ",
        diagnosis_subject(diagnosis, suspect), diagnosis->platform.gpu.name ? "your " : "",
        gpu_text(diagnosis->arena, diagnosis->platform.gpu)));
    if (!is_sure_of_culprit)
        PUSH(diagnosis->arena, finding.notes, TORCH_OR_EXTENSION);
    diagnosis_add(diagnosis, finding, suspect);
    return true;
}

/* An extension that was built there, or that reports the error itself, got further than torch. */
static bool is_own_kernel(const Diagnosis *diagnosis)
{
    return diagnosis->owner->is_named &&
           (diagnosis->facts->setup.arrival >= CAME_BY_PIP_BUILD ||
            str_equal(diagnosis->owner->project, "(torch-extension)"));
}

static void add_unsettled(const Diagnosis *diagnosis, Finding finding, bool torch_is_clear)
{
    Arena *arena = diagnosis->arena;
    const Suspect *owner = diagnosis->owner;
    Gpu gpu = diagnosis->platform.gpu;
    bool is_vague = finding.cause == CAUSE_MISSING_FACTS;
    bool is_by_age = !(torch_is_clear && is_vague) && age_explains(diagnosis, owner, &finding);
    bool is_code_missing = finding.cause != CAUSE_MISSING_FACTS;
    bool torch_may_be_it =
        diagnosis->facts->owner > 0 && !torch_is_clear && !is_own_kernel(diagnosis);
    bool is_known = owner->kind != PROJECT_COMPILER && !torch_may_be_it &&
                    (owner->is_named || owner->kind == PROJECT_PROGRAM ||
                     (torch_is_clear && diagnosis->facts->setup.shows_code) ||
                     diagnosis->facts->setup.arrival >= CAME_BY_PIP_BUILD);
    add_missing_gpu(diagnosis, &finding);
    finding.missing |= is_known ? MISSING_TARGETS : MISSING_CULPRIT;
    if (diagnosis->facts->machine.gpus.count == 0 && finding.cause == CAUSE_GPU_NOT_IN_BUILD &&
        !owner->is_named && diagnosis->facts->setup.arrival < CAME_BY_PIP_BUILD)
        finding.cause = CAUSE_MISSING_FACTS;
    if (is_code_missing && needs_jetpack_builds(gpu, diagnosis->platform.driver)) {
        finding.cause = CAUSE_JETSON_GENERIC_BUILD;
        PUSH(arena, finding.notes,
             "A Jetson GPU takes only machine code built for exactly that "
             "GPU, and plain ARM packages are built for servers.");
    }
    finding.cause = cause_by_age(diagnosis, finding.cause);
    if (torch_may_be_it && is_code_missing && gpu.cc)
        PUSH(arena, finding.notes, TORCH_OR_EXTENSION);
    else if (!is_by_age)
        diagnosis_ask(diagnosis, &finding);
    if (torch_is_clear)
        PUSH(arena, finding.notes, "torch itself has code for this GPU, so it is another library.");
    if (torch_is_clear && str_equal(diagnosis->symptom->kind.name, "no-function"))
        notes_other_toolkit(diagnosis, owner, &finding);
    if (is_code_missing && gpu.cc &&
        (is_by_age || diagnosis->symptom->error == ERROR_NO_KERNEL_IMAGE))
        finding.claim = claim_of(arena_printf(
            arena, "%s%s has no code for your %s", is_vague ? "most likely " : "",
            is_known ? diagnosis_subject(diagnosis, owner) : "one of the program's libraries",
            gpu_text(arena, gpu)));
    bool can_rebuild = is_code_missing && is_known && finding.cause != CAUSE_MISSING_FACTS;
    finding.topic = can_rebuild ? ABOUT_CODE : ABOUT_TEXT;
    finding.toolkit = is_known ? owner->toolkit.version : (Version){0};
    diagnosis_add(diagnosis, finding, can_rebuild ? owner : NULL);
}

/* A named extension that got as far as its own kernels is likelier than a torch of unknown version.
 */
static bool add_likeliest(const Diagnosis *diagnosis, Finding finding, Standing of_torch,
                          Standing of_owner)
{
    const Suspect *first = diagnosis->facts->suspects.items;
    const Suspect *owner = diagnosis->owner;
    bool torch_may_be_it = first->kind == PROJECT_TORCH && !of_torch &&
                           (first == owner || !owner->is_named || owner->kind == PROJECT_NVIDIA ||
                            facts_sign(diagnosis->facts, "torch-warns"));
    return (torch_may_be_it && add_by_releases(diagnosis, first, finding)) ||
           (owner->is_named && owner->kind != PROJECT_TORCH && !of_owner &&
            add_by_releases(diagnosis, owner, finding));
}

void diagnose_code(Diagnosis *diagnosis)
{
    if (add_old_compiler(diagnosis))
        return;
    Finding finding = diagnosis_plain_finding(diagnosis);
    Standing of_torch = STANDING_UNKNOWN;
    Standing of_owner = STANDING_UNKNOWN;
    EACH (const Suspect, suspect, diagnosis->facts->suspects) {
        Standing standing = try_on_all_gpus(diagnosis, suspect, &finding);
        of_torch = suspect->kind == PROJECT_TORCH ? standing : of_torch;
        of_owner = suspect == diagnosis->owner ? standing : of_owner;
        /* With torch or the named library at fault, the other packages are beside the point. */
        if (standing == STANDING_GUILTY && suspect <= diagnosis->owner)
            return;
    }
    if (diagnosis->report->findings.count > 0)
        return;
    bool is_warning = diagnosis->symptom->kind.verdict != VERDICT_FAILS;
    bool is_only_suspect = diagnosis->owner->is_named || diagnosis->owner->kind == PROJECT_PROGRAM;
    if (diagnosis->symptom->error == ERROR_INVALID_PTX && shows_newer_ptx(diagnosis))
        diagnose_ptx(diagnosis);
    else if (is_warning && of_torch >= STANDING_LIKELY_CLEAR)
        add_covered(diagnosis, diagnosis->facts->suspects.items, finding);
    else if (of_owner == STANDING_CLEAR && is_only_suspect && finding.cause != CAUSE_MISSING_FACTS)
        add_covered(diagnosis, diagnosis->owner, finding);
    else if (!add_likeliest(diagnosis, finding, of_torch, of_owner))
        add_unsettled(diagnosis, finding, of_torch >= STANDING_LIKELY_CLEAR);
}

void diagnose_stub(Diagnosis *diagnosis)
{
    Finding finding = diagnosis_plain_finding(diagnosis);
    const Suspect *owner = diagnosis->owner;
    bool is_known = owner->is_named && owner->kind != PROJECT_COMPILER;
    finding.topic = is_known ? ABOUT_CODE : ABOUT_TEXT;
    PUSH(diagnosis->arena, finding.notes,
         "The architecture in that message is the target of that code, and often far older than "
         "the GPU.");
    add_missing_gpu(diagnosis, &finding);
    if (!is_known)
        finding.missing |= MISSING_CULPRIT;
    diagnosis_add(diagnosis, finding, is_known ? owner : NULL);
}

void diagnose_image(Diagnosis *diagnosis)
{
    if (!add_unreadable_image(diagnosis))
        diagnose_code(diagnosis);
}
