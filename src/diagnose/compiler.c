#include "diagnose/compiler.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/compilers.h"
#include "diagnose/diagnosis.h"
#include "diagnose/history.h"

#include <string.h>

/* NVRTC does not say which target it refuses, but that is the GPU's. */
static int refused_target(const Diagnosis *diagnosis)
{
    const char *word = diagnosis->symptom->word;
    if (!word)
        return diagnosis->platform.gpu.cc;
    return strchr(word, '_') ? str_number(strchr(word, '_') + 1) : 0;
}

/* Of several copies in the text, the one that cannot build for the target is the one that ran. */
static SeenToolkit refusing_compiler(const Diagnosis *diagnosis, const char *tool,
                                     Architecture target)
{
    const char *kinds =
        str_equal(tool, "nvcc") ? "nvcc" : arena_printf(diagnosis->arena, "%s runtime", tool);
    EACH (const SeenToolkit, each, diagnosis->facts->toolkits)
        if (str_glob_any(kinds, each->of) && target.is_known &&
            (version_compare(each->version, target.first_toolkit) < 0 ||
             (version_known(target.last_toolkit) &&
              version_compare(each->version, target.last_toolkit) > 0)))
            return *each;
    return target.is_known ? (SeenToolkit){0} : facts_toolkit(diagnosis->facts, tool);
}

/* With no version of the compiler, it is taken for a recent one, unless the text is from long ago.
 */
static bool has_dropped(const Diagnosis *diagnosis, Architecture target, Version version)
{
    if (!version_known(target.last_toolkit) || version_known(version))
        return version_known(target.last_toolkit) &&
               version_compare(version, target.last_toolkit) > 0;
    Version newest = newest_toolkit(diagnosis->facts);
    return !version_known(newest) || newest.major + 1 >= target.last_toolkit.major;
}

static const char *complaint(const Diagnosis *diagnosis, Architecture target, Version version,
                             Finding *finding)
{
    Arena *arena = diagnosis->arena;
    const char *word = diagnosis->symptom->word;
    const char *name = word ? word : "this GPU";
    if (str_equal(word, "native") || str_equal(word, "all") || str_equal(word, "all-major"))
        return arena_printf(
            arena, "is too old for -arch=%s, which came with CUDA %s", word,
            version_text(arena, catalog_feature(*word == 'n' ? "arch-native" : "arch-all")));
    if (!target.is_known && !word)
        return "is too old or too new for the GPU";
    if (!target.is_known)
        return arena_printf(arena, "was given \"%s\", which is no GPU target in my tables", word);
    bool is_dropped = has_dropped(diagnosis, target, version);
    if (!version_known(version) && version_known(target.last_toolkit))
        PUSH(arena, finding->notes,
             arena_printf(arena,
                          "Which release is that compiler? Before %s it is too old for the target, "
                          "and after %s it has dropped it.",
                          version_text(arena, target.first_toolkit),
                          version_text(arena, target.last_toolkit)));
    finding->lack.is_target_dropped = is_dropped;
    finding->needs =
        is_dropped
            ? arena_printf(arena, "CUDA %s or older", version_text(arena, target.last_toolkit))
            : arena_printf(arena, "CUDA %s or newer", version_text(arena, target.first_toolkit));
    return arena_printf(arena, is_dropped ? "no longer supports %s" : "is too old for %s", name);
}

/* torch brings its own NVRTC, so only another torch helps, and no toolkit. */
static bool is_torchs_nvrtc(const Diagnosis *diagnosis, const char *tool)
{
    return str_equal(tool, "nvrtc") && diagnosis->owner->kind != PROJECT_COMPILER &&
           diagnosis->facts->suspects.items->kind == PROJECT_TORCH;
}

