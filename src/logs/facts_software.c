/* The packages and CUDA versions that a text names. */
#include "logs/facts.h"

#include "base/text.h"
#include "catalog/catalog.h"

#include <string.h>

#define LOOK_BACK 120
#define FIRST_TORCH_FOR_11 version_of(1, 7)

static const char *word_before(const Log *log, const char *at)
{
    const char *end = at > log->text && at[-1] == ' ' ? at - 1 : at;
    const char *start = end;
    while (start > log->text && end - start < LOOK_BACK && !is_space(start[-1]))
        start--;
    return arena_copy_n(log->arena, start, (size_t)(end - start));
}

static bool is_being_installed(const Log *log, const char *at)
{
    for (const char *end = at; at > log->text && end - at < LOOK_BACK && at[-1] != '\n'; at--)
        if (str_starts(at - 1, " install "))
            return true;
    return false;
}

/* A list of packages tells what is there; a command or a sentence, what somebody meant to have. */
static Grade package_grade(const Log *log, const Clue *clue)
{
    const char *at = clue->match.whole.start;
    /* A version with no name counts only where nothing stands before it, such as in a template. */
    if (clue->phrase->grade == GRADE_PROSE) {
        const char *name = word_before(log, at);
        bool is_alone = (at == log->text || is_space(at[-1])) &&
                        (!*name || str_equal(name, "-") || str_equal(name, "*"));
        return is_alone ? clue->grade : GRADE_NONE;
    }
    /* The "torch" of "open-clip-torch" is not torch. */
    if (at - log->text >= 2 && (at[-1] == '-' || at[-1] == '.') && is_alnum(at[-2]))
        return GRADE_NONE;
    const char *before = word_before(log, at);
    bool is_in_sentence = *before && !before[strspn(before, "abcdefghijklmnopqrstuvwxyz")] &&
                          !str_glob_any("pypi main defaults nvidia pytorch ii", before);
    if (!is_in_sentence && !is_being_installed(log, at))
        return clue->grade;
    return clue->grade == GRADE_REPLY ? GRADE_NONE : GRADE_PROSE;
}

const Clue *best_package_clue(const Log *log, const char *name)
{
    const Clue *best = NULL;
    EACH_CLUE (clue, log, FACT_PACKAGE) {
        if (!str_equal(clue->phrase->value, name))
            continue;
        Span edition = clue->match.slots[SLOT_TEXT];
        Span other = best ? best->match.slots[SLOT_TEXT] : edition;
        size_t known = (size_t)(other.end - other.start);
        /* pip's list can leave out the "+cu128" that torch itself prints. */
        bool is_fuller = strncmp(edition.start, other.start, known) == 0 &&
                         edition.start[known] == '+' && clue->grade > GRADE_REPLY;
        if (!best || clue->grade > best->grade || is_fuller)
            best = clue;
    }
    return best;
}

static Version version_of_clue(const Clue *clue)
{
    const Span *slots = clue->match.slots;
    if (clue->phrase->value)
        return version_parse(clue->phrase->value);
    if (!slots[SLOT_VERSION].start) {
        unsigned number =
            slots[SLOT_NUMBER].start ? (unsigned)str_number(slots[SLOT_NUMBER].start) : 0;
        return number < 100000 ? version_of_cuda_number(number) : (Version){0};
    }
    const char *end;
    Version version = version_scan(slots[SLOT_VERSION].start, &end);
    if (str_equal(clue->phrase->of, "ptx"))
        return catalog_toolkit_of_ptx(version);
    if (end < slots[SLOT_VERSION].end && *end == ',')
        return version_of(version.major, (unsigned)str_number(end + 2));
    return version.parts == 3 ? version_of(version.major, version.minor) : version;
}

