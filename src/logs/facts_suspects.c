/* Whose code a text's error may be in, and what each of them was built for. */
#include "logs/facts.h"

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/apps.h"
#include "catalog/catalog.h"
#include "catalog/releases.h"
#include "logs/targets.h"

#include <string.h>

/* A file and line can follow an error. */
#define REACH_AFTER 330
#define REACH_OF_PRAISE 80
#define LONGEST_COMMENT 160
#define LONGEST_COMMAND 4000
#define MOST_QUOTES 3

static ptrdiff_t distance(const Clue *clue, Span symptom)
{
    const char *at = clue->match.whole.start;
    if (at > symptom.end)
        return 2 * (at - symptom.end);
    return clue->match.whole.end < symptom.start ? symptom.start - clue->match.whole.end : 0;
}

static bool is_about(const Clue *clue, const Symptom *symptom)
{
    Project project = catalog_project(clue->phrase->value);
    return project.kind != PROJECT_NVIDIA || !symptom->error;
}

static void find_owner_near(const Log *log, Span symptom, const LogFacts *facts, Clue *best)
{
    const char *from =
        symptom.start - log->text > OWNER_REACH ? symptom.start - OWNER_REACH : log->text;
    /* What was logged before the traceback is no part of it. */
    static const char traceback[] = "Traceback (most recent";
    for (const char *at;
         (at = str_find_within(from, (size_t)(symptom.start - from), traceback)) != NULL;)
        from = at + sizeof traceback - 1;
    Clues near = log_clues_within(log, from, symptom.end + strnlen(symptom.end, REACH_AFTER));
    EACH (const Clue, clue, near)
        if (clue->phrase->fact == FACT_OWNER && is_about(clue, &facts->symptom) &&
            (!best->phrase || distance(clue, symptom) < distance(best, symptom)))
            *best = *clue;
}

static bool is_same_error(const Clue *clue, const Symptom *symptom)
{
    return clue->phrase->fact == FACT_ERROR && clue->phrase->value &&
           str_number(clue->phrase->value) == symptom->error;
}

static bool runs_torch(const LogFacts *facts)
{
    return facts_sign(facts, "torch") || find_torch(facts->packages, NULL);
}

/* Whether a project that is merely named somewhere can be what gave the error. */
static bool may_be_meant(const LogFacts *facts, const Clue *clue)
{
    ProjectKind kind = catalog_project(clue->phrase->value).kind;
    if (!runs_torch(facts))
        return kind != PROJECT_NVIDIA && kind != PROJECT_TORCH;
    /* torch's wheels have machine code, so PTX that is too new belongs to what is built on them. */
    return kind == PROJECT_EXTENSION && clue->phrase->fact == FACT_OWNER &&
           facts->symptom.kind.question == ASKS_PTX;
}

/* A report is about the project that it names first; a mark says more than a bare name. */
static Clue find_subject(const Log *log, const LogFacts *facts)
{
    static const Fact kinds[] = {FACT_OWNER, FACT_MENTION};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        EACH_CLUE (clue, log, kinds[i])
            if (clue->grade > GRADE_REPLY && may_be_meant(facts, clue))
                return *clue;
    return (Clue){0};
}

/* A report's title often has the error alone, so each repeat of it gets a look. */
static Clue find_owner(const Log *log, Span symptom, const LogFacts *facts)
{
    Clue owner = {0};
    find_owner_near(log, symptom, facts, &owner);
    size_t length = (size_t)(symptom.end - symptom.start);
    EACH (const Clue, clue, log->clues)
        if (!owner.phrase && length > 0 && clue_is_trouble(clue) && clue->grade > GRADE_REPLY &&
            (strncasecmp(clue->match.whole.start, symptom.start, length) == 0 ||
             is_same_error(clue, &facts->symptom)))
            find_owner_near(log, clue->match.whole, facts, &owner);
    /* A whole program's marks count wherever they are, unless Python's packages are in play. */
    EACH_CLUE (clue, log, FACT_OWNER)
        if (!owner.phrase && !facts_sign(facts, "torch") && clue->grade > GRADE_REPLY &&
            catalog_project(clue->phrase->value).kind == PROJECT_PROGRAM)
            owner = *clue;
    return owner.phrase || facts->setup.pip_built ? owner : find_subject(log, facts);
}

/* From ggml in general to the program that carries it. */
static Project narrow_down(const Log *log, Clue *owner)
{
    Project project = catalog_project(owner->phrase->value);
    while (project.within)
        project = catalog_project(project.within);
    Project special;
    for (size_t i = 0; catalog_project_at(i, &special); i++)
        if (str_equal(special.within, project.name))
            EACH_CLUE (clue, log, FACT_OWNER)
                if (str_equal(special.within, project.name) &&
                    str_equal(clue->phrase->value, special.name) && clue->grade > GRADE_REPLY) {
                    project = special;
                    *owner = *clue;
                }
    return project;
}