static void add_for_torch(const Diagnosis *diagnosis, Finding finding)
{
    /* With its version, the nearest release would win, which has code but no better NVRTC. */
    Suspect torch = *diagnosis->facts->suspects.items;
    torch.package = NULL;
    finding.topic = ABOUT_CODE;
    finding.claim = claim_of(arena_printf(
        diagnosis->arena, "the NVRTC that torch brings does not know %s",
        diagnosis->platform.gpu.cc ? gpu_text(diagnosis->arena, diagnosis->platform.gpu)
                                   : "the GPU"));
    diagnosis_add(diagnosis, finding, &torch);
}

static void add_refusal(const Diagnosis *diagnosis, const char *tool)
{
    Arena *arena = diagnosis->arena;
    Finding finding = diagnosis_plain_finding(diagnosis);
    finding.cause = CAUSE_COMPILER_LACKS_ARCH;
    finding.lack.target = refused_target(diagnosis);
    Architecture target = catalog_architecture(finding.lack.target);
    SeenToolkit compiler = refusing_compiler(diagnosis, tool, target);
    const char *version = version_text(arena, compiler.version);
    finding.topic = ABOUT_TARGET;
    finding.toolkit = compiler.version;
    diagnosis_compiler_lack(diagnosis, diagnosis->owner, &finding);
    finding.lack.is_made_at_run_time =
        !str_equal(tool, "nvcc") &&
        (str_equal(tool, "nvrtc") || facts_sign(diagnosis->facts, "old-ptxas") ||
         diagnosis->owner->kind == PROJECT_COMPILER || diagnosis->owner->kind == PROJECT_PYTHON);
    finding.claim =
        claim_of(arena_printf(arena, "%s%s%s %s", tool, version ? " " : "", version ? version : "",
                              complaint(diagnosis, target, compiler.version, &finding)));
    diagnosis_quote(diagnosis, &finding, compiler.quote);
    SeenToolkit shown = facts_toolkit(diagnosis->facts, tool);
    if (!version && version_known(shown.version) && !finding.lack.is_made_at_run_time) {
        PUSH(arena, finding.notes,
             arena_printf(arena,
                          "The %s %s in the text knows that target, so the build ran another.",
                          tool, version_text(arena, shown.version)));
        diagnosis_quote(diagnosis, &finding, shown.quote);
    }
    if (is_torchs_nvrtc(diagnosis, tool))
        add_for_torch(diagnosis, finding);
    else
        diagnosis_add(diagnosis, finding, NULL);
}

void diagnose_compiler(Diagnosis *diagnosis)
{
    add_refusal(diagnosis, diagnosis->symptom->kind.tool);
}

/* A package whose NVRTC does not know the GPU builds for the newest one that it does know. With no
 * minor version of it, that is the likeliest reading for the newest GPUs. */
static bool has_old_nvrtc(const Diagnosis *diagnosis)
{
    Version nvrtc = facts_toolkit(diagnosis->facts, "nvrtc").version;
    nvrtc = version_known(nvrtc) ? nvrtc : newest_toolkit(diagnosis->facts);
    int cc = diagnosis->platform.gpu.cc;
    Architecture gpu = catalog_architecture(cc);
    int order = version_compare(nvrtc, gpu.first_toolkit);
    return diagnosis->symptom->error == ERROR_NO_KERNEL_IMAGE &&
           diagnosis->owner->kind == PROJECT_COMPILER &&
           !catalog_compiles_with_ptxas(diagnosis->owner->project) && gpu.is_known &&
           (order < 0 ? version_known(nvrtc) || is_newest_generation(cc)
                      : order == 0 && nvrtc.parts < 2 && is_newest_generation(cc));
}

bool add_old_compiler(const Diagnosis *diagnosis)
{
    const char *warning = facts_sign(diagnosis->facts, "old-ptxas");
    if (!warning && !has_old_nvrtc(diagnosis))
        return false;
    add_refusal(diagnosis, warning ? "ptxas" : "nvrtc");
    if (!diagnosis->arena->exhausted)
        diagnosis_quote(diagnosis, diagnosis->report->findings.items, warning);
    return true;
}
