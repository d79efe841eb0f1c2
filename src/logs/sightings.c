#include "logs/sightings.h"

#include "base/bytes.h"
#include "base/map.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/gpu_names.h"
#include "logs/smi.h"
#include "logs/smi_csv.h"

#include <stdlib.h>
#include <string.h>

#define MOST_WORDS 7
#define WORDS_OF_A_SLIP 2
#define CARD_REACH 32
/* Between a command, its header and its rows. */
#define CSV_GAP 1200

typedef struct {
    const Log *log;
    Map names;
    const char *csv_end; /* of what was read as CSV */
    Sightings found;
} Finder;

/* A short word with no digit after "my" or "GPU 0" is hardly a model, and costs a look-up. */
static bool may_be_model(Arena *arena, const char *name)
{
    size_t digits = strspn(name, "0123456789");
    if (digits > 0)
        return digits >= 3 && digits <= 4 && name[digits] != '.' && !strchr(name, '/');
    return strpbrk(name, "0123456789") ||
           str_glob_any("*titan* *orin* *xavier* *thor* *tegra* *nano*", str_lower(arena, name));
}

/* A name ends with its sentence, unless the dots are those of a name that was cut short. */
static const char *up_to_prose(Arena *arena, Span span)
{
    const char *text = span_text(arena, span);
    /* Chinese and Japanese go on without a blank. Below 0xe3 lie signs that names can have. */
    size_t latin = 0;
    while (text[latin] && (uint8_t)text[latin] < 0xe3)
        latin++;
    text = arena_copy_n(arena, text, latin);
    const char *stop = strstr(text, ". ");
    return stop && !strstr(text, "...") ? arena_copy_n(arena, text, (size_t)(stop - text)) : text;
}

static int cc_of(Finder *finder, const char *name)
{
    return catalog_gpu_cc_cached(finder->log->arena, &finder->names, name);
}

/* People leave out RTX or mix it up with GTX, and swap two letters of a board's name. */
static int cc_of_slip(Finder *finder, const char *name)
{
    Arena *arena = finder->log->arena;
    const char *lower = str_lower(arena, name);
    if (strspn(lower, "0123456789") == strlen(lower))
        return cc_of(finder, arena_printf(arena, "rtx %s", lower));
    if (strstr(lower, "gtx"))
        return cc_of(finder, str_replace(arena, lower, "gtx", "rtx"));
    if (strstr(lower, "rtx"))
        return cc_of(finder, str_replace(arena, lower, "rtx", "gtx"));
    const char *board = str_after(lower, "jetson ");
    int cc = 0;
    for (size_t i = 0; board && !cc && is_letter(board[i]) && is_letter(board[i + 1]); i++) {
        const char *mended = arena_printf(arena, "jetson %.*s%c%c%s", (int)i, board, board[i + 1],
                                          board[i], board + i + 2);
        cc = may_be_model(arena, mended) ? cc_of(finder, mended) : 0;
    }
    return cc;
}

/* Where line breaks are lost, other words follow a name: take the longest start that is one.
 * A name that was sold with several chips has no capability. */
static Gpu gpu_starting(Finder *finder, const char *text)
{
    Arena *arena = finder->log->arena;
    Strings words = str_split(arena, text, ' ');
    size_t reach = catalog_gpu_name_reach(arena, &finder->names, text, strlen(text));
    size_t within = str_split(arena, arena_copy_n(arena, text, reach), ' ').count;
    size_t most = smaller(larger(within, WORDS_OF_A_SLIP), MOST_WORDS);
    for (words.count = smaller(words.count, most); words.count > 0; words.count--) {
        const char *name = strings_join(arena, words, " ");
        size_t length = strlen(name);
        while (length > 0 && strchr(".)!?", name[length - 1]) && !str_ends(name, "...") &&
               !strchr(name, '('))
            length--;
        name = arena_copy_n(arena, name, length);
        if (strpbrk(name, "/_"))
            continue;
        bool is_model = may_be_model(arena, name);
        int cc = is_model ? cc_of(finder, name) : 0;
        if (!cc && words.count <= WORDS_OF_A_SLIP && (is_model || words.count > 1))
            cc = cc_of_slip(finder, name);
        bool has_several_chips =
            !cc && is_model && catalog_gpu_chips(arena, &finder->names, name).highest;
        if ((cc || has_several_chips) && !str_ends(name, " with"))
            return (Gpu){.name = name, .cc = cc};
    }
    return (Gpu){0};
}