static void read_list(const Log *log, const Clue *clue, TargetList *list)
{
    const Span *slots = clue->match.slots;
    const char *mode = clue->phrase->value;
    const char *end;
    size_t before = list->targets.count;
    int cc = slots[SLOT_CC].start ? scan_cc(slots[SLOT_CC].start, &end) : 0;
    if (slots[SLOT_SECOND].start && !str_equal(mode, "range")) {
        targets_add(log->arena, &list->targets, (Target){CODE_CUBIN, cc, 0});
        targets_add(log->arena, &list->targets,
                    (Target){CODE_CUBIN, scan_cc(slots[SLOT_SECOND].start, &end), 0});
    } else if (slots[SLOT_SECOND].start)
        targets_add_range(log->arena, &list->targets, cc, scan_cc(slots[SLOT_SECOND].start, &end));
    else if (cc)
        targets_add(log->arena, &list->targets, (Target){CODE_CUBIN, cc, 0});
    else if (slots[SLOT_TEXT].start)
        targets_read(log->arena, span_text(log->arena, slots[SLOT_TEXT]), mode, &list->targets);
    else
        targets_read(log->arena, mode, "cubin", &list->targets);
    list->ptx_is_assumed |= str_equal(mode, "tens");
    if (list->targets.count > before && list->quotes.count < MOST_QUOTES)
        log_add_quote(log, &list->quotes, clue->match.whole);
}

/* "# ARCH= -gencode ..." in a Makefile. A command after root's prompt starts in lower case. */
static bool is_commented_out(const Log *log, const char *at)
{
    const char *line = at;
    while (line > log->text && line[-1] != '\n' && at - line < LONGEST_COMMENT)
        line--;
    const char *first = *line == '#' ? str_skip_space(line + 1) : "";
    return *first == '-' || to_lower(*first) != *first;
}

static bool is_said_to_work(const Clue *clue)
{
    return str_find_within(clue->match.whole.end, REACH_OF_PRAISE, "it works") != NULL;
}

/* Only an option of an nvcc that ran is proof of the failing build: not one in a script, a diff or
 * a sentence. */
static Grade grade_of_list(const Log *log, const Clue *clue)
{
    const char *at = clue->match.whole.start;
    while (at > log->text && at[-1] == '-' && clue->match.whole.start - at < 2)
        at--;
    bool is_quoted = at > log->text && at[-1] == '\'';
    bool is_option = clue->grade == GRADE_OUTPUT && str_starts(clue->match.whole.start, "arch");
    size_t reach = smaller((size_t)(at - log->text), LONGEST_COMMAND);
    bool is_command = is_option && str_find_within(at - reach, reach, "nvcc");
    return is_option && (!is_command || is_quoted || is_said_to_work(clue)) ? GRADE_SETTING
                                                                            : clue->grade;
}

/* `of` is NULL for the lists that do not say whose they are. */
static void add_lists(const Log *log, const char *of, Grade lowest, Grade highest, Suspect *suspect)
{
    for (Grade grade = highest; grade >= lowest; grade--) {
        TargetList list = {.grade = grade};
        const Phrase *first = NULL;
        EACH_CLUE (clue, log, FACT_TARGETS) {
            /* A package tells its whole list in one form. Another is of the install that cured it.
             */
            if ((of && first && clue->phrase != first) || !str_equal(clue->phrase->of, of) ||
                grade_of_list(log, clue) != grade || is_commented_out(log, clue->match.whole.start))
                continue;
            read_list(log, clue, &list);
            first = list.targets.count > 0 ? clue->phrase : NULL;
        }
        if (grade == GRADE_TABLE)
            list.caveat = "That source file is built for this one target, so turning that backend "
                          "off also helps.";
        if (list.targets.count > 0)
            PUSH(log->arena, suspect->lists, list);
    }
}

static void add_table_list(Arena *arena, const char *targets, const char *what, Suspect *suspect)
{
    TargetList list = {.grade = GRADE_TABLE};
    targets_read(arena, targets, "cubin", &list.targets);
    list.caveat = arena_printf(arena,
                               "The text does not list its targets. These are those of %s, from "
                               "cuwhy's tables of " TABLES_DATE ".",
                               what);
    PUSH(arena, suspect->lists, list);
}

/* That very release if the table has it, else another of its minor release. */
static const Release *find_wheel(const Log *log, const Package *torch, Abi abi)
{
    Arena *arena = log->arena;
    Version version = version_parse(torch->version);
    Releases releases = releases_of(arena, &log->lexicon->releases, "torch");
    const Release *found = NULL;
    EACH (const Release, wheel, releases) {
        Version its = version_parse(wheel->version);
        bool is_variant = version_known(torch->cuda)
                              ? version_compare(wheel->toolkit, torch->cuda) == 0
                              : !wheel->index;
        if (!is_variant || wheel->kind != RELEASE_WHEEL || wheel->abi != abi || !wheel->files.count)
            continue;
        if (version_compare(its, version) == 0)
            return wheel;
        if (!found && version_compare(version_of(its.major, its.minor), version) == 0)
            found = wheel;
    }
    return found;
}

