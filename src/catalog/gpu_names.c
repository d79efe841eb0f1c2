#include "catalog/gpu_names.h"

#include "base/bytes.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "model/target.h"
#include "tables.h"

#include <string.h>

#define LONGEST_NAME 96
#define MOST_CANDIDATES 8
#define STEM 4

/* A name without case, spaces or punctuation, which remembers where its words began. */
typedef struct {
    char letters[LONGEST_NAME + 1];
    bool is_boundary[LONGEST_NAME + 1];
    size_t length;
} Key;

typedef enum {
    MATCH_WHOLE,  /* "rtx3090" is "GeForce RTX 3090" */
    MATCH_WORDS,  /* "3090" is part of it */
    MATCH_PREFIX, /* "GeForce RTX 309..." is its start */
    MATCH_LIKE,   /* good only as a suggestion */
} MatchKind;

typedef VEC(const GpusRow *) Rows;

static void drop_prefix(Key *key, const char *prefix)
{
    size_t length = strlen(prefix);
    if (!str_starts(key->letters, prefix))
        return;
    key->length -= length;
    memmove(key->letters, key->letters + length, key->length + 1);
    memmove(key->is_boundary, key->is_boundary + length, key->length + 1);
    key->is_boundary[0] = true;
}

static Key key_of(const char *name, MatchKind match)
{
    Key key = {.is_boundary = {true}};
    for (; *name && key.length < LONGEST_NAME; name++) {
        if (is_alnum(*name))
            key.letters[key.length++] = to_lower(*name);
        else
            key.is_boundary[key.length] = true;
    }
    key.is_boundary[key.length] = true;
    drop_prefix(&key, "nvidia");
    /* "Quadro" stays: a Quadro RTX 6000 is not an RTX 6000 Ada. */
    if (match != MATCH_PREFIX) {
        drop_prefix(&key, "geforce");
        drop_prefix(&key, "tesla");
    }
    return key;
}

static bool has_words(const Key *name, const Key *words)
{
    for (const char *at = name->letters; (at = strstr(at, words->letters)) != NULL; at++) {
        size_t start = (size_t)(at - name->letters);
        if (name->is_boundary[start] && name->is_boundary[start + words->length])
            return true;
    }
    return false;
}

static bool matches(const Key *name, const Key *typed, MatchKind match)
{
    switch (match) {
    case MATCH_WHOLE:
        return str_equal(name->letters, typed->letters);
    case MATCH_WORDS:
        return has_words(name, typed);
    case MATCH_PREFIX:
        return str_starts(name->letters, typed->letters);
    case MATCH_LIKE:
        return str_distance(name->letters, typed->letters) <= 1 ||
               (strlen(name->letters) >= 4 && str_starts(typed->letters, name->letters)) ||
               (typed->length >= 3 && strstr(name->letters, typed->letters));
    }
    return false;
}

/* The first row from `from` on whose name has these letters and digits, or the count of rows. */
static size_t next_row_with(const char *letters, size_t from)
{
    Bytes all = {(const uint8_t *)GPU_LETTERS, sizeof GPU_LETTERS};
    size_t at = bytes_find(all, from * sizeof *GPU_LETTERS, letters);
    return at == NOT_FOUND ? GPUS.count : at / sizeof *GPU_LETTERS;
}

static Rows rows_matching(Arena *arena, const char *text, MatchKind match)
{
    Rows rows = {0};
    Key typed = key_of(text, match);
    const char *needed = match == MATCH_LIKE ? "" : typed.letters;
    for (size_t i = 0; typed.length > 0 && (i = next_row_with(needed, i)) < GPUS.count; i++) {
        const GpusRow *row = &GPUS.items[i];
        Key name = key_of(row->name, match);
        if (matches(&name, &typed, match))
            PUSH(arena, rows, row);
    }
    return rows;
}

/* A last word that tells the board, the memory or a vGPU slice, and never the chip. */
static bool is_packaging(const char *word)
{
    static const char *const words[] = {
        "gpu",    "laptop",   "mobile",  "notebook", "max",  "maxq", "q",   "with",
        "design", "pcie",     "nvl",     "oc",       "lhr",  "fe",   "gb",  "mig",
        "shared", "founders", "edition", "graphics", "card", "mega", "vws",
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_equal(word, words[i]))
            return true;
    size_t digits = strspn(word, "0123456789");
    const char *unit = word + digits;
    bool is_size = str_equal(unit, "gb") || (strlen(unit) == 1 && strchr("gqabc", *unit));
    return str_starts(word, "sxm") || str_starts(word, "hbm") ||
           (digits > 0 && digits <= 3 && is_size) || (digits > 0 && digits <= 2 && !*unit);
}