/* With its brand, a name is one wherever it stands. */
static bool has_brand(const char *at)
{
    Match brand;
    return pattern_match("rtx*", at, &brand) || pattern_match("gtx*", at, &brand);
}

/* What people glue to a model: "A100s", "A100x8", "RTX3090/24G", "RTX_3090". NULL if nothing. */
static const char *without_glue(Arena *arena, const char *text)
{
    bool is_branded = has_brand(text);
    const char *name = is_branded ? str_replace(arena, text, "_", " ") : text;
    size_t end = strcspn(name, "0123456789");
    end += strspn(name + end, "0123456789");
    const char *rest = name + end;
    bool is_count = to_lower(*rest) == 'x' && is_digit(rest[1]) && !is_alnum(rest[2]);
    if (is_count || (*rest == 's' && !is_alnum(rest[1])))
        return arena_copy_n(arena, name, end);
    name = is_branded ? arena_copy_n(arena, name, strcspn(name, "/+")) : name;
    return str_equal(name, text) ? NULL : name;
}

static Gpu gpu_at(Finder *finder, Span span)
{
    Arena *arena = finder->log->arena;
    const char *text = str_trim(arena, up_to_prose(arena, span));
    Gpu gpu = gpu_starting(finder, text);
    const char *plain = gpu.name ? NULL : without_glue(arena, text);
    return plain ? gpu_starting(finder, plain) : gpu;
}

/* "t4" in a path or a hash names no GPU. */
static bool stands_alone(const Log *log, const char *at)
{
    return at == log->text || is_space(at[-1]) || strchr("(\"'=:[,*", at[-1]) || (at[-1] & 0x80) ||
           (at[-1] == '-' && has_brand(at));
}

/* After "2x" a short number is a tensor's size. */
static bool may_be_counted(Span name)
{
    return !is_digit(*name.start) || strspn(name.start, "0123456789") == strlen("3090");
}

static bool has_card_word(const Log *log, const char *at, Span number)
{
    Leads leads;
    lexicon_find(log->lexicon, at, &leads);
    for (const Lead *lead; (lead = leads_next(&leads)) != NULL;) {
        const Phrase *phrase = &log->phrases.items[lead->phrase];
        Match word;
        if (phrase->fact == FACT_CARD && pattern_match(lead->pattern, at, &word) &&
            (!str_equal(phrase->value, "after") || at == str_skip_space(number.end)) &&
            (!str_equal(phrase->value, "before") || str_skip_space(word.whole.end) == number.start))
            return true;
    }
    return false;
}

/* A number such as 3060 is a GPU beside a word for one, or inside a Chinese sentence. */
static bool is_said_as_card(const Log *log, Span number)
{
    if (*number.end && strchr(".:,", *number.end) && is_digit(number.end[1]))
        return false;
    if (number.start > log->text && (number.start[-1] & 0x80) && (uint8_t)*number.end >= 0xe4 &&
        !str_starts(number.end, "行"))
        return true;
    const char *from = number.start - smaller((size_t)(number.start - log->text), CARD_REACH);
    const char *to = number.end + strnlen(number.end, CARD_REACH);
    /* "line 1080" and "line: 1080" stand beside "GPU" and "CUDA" often enough. */
    const char *line = str_find_within(from, (size_t)(number.start - from), "line");
    if (line && number.start - line <= (ptrdiff_t)strlen("line = "))
        return false;
    for (const char *at = from; at < to; at++)
        if (!is_space(*at) && !(at > log->text && is_alnum(at[-1]) && is_alnum(*at)) &&
            has_card_word(log, at, number))
            return true;
    return false;
}

/* Of GPUs with one capability the first stands for all. */
static void add_kind(Arena *arena, Sighting *sighting, const Gpu *gpu, Span place)
{
    sighting->rows++;
    EACH (const Gpu, known, sighting->gpus)
        if (known->cc == gpu->cc)
            return;
    PUSH(arena, sighting->gpus, *gpu);
    PUSH(arena, sighting->places, place);
    sighting->gpu_span = sighting->gpus.count == 1 ? place : sighting->gpu_span;
}

