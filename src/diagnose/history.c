#include "diagnose/history.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/releases.h"
#include "weigh/release.h"

/* Published builds leave out what the last CUDA major but one could no longer build. */
#define MAJOR_OF_LONG_AGO 11
/* Texts from before it tell of builds that stop short of Pascal or Volta. */
#define FIRST_RECENT_PYTHON 10

bool is_newest_generation(int cc)
{
    return cc / 10 >= catalog_newest_architecture() / 10;
}

/* A wheel whose CUDA is beyond the driver's would have failed with another error. */
static bool may_be_installed(const Diagnosis *diagnosis, const Suspect *suspect,
                             const Release *release)
{
    const LogFacts *facts = diagnosis->facts;
    Version named = version_parse(suspect->package ? suspect->package->version : NULL);
    Version driver = facts->machine.driver.cuda;
    Version own = suspect->toolkit.version;
    return release->kind == RELEASE_WHEEL && release->abi == facts->abi &&
           release->files.count > 0 && release_has_python(release, facts->setup.python) &&
           (!version_known(named) || version_same_minor(named, version_parse(release->version))) &&
           (!version_known(own) || version_same_minor(own, release->toolkit)) &&
           (!version_known(driver) || release->toolkit.major <= driver.major);
}

Version newest_toolkit(const LogFacts *facts)
{
    Version newest = {0};
    EACH (const SeenToolkit, toolkit, facts->toolkits)
        newest = version_max(newest, toolkit->version);
    return newest;
}

/* Nobody has a release of today beside the toolkit of years ago. */
static bool is_of_long_ago(const Diagnosis *diagnosis)
{
    Version newest = newest_toolkit(diagnosis->facts);
    return version_known(newest) && newest.major <= MAJOR_OF_LONG_AGO;
}

static bool is_recent(const Diagnosis *diagnosis)
{
    const LogFacts *facts = diagnosis->facts;
    return newest_toolkit(facts).major > MAJOR_OF_LONG_AGO || facts_sign(facts, "recent") ||
           facts->setup.python.minor >= FIRST_RECENT_PYTHON ||
           (facts->setup.arrival == CAME_AS_APP && !is_of_long_ago(diagnosis));
}

/* A later GPU of one generation and one CUDA major runs the code of the first. */
static bool predates(Version toolkit, int cc)
{
    Architecture gpu = catalog_architecture(cc);
    Architecture first = catalog_architecture(cc / 10 * 10);
    return version_known(toolkit) && gpu.is_known && !gpu.is_tegra && first.is_known &&
           (toolkit.major < gpu.first_toolkit.major ||
            version_compare(toolkit, first.first_toolkit) < 0);
}

static const Finding *failure_of(const Diagnosis *diagnosis, const Release *release)
{
    Platform platform = {.gpu = diagnosis->platform.gpu};
    ReleaseVerdict judged = judge_release(diagnosis->arena, release, &platform, (Version){0});
    const Finding *finding = judged.verdict == VERDICT_FAILS ? judged.finding : NULL;
    bool is_as_seen = finding && (finding->error == ERROR_INVALID_PTX) ==
                                     (diagnosis->symptom->error == ERROR_INVALID_PTX);
    return is_as_seen && finding->topic == ABOUT_CODE ? finding : NULL;
}

/* The default wheel of the named release; with none named, what `pip install` would take. */
static const Release *likeliest_release(const Diagnosis *diagnosis, const Suspect *suspect,
                                        Releases releases)
{
    const Release *found = NULL;
    EACH (const Release, release, releases) {
        if (!may_be_installed(diagnosis, suspect, release))
            continue;
        if (!found ||
            (!release->index && found->index &&
             version_same_minor(version_parse(found->version), version_parse(release->version))))
            found = release;
    }
    return found;
}

/* The first release after the named one, for one that the table lacks. */
static const Release *next_release(const Diagnosis *diagnosis, const Suspect *suspect,
                                   Releases releases)
{
    Version named = version_parse(suspect->package ? suspect->package->version : NULL);
    Suspect any_version = {.toolkit = suspect->toolkit};
    const Release *next = NULL;
    EACH (const Release, release, releases)
        if (version_known(named) && !release->index &&
            version_compare(version_parse(release->version), named) > 0 &&
            may_be_installed(diagnosis, &any_version, release))
            next = release;
    return next;
}

/* A release had no code for a GPU that is too new for the next one. */
static bool later_release_explains(const Diagnosis *diagnosis, const Release *next,
                                   Finding *finding)
{
    const Finding *failure = next ? failure_of(diagnosis, next) : NULL;
    if (!failure || failure->cause != CAUSE_GPU_NEWER_THAN_BUILD)
        return false;
    finding->cause = failure->cause;
    PUSH(diagnosis->arena, finding->notes,
         arena_printf(diagnosis->arena,
                      "The text does not list its targets. By cuwhy's table of releases, even the "
                      "later %s %s is too old for this GPU.",
                      next->name, next->version));
    return true;
}

static Releases releases_of_suspect(const Diagnosis *diagnosis, const Suspect *suspect)
{
    ReleaseTable table = releases_built_in();
    const ReleaseTable *own = diagnosis->report->workshop.preferences.releases;
    return releases_of(diagnosis->arena, own ? own : &table, suspect->project);
}