static void add_toolkit(const Log *log, LogFacts *facts, SeenToolkit toolkit, Span span)
{
    bool is_plausible = toolkit.version.major >= 7 && toolkit.version.major < 20 &&
                        toolkit.version.minor <= 9 && toolkit.of;
    EACH (const SeenToolkit, other, facts->toolkits)
        is_plausible &= !str_equal(other->of, toolkit.of) ||
                        version_compare(other->version, toolkit.version) != 0;
    /* What people call their "CUDA version" is often the one that nvidia-smi shows. */
    if (!is_plausible ||
        (str_equal(toolkit.of, "any") && version_known(facts->machine.driver.cuda) &&
         version_compare(toolkit.version, facts->machine.driver.cuda) == 0))
        return;
    toolkit.quote = log_quote(log, span);
    PUSH(log->arena, facts->toolkits, toolkit);
}

/* pip's "+cu128", or conda's "py3.10_cuda11.8_cudnn8" in the next column. */
static Version torch_cuda(const Clue *clue)
{
    Span edition = clue->match.slots[SLOT_TEXT];
    const char *plus = memchr(edition.start, '+', (size_t)(edition.end - edition.start));
    Match match;
    if (plus && pattern_match("+cu{n}", plus, &match)) {
        unsigned number = (unsigned)str_number(match.slots[SLOT_NUMBER].start);
        return version_of(number / 10 % 100, number % 10);
    }
    if (!pattern_match(" py{word}_cuda{version}", edition.end, &match))
        return (Version){0};
    Version version = version_parse(match.slots[SLOT_VERSION].start);
    return version_of(version.major, version.minor);
}

static void add_package(const Log *log, Project project, LogFacts *facts)
{
    const Clue *clue = best_package_clue(log, project.name);
    Package *package = clue ? arena_alloc(log->arena, 1, sizeof *package) : NULL;
    if (!package)
        return;
    *package = (Package){.name = project.name,
                         .version = span_text(log->arena, clue->match.slots[SLOT_TEXT]),
                         .root = "",
                         .is_in_environment = true};
    PUSH(log->arena, facts->packages, package);
    if (project.kind == PROJECT_TORCH)
        add_toolkit(log, facts, (SeenToolkit){torch_cuda(clue), "torch", GRADE_OUTPUT, NULL},
                    clue->match.whole);
}

/* An old torch came for CUDA 10 unless one asked for 11. A vague error is too little to say that
 * somebody who speaks of 11 did not. */
static Version cuda_of_torch(const LogFacts *facts, const Package *torch)
{
    Version own = facts_toolkit(facts, "torch").version;
    Version spoken = facts_toolkit(facts, "runtime any").version;
    Version version = version_parse(torch->version);
    bool may_be_meant = facts->symptom.kind.cause == CAUSE_MISSING_FACTS && spoken.major == 11 &&
                        version.major == 1 && version_compare(version, FIRST_TORCH_FOR_11) >= 0;
    return !version_known(own) && may_be_meant ? spoken : own;
}

void facts_read_software(const Log *log, LogFacts *facts)
{
    Strings named = {0};
    EACH_CLUE (clue, log, FACT_PACKAGE) {
        strings_add_new(log->arena, &named, clue->phrase->value);
        clue->grade = package_grade(log, clue);
        if (!clue->match.slots[SLOT_TEXT].start)
            clue->match.slots[SLOT_TEXT] = clue->match.whole;
    }
    Project project;
    for (size_t i = 0; named.count > 0 && catalog_project_at(i, &project); i++)
        if (strings_contain(named, project.name))
            add_package(log, project, facts);
    for (Grade grade = GRADE_OUTPUT; grade > GRADE_NONE; grade--)
        EACH_CLUE (clue, log, FACT_TOOLKIT)
            if (clue->grade == grade)
                add_toolkit(log, facts,
                            (SeenToolkit){version_of_clue(clue), clue->phrase->of, grade, NULL},
                            clue->match.whole);
    EACH (PackageRef, package, facts->packages)
        if (package_is_torch(*package))
            (*package)->cuda = cuda_of_torch(facts, *package);
}