/* "RTX 50 series" counts only where no card is named. */
static void add_series(Finder *finder, const Clue *clue)
{
    Sighting sighting = {.gpu_span = clue->match.whole, .grade = clue->grade, .index = -1};
    add_kind(finder->log->arena, &sighting, &(Gpu){.cc = cc_parse(clue->phrase->value)},
             clue->match.whole);
    if (!finder->log->arena->exhausted)
        PUSH(finder->log->arena, finder->found, sighting);
}

static void add_gpu(Finder *finder, const Clue *clue)
{
    const Span *slots = clue->match.slots;
    Span name = slots[SLOT_TEXT];
    Match rest;
    bool is_bare = str_equal(clue->phrase->value, "bare");
    /* A file's line follows a colon with no blank. */
    if (is_bare && clue->match.whole.start > finder->log->text &&
        strchr(":=[(", clue->match.whole.start[-1]))
        return;
    if (clue->phrase->fact == FACT_GPU_NAME) {
        if (!stands_alone(finder->log, clue->match.whole.start) ||
            !pattern_match("{gpu}", clue->match.whole.start, &rest))
            return;
        name = rest.whole;
    }
    if (is_bare && !is_said_as_card(finder->log, clue->match.whole))
        return;
    if (str_equal(clue->phrase->value, "no") ||
        (str_equal(clue->phrase->value, "counted") && !may_be_counted(name)) ||
        (name.start &&
         (pattern_match("amd", name.start, &rest) || pattern_match("radeon", name.start, &rest))))
        return;
    Gpu gpu = name.start ? gpu_at(finder, name) : (Gpu){0};
    const char *end;
    int stated = slots[SLOT_CC].start ? scan_cc(slots[SLOT_CC].start, &end) : 0;
    if (stated && !gpu.name && name.start)
        gpu.name = span_text(finder->log->arena, name);
    if (catalog_architecture(stated).is_known || stated > catalog_newest_architecture())
        gpu.cc = stated;
    Sighting sighting = {.gpu_span = clue->match.whole, .grade = clue->grade, .index = -1};
    if (slots[SLOT_NUMBER].start)
        sighting.index = str_number(slots[SLOT_NUMBER].start);
    if (!gpu.cc && (stated || !gpu.name))
        return;
    add_kind(finder->log->arena, &sighting, &gpu, clue->match.whole);
    if (!finder->log->arena->exhausted)
        PUSH(finder->log->arena, finder->found, sighting);
}

static void add_driver(Finder *finder, const Clue *clue)
{
    Arena *arena = finder->log->arena;
    const Span *slots = clue->match.slots;
    const char *release = span_text(arena, slots[SLOT_RELEASE]);
    Driver driver = release ? catalog_driver(release) : (Driver){0};
    Version cuda = version_parse(slots[SLOT_VERSION].start);
    unsigned number = slots[SLOT_NUMBER].start ? (unsigned)str_number(slots[SLOT_NUMBER].start) : 0;
    if (!release && number >= 5000 && number < 100000)
        cuda = version_of_cuda_number(number);
    if (cuda.parts >= 2 && cuda.major >= 5)
        driver = (Driver){.release = release, .cuda = version_of(cuda.major, cuda.minor)};
    if (release || version_known(driver.cuda))
        PUSH(arena, finder->found,
             (Sighting){.driver = driver,
                        .driver_span = clue->match.whole,
                        .grade = clue->grade,
                        .phrase = clue->phrase});
}

/* It goes on for as long as lines have several fields. */
static const char *csv_end(const char *start)
{
    const char *end = start + strnlen(start, CSV_GAP);
    for (const char *line = end; *line;) {
        size_t length = strnlen(line, CSV_GAP);
        const char *stop = memchr(line, '\n', length);
        length = stop ? (size_t)(stop - line) + 1 : length;
        bool is_row = memchr(line, ',', length) || memchr(line, '\t', length);
        if ((!stop && line[length]) || (line > start + CSV_GAP && !is_row))
            break;
        end = line += length;
    }
    return end;
}