/* The next simpler spelling of a lower-case name, or NULL. */
static const char *respell(Arena *arena, const char *name)
{
    size_t end = strlen(name);
    while (end > 0 && !is_alnum(name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && is_alnum(name[start - 1]))
        start--;
    if (start > 0 && is_packaging(arena_copy_n(arena, name + start, end - start)))
        return arena_copy_n(arena, name, start);
    size_t last = end > 1 && name[end - 2] == ' ' ? end - 1 : end;
    if (last > 1 && name[end - 1] == 's' && is_digit(name[last - 2]))
        return arena_printf(arena, "%.*super", (int)end, name);
    const char *brand = strstr(name, "quadro");
    brand = brand ? brand + strlen("quadro") : str_after(name, "grid");
    return brand;
}

/* Those of the rows that have no more to their name. */
static Rows whole_names(Arena *arena, Rows rows, const char *text)
{
    Rows whole = {0};
    Key typed = key_of(text, MATCH_WHOLE);
    EACH (const GpusRow *, row, rows) {
        Key name = key_of((*row)->name, MATCH_WHOLE);
        if (matches(&name, &typed, MATCH_WHOLE))
            PUSH(arena, whole, *row);
    }
    return whole;
}

static Rows find_rows(Arena *arena, const char *text)
{
    if (str_ends(text, "..."))
        return rows_matching(arena, text, MATCH_PREFIX);
    Rows rows = {0};
    const char *name = str_lower(arena, text);
    for (; name && rows.count == 0 && strlen(name) < LONGEST_NAME; name = respell(arena, name)) {
        Rows parts = rows_matching(arena, name, MATCH_WORDS);
        rows = whole_names(arena, parts, name);
        /* Without a model number, words such as "RTX" or "Ada" name no GPU. */
        if (rows.count == 0 && (strpbrk(name, "0123456789") || strstr(name, "titan") ||
                                strstr(name, "orin") || strstr(name, "xavier")))
            rows = parts;
    }
    return rows;
}

/* cc_parse gives 0 for a row such as "3.0|3.5": one name, sold with several chips. */
static int common_cc(Rows rows)
{
    EACH (const GpusRow *, row, rows)
        if (!str_equal((*row)->cc, rows.items[0]->cc))
            return 0;
    return rows.count ? cc_parse(rows.items[0]->cc) : 0;
}

/* One for each compute capability first, so that the list shows what is at stake. */
static const char *candidates_text(Arena *arena, Rows rows)
{
    Strings capabilities = {0};
    Strings names = {0};
    for (int pass = 0; pass < 2; pass++) {
        EACH (const GpusRow *, row, rows) {
            if (pass == 0 && strings_contain(capabilities, (*row)->cc))
                continue;
            strings_add_new(arena, &capabilities, (*row)->cc);
            const char *cc = strings_join(arena, str_split(arena, (*row)->cc, '|'), " or ");
            strings_add_new(arena, &names, arena_printf(arena, "%s (%s)", (*row)->name, cc));
        }
    }
    return strings_list(arena, names, MOST_CANDIDATES);
}

/* "sm_86", "compute_90a", "cc 8.6", "8.6" or "86". A bare "970" is a name. */
static int parse_capability(const char *text)
{
    const char *number = text;
    static const char *const prefixes[] = {"sm", "compute", "cc"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (str_starts(text, prefixes[i]))
            number = str_after(text, prefixes[i]);
    number += strspn(number, "_- ");
    const char *end;
    Version version = version_scan(number, &end);
    if (*end && !str_equal(end, "a") && !str_equal(end, "f"))
        return 0;
    if (version.parts == 2)
        return version.minor <= 9 && version.major < 100 ? version.major * 10 + version.minor : 0;
    return version.parts == 1 && (number != text || version.major < 200) ? version.major : 0;
}

#define HOW_TO_ASK                                                                                 \
    "Give the compute capability instead, like --gpu 8.6; "                                        \
    "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it"

/* "GeForce RTX 5090" for "5090", though that also matches the laptop's. */
static const char *full_name(Rows rows, const char *text)
{
    if (str_ends(text, "..."))
        return text;
    EACH (const GpusRow *, row, rows)
        if (rows.count == 1 ||
            str_ends(key_of((*row)->name, MATCH_WHOLE).letters, key_of(text, MATCH_WHOLE).letters))
            return (*row)->name;
    return text;
}

static bool parse_name(Arena *scratch, const char *text, Gpu *gpu, Error *error)
{
    Rows rows = find_rows(scratch, text);
    gpu->cc = common_cc(rows);
    if (gpu->cc) {
        gpu->name = full_name(rows, text);
        return true;
    }
    if (rows.count > 0)
        return FAIL(error, "GPU \"%s\" is ambiguous: it could be %s. " HOW_TO_ASK, text,
                    candidates_text(scratch, rows));
    rows = rows_matching(scratch, text, MATCH_LIKE);
    const char *model = strpbrk(text, "0123456789");
    if (rows.count == 0 && model)
        rows = rows_matching(scratch, model, MATCH_LIKE);
    if (rows.count > 0)
        return FAIL(error, "unknown GPU \"%s\"; similar names are %s. " HOW_TO_ASK, text,
                    candidates_text(scratch, rows));
    return FAIL(error, "unknown GPU \"%s\": not an NVIDIA GPU in my tables. " HOW_TO_ASK, text);
}

bool catalog_parse_gpu(Arena *arena, const char *text, Gpu *gpu, Error *error)
{
    text = str_trim(arena, text);
    *gpu = (Gpu){.cc = parse_capability(str_lower(arena, text))};
    if (gpu->cc == 0 && strchr(text, '.') && !text[strspn(text, "0123456789.")])
        return FAIL(error, "no NVIDIA GPU has compute capability %s", text);
    if (gpu->cc == 0) {
        Arena scratch = {0};
        bool ok = parse_name(&scratch, text, gpu, error);
        arena_free_into(&scratch, arena);
        return ok;
    }
    if (!catalog_architecture(gpu->cc).is_known &&
        (gpu->cc < catalog_newest_architecture() || gpu->cc > 999))
        return FAIL(error, "no NVIDIA GPU has compute capability %s", cc_text(arena, gpu->cc));
    return true;
}

int catalog_gpu_cc(Arena *arena, const char *name)
{
    Arena scratch = {0};
    int cc = common_cc(find_rows(&scratch, name));
    arena_free_into(&scratch, arena);
    return cc;
}

static unsigned sold_as(const GpusRow *row)
{
    return str_equal(row->market, "datacenter") ? SOLD_AS_DATACENTER
           : str_equal(row->market, "geforce")  ? SOLD_AS_GEFORCE
           : str_equal(row->market, "jetson")   ? SOLD_AS_JETSON
                                                : SOLD_AS_WORKSTATION;
}

unsigned catalog_gpu_sold_as(Arena *arena, Gpu gpu)
{
    Arena scratch = {0};
    Rows rows = gpu.name ? find_rows(&scratch, gpu.name) : (Rows){0};
    const char *cc = cc_text(&scratch, gpu.cc);
    unsigned markets = 0;
    EACH (const GpusRow *, row, rows)
        markets |= sold_as(*row);
    EACH (const GpusRow, row, GPUS)
        if (rows.count == 0 && strings_contain(str_split(&scratch, row->cc, '|'), cc))
            markets |= sold_as(row);
    arena_free_into(&scratch, arena);
    return markets ? markets : SOLD_AS_ANY;
}

bool catalog_gpu_is_beside_arm(Gpu gpu)
{
    return gpu.name && str_glob_any("*GH200* *GB200* *GB300* *GB10", gpu.name);
}

/* Whether any name has these few letters or digits. The cache holds the answers, after a line
 * break. */
static bool is_in_some_name(Arena *arena, Map *cache, const char *part)
{
    char key[STEM + 2] = "\n";
    memcpy(key + 1, part, strnlen(part, STEM));
    size_t is_found = 0;
    if (map_get(cache, key, &is_found))
        return is_found;
    is_found = next_row_with(key + 1, 0) < GPUS.count;
    map_put(arena, cache, arena_copy(arena, key), is_found);
    return is_found;
}

size_t catalog_gpu_name_reach(Arena *arena, Map *cache, const char *text, size_t size)
{
    size_t reach = size;
    for (size_t at = 0; at < size;) {
        char word[LONGEST_NAME];
        size_t length = 0;
        for (; at + length < size && length + 1 < sizeof word &&
               (is_digit(text[at]) ? is_digit(text[at + length]) : is_letter(text[at + length]));
             length++)
            word[length] = to_lower(text[at + length]);
        word[length] = 0;
        /* A maker's name may stand before this brand. */
        if (str_starts(word, "quadro"))
            reach = size;
        else if (reach == size && length >= STEM &&
                 ((is_digit(*word) && length > STEM + 1) || !is_in_some_name(arena, cache, word)) &&
                 !is_packaging(word) && !str_glob_any("nvidia* geforce* tesla* grid*", word))
            reach = at;
        at += length ? length : 1;
    }
    return reach;
}

static GpuChips chips_of(Arena *arena, const char *name)
{
    Arena scratch = {0};
    Rows rows = find_rows(&scratch, name);
    GpuChips chips = {common_cc(rows), common_cc(rows)};
    const char *last = rows.count == 1 ? strrchr(rows.items[0]->cc, '|') : NULL;
    if (last)
        chips = (GpuChips){
            cc_parse(arena_copy_n(&scratch, rows.items[0]->cc, strcspn(rows.items[0]->cc, "|"))),
            cc_parse(last + 1)};
    arena_free_into(&scratch, arena);
    return chips;
}

GpuChips catalog_gpu_chips(Arena *arena, Map *cache, const char *name)
{
    size_t both = 0;
    if (!map_get(cache, name, &both) &&
        catalog_gpu_name_reach(arena, cache, name, strlen(name)) == strlen(name)) {
        GpuChips chips = chips_of(arena, name);
        both = (size_t)chips.lowest << 16 | (size_t)chips.highest;
        map_put(arena, cache, arena_copy(arena, name), both);
    }
    return (GpuChips){(int)(both >> 16), (int)(both & 0xffff)};
}

int catalog_gpu_cc_cached(Arena *arena, Map *cache, const char *name)
{
    GpuChips chips = catalog_gpu_chips(arena, cache, name);
    return chips.lowest == chips.highest ? chips.lowest : 0;
}