/* Its own, or that of its release; else no more than the next release's, or than the text shows. */
static Version latest_toolkit_of(const Diagnosis *diagnosis, const Suspect *suspect)
{
    Version shown = newest_toolkit(diagnosis->facts);
    if (version_known(suspect->toolkit.version) || !suspect->package)
        return version_known(suspect->toolkit.version) ? suspect->toolkit.version : shown;
    Releases releases = releases_of_suspect(diagnosis, suspect);
    const Release *release = likeliest_release(diagnosis, suspect, releases);
    if (release)
        return release->toolkit;
    const Release *next = next_release(diagnosis, suspect, releases);
    bool is_closer = next && (!version_known(shown) || version_compare(next->toolkit, shown) < 0);
    return is_closer ? next->toolkit : shown;
}

bool age_explains(const Diagnosis *diagnosis, const Suspect *suspect, Finding *finding)
{
    int cc = diagnosis->platform.gpu.cc;
    Version toolkit = cc ? latest_toolkit_of(diagnosis, suspect) : (Version){0};
    bool is_refused = !version_known(toolkit) && is_newest_generation(cc) &&
                      str_equal(diagnosis->symptom->kind.name, "library-refuses");
    if (finding->cause == CAUSE_GPU_OLDER_THAN_BUILD || (!is_refused && !predates(toolkit, cc)))
        return false;
    if (finding->cause == CAUSE_MISSING_FACTS)
        diagnosis_ask(diagnosis, finding);
    finding->cause = CAUSE_GPU_NEWER_THAN_BUILD;
    const char *first = version_text(diagnosis->arena, catalog_architecture(cc).first_toolkit);
    PUSH(diagnosis->arena, finding->notes,
         is_refused
             ? arena_printf(diagnosis->arena, "Builds from before CUDA %s do that on this GPU.",
                            first)
             : arena_printf(diagnosis->arena,
                            "The text points to CUDA %s or older, and this GPU came with %s.",
                            version_text(diagnosis->arena, toolkit), first));
    return true;
}

bool releases_explain(const Diagnosis *diagnosis, const Suspect *suspect, Finding *finding)
{
    Arena *arena = diagnosis->arena;
    int cc = diagnosis->platform.gpu.cc;
    if (!cc || !suspect->project || catalog_architecture(cc).is_tegra ||
        (!suspect->package && is_of_long_ago(diagnosis)))
        return false;
    /* A vague error says too little to guess the release as well. */
    if (!suspect->package && diagnosis->symptom->kind.cause == CAUSE_MISSING_FACTS &&
        diagnosis->symptom->error != ERROR_INVALID_PTX)
        return false;
    Releases releases = releases_of_suspect(diagnosis, suspect);
    const Release *release = likeliest_release(diagnosis, suspect, releases);
    if (!release &&
        later_release_explains(diagnosis, next_release(diagnosis, suspect, releases), finding))
        return true;
    const Finding *failure = release ? failure_of(diagnosis, release) : NULL;
    if (failure) {
        finding->cause = failure->cause;
        PUSH(arena, finding->notes,
             arena_printf(arena,
                          "The text does not list its targets. By cuwhy's table of releases, %s %s "
                          "fails in this way on this GPU.",
                          release->name, release->version));
        return true;
    }
    if (suspect->kind != PROJECT_TORCH || suspect->package || !is_newest_generation(cc) ||
        diagnosis->symptom->error != ERROR_NO_KERNEL_IMAGE)
        return false;
    finding->cause = CAUSE_GPU_NEWER_THAN_BUILD;
    PUSH(arena, finding->notes,
         arena_printf(arena,
                      "The text does not give torch's version. No torch for a CUDA before %s has "
                      "code for this GPU.",
                      version_text(arena, catalog_architecture(cc).first_toolkit)));
    return true;
}

Cause cause_by_age(const Diagnosis *diagnosis, Cause cause)
{
    int cc = diagnosis->platform.gpu.cc;
    Architecture gpu = catalog_architecture(cc);
    if (cause != CAUSE_GPU_NOT_IN_BUILD || !gpu.is_known || gpu.is_tegra)
        return cause;
    if (is_newest_generation(cc))
        return CAUSE_GPU_NEWER_THAN_BUILD;
    int working = diagnosis->facts->working_cc;
    if (working && working != cc)
        return working > cc ? CAUSE_GPU_OLDER_THAN_BUILD : CAUSE_GPU_NEWER_THAN_BUILD;
    if (!version_known(gpu.last_toolkit))
        return cause;
    /* Hardly a build is for still older GPUs alone, and has no PTX; a recent one never is. */
    Version newest = newest_toolkit(diagnosis->facts);
    bool is_before_pascal_went = version_known(newest) && newest.major < MAJOR_OF_LONG_AGO;
    bool lacks_image = diagnosis->symptom->error == ERROR_NO_KERNEL_IMAGE;
    bool is_below = gpu.last_toolkit.major <= MAJOR_OF_LONG_AGO ||
                    (lacks_image && cc < (is_before_pascal_went ? FIRST_PASCAL : FIRST_VOLTA)) ||
                    (is_recent(diagnosis) && (lacks_image || diagnosis->facts->setup.app));
    return is_below ? CAUSE_GPU_OLDER_THAN_BUILD : cause;
}