/* Stray lines can look like CSV, so that is read only below its header or its command. */
static void add_csv(Finder *finder, const Clue *clue)
{
    Arena *arena = finder->log->arena;
    const char *start = clue->match.whole.start;
    if (start < finder->csv_end)
        return;
    while (start > finder->log->text && start[-1] != '\n' && clue->match.whole.start - start < 80)
        start--;
    const char *end = finder->csv_end = csv_end(start);
    Machines machines = {0};
    smi_csv_read(arena, span_text(arena, (Span){start, end}), &machines);
    const char *row = start;
    EACH (const Machine, machine, machines) {
        Sighting sighting = {.driver = machine->driver, .grade = GRADE_OUTPUT, -1, true};
        for (size_t i = 0; i < machine->gpus.count && machine->gpus.items[i].cc; i++) {
            const char *name = machine->gpus.items[i].name;
            const char *at =
                name ? str_find_within(row, smaller((size_t)(end - row), CSV_GAP), name) : NULL;
            row = at ? at + strlen(name) : row;
            add_kind(arena, &sighting, &machine->gpus.items[i],
                     at ? (Span){at, row} : clue->match.whole);
        }
        sighting.driver_span = sighting.gpu_span;
        if (sighting.gpus.count > 0)
            PUSH(arena, finder->found, sighting);
    }
}

static void add_table(Finder *finder, const SmiRun *run)
{
    Gpus gpus = run->machine.gpus;
    Sighting sighting = {.driver = run->machine.driver,
                         .driver_span = run->banner,
                         GRADE_OUTPUT,
                         -1,
                         gpus.count > 0};
    for (size_t i = 0; i < gpus.count && i < run->places.count; i++)
        add_kind(finder->log->arena, &sighting, &gpus.items[i], run->places.items[i]);
    if (sighting_start(&sighting))
        PUSH(finder->log->arena, finder->found, sighting);
}

const char *sighting_start(const Sighting *sighting)
{
    const char *gpu = sighting->gpu_span.start;
    const char *driver = sighting->driver_span.start;
    return gpu && (!driver || gpu < driver) ? gpu : driver;
}

static int compare_sightings(const void *first, const void *second)
{
    const Sighting *a = first;
    const Sighting *b = second;
    int order = ORDER(sighting_start(a), sighting_start(b));
    return order ? order : ORDER(b->grade, a->grade);
}

Sightings find_sightings(const Log *log)
{
    Finder finder = {.log = log, .csv_end = log->text};
    SmiRuns runs = smi_runs(log->arena, log->text);
    EACH (const SmiRun, run, runs)
        add_table(&finder, run);
    EACH (const Clue, clue, log->clues) {
        Fact fact = clue->phrase->fact;
        if (fact == FACT_GPU_NAME && clue->grade == GRADE_TABLE)
            add_series(&finder, clue);
        else if (fact == FACT_GPU || fact == FACT_GPU_NAME)
            add_gpu(&finder, clue);
        else if (fact == FACT_DRIVER)
            add_driver(&finder, clue);
        else if (fact == FACT_CSV)
            add_csv(&finder, clue);
    }
    SORT(finder.found, compare_sightings);
    return finder.found;
}

static bool shares_a_gpu(const Sighting *a, const Sighting *b, bool *both_tell)
{
    *both_tell = false;
    EACH (const Gpu, first, a->gpus) {
        EACH (const Gpu, second, b->gpus) {
            *both_tell |= first->cc && second->cc;
            if (first->cc && first->cc == second->cc)
                return true;
        }
    }
    return false;
}

bool sightings_conflict(const Sighting *a, const Sighting *b)
{
    bool both_tell;
    if (!shares_a_gpu(a, b, &both_tell) && both_tell)
        return true;
    return a->driver.release && b->driver.release &&
           version_compare(version_parse(a->driver.release), version_parse(b->driver.release)) != 0;
}

bool sightings_agree(const Sighting *a, const Sighting *b)
{
    bool agree = a->gpus.count == b->gpus.count &&
                 str_equal(a->driver.release, b->driver.release) &&
                 version_compare(a->driver.cuda, b->driver.cuda) == 0;
    for (size_t i = 0; agree && i < a->gpus.count; i++)
        agree = a->gpus.items[i].cc == b->gpus.items[i].cc;
    return agree;
}