static void add_wheel_list(const Log *log, const LogFacts *facts, Suspect *suspect)
{
    Arena *arena = log->arena;
    const Package *torch = suspect->package;
    /* Somebody's own build has any targets, and so have NVIDIA's: both are called "a0". */
    if (strstr(torch->version, "a0") ||
        (strchr(torch->version, '+') && !strstr(torch->version, "+cu")))
        return;
    const Release *wheel = find_wheel(log, torch, facts->abi);
    if (!wheel)
        return;
    Text cubins = {.arena = arena};
    Targets targets = release_main_targets(arena, wheel);
    EACH (const Target, target, targets)
        if (target->kind == CODE_CUBIN)
            text_add_item(&cubins, " ", target_text(arena, *target));
    add_table_list(arena, text_string(&cubins),
                   arena_printf(arena, "%s cu%u%u wheel", wheel->index ? "the" : "PyPI's",
                                wheel->toolkit.major, wheel->toolkit.minor),
                   suspect);
}

static Suspect suspect_of(const Log *log, const LogFacts *facts, Project project)
{
    Suspect suspect = {.project = project.name, .kind = project.kind};
    if (!project.name)
        return suspect;
    EACH (const PackageRef, package, facts->packages)
        if (str_equal((*package)->name, project.name))
            suspect.package = *package;
    const Clue *listed = best_package_clue(log, project.name);
    if (listed)
        log_add_quote(log, &suspect.quotes, listed->match.whole);
    suspect.toolkit = facts_toolkit(facts, project.name);
    if (suspect.package && !version_known(suspect.toolkit.version))
        suspect.toolkit.version = suspect.package->cuda;
    add_lists(log, project.name, GRADE_REPLY, GRADE_OUTPUT, &suspect);
    return suspect;
}

static void add_usual_lists(const Log *log, const LogFacts *facts, Suspect *suspect)
{
    Arena *arena = log->arena;
    Version version = suspect->package ? version_parse(suspect->package->version) : (Version){0};
    if (suspect->kind == PROJECT_TORCH && suspect->package)
        add_wheel_list(log, facts, suspect);
    /* Of an old torch the table has only the default wheel, which is for CUDA 10. */
    if (suspect->kind == PROJECT_TORCH && suspect->package &&
        version_max(suspect->package->cuda, suspect->toolkit.version).major > 10)
        return;
    const char *since = NULL;
    const char *usual = suspect->project ? releases_usual_targets(arena, &log->lexicon->releases,
                                                                  suspect->project, version, &since)
                                         : NULL;
    if (usual)
        add_table_list(arena, usual,
                       since ? arena_printf(arena, "its usual build since version %s", since)
                             : "its usual build",
                       suspect);
}

static Suspect owner_suspect(const Log *log, const LogFacts *facts, Clue owner, bool has_torch)
{
    Project project = owner.phrase
                          ? narrow_down(log, &owner)
                          : (Project){.kind = has_torch ? PROJECT_EXTENSION : PROJECT_PROGRAM};
    if (!owner.phrase && facts->setup.pip_built)
        project =
            (Project){facts->setup.pip_built, has_torch ? PROJECT_EXTENSION : PROJECT_PYTHON, NULL};
    Suspect suspect = suspect_of(log, facts, project);
    suspect.is_named = project.name != NULL;
    if (owner.phrase)
        log_add_quote(log, &suspect.quotes, owner.match.whole);
    bool is_built_there = project.kind == PROJECT_PROGRAM || project.within ||
                          (project.kind == PROJECT_EXTENSION && !suspect.package);
    if (is_built_there && !version_known(suspect.toolkit.version) &&
        !catalog_app_has_downloads(project.name))
        suspect.toolkit = facts_toolkit(facts, "nvcc");
    add_lists(log, NULL, GRADE_TABLE, GRADE_OUTPUT, &suspect);
    add_usual_lists(log, facts, &suspect);
    return suspect;
}

static void add_listed(const Log *log, LogFacts *facts, Project project)
{
    Suspect suspect = suspect_of(log, facts, project);
    add_usual_lists(log, facts, &suspect);
    if (suspect.lists.count > 0 || project.kind == PROJECT_TORCH)
        PUSH(log->arena, facts->suspects, suspect);
}

void facts_read_suspects(const Log *log, Span symptom, LogFacts *facts)
{
    Clue owner = find_owner(log, symptom, facts);
    bool has_torch = runs_torch(facts);
    Suspect named = owner_suspect(log, facts, owner, has_torch);
    bool is_beside_torch = has_torch && named.kind > PROJECT_TORCH;
    /* If torch itself has no code, nothing that is built on it gets as far as its own kernels. */
    if (is_beside_torch)
        add_listed(log, facts, catalog_project("torch"));
    facts->owner = facts->suspects.count;
    PUSH(log->arena, facts->suspects, named);
    EACH (const PackageRef, package, facts->packages) {
        Project project = catalog_project((*package)->name);
        if (is_beside_torch && project.kind == PROJECT_EXTENSION &&
            !str_equal(project.name, named.project))
            add_listed(log, facts, project);
    }
}
