#include "cli/options.h"

#include "base/bytes.h"
#include "catalog/releases.h"
#include "os/file.h"
#include "os/host.h"
#include "os/system.h"
#include "os/terminal.h"

#include <stddef.h>
#include <string.h>

/* More gain little on one disk, and each can hold a large library's tables. */
#define MOST_THREADS_BY_DEFAULT 4
/* Each ptxas can take gigabytes. */
#define MOST_COMPILERS_BY_DEFAULT 8

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,      /* the last one counts */
    OPTION_LIST,      /* all count */
    OPTION_NUMBER,    /* from 1 up */
    OPTION_CHOICE,    /* an enumeration, set to the word's place in `words` */
    OPTION_SHORTHAND, /* the same, but always for the implied word */
} OptionKind;

typedef struct {
    const char *name;
    unsigned needs;
    OptionKind kind;
    size_t offset;            /* in Options */
    const char *example;      /* of its value, if it must have one */
    const char *short_name;   /* each of the rest may be NULL */
    const char *const *words; /* the only values that it takes, ended by NULL */
    const char *words_text;   /* how an error lists them, if not in the plain way */
    const char *implied;      /* the value when none is given */
    const char *for_several;  /* makes a second OPTION_TEXT an error, with this advice */
} Option;

/* A member of the wrong type for its kind does not compile. */
#define INTO(member, of_kind, type)                                                                \
    .kind = (of_kind),                                                                             \
    .offset = _Generic(((Options *)0)->member, type                                                \
                       : offsetof(Options, member)) /* NOLINT(bugprone-macro-parentheses) */
#define FLAG(member) INTO(member, OPTION_FLAG, bool)
#define TEXT(member) INTO(member, OPTION_TEXT, String)
#define LIST(member) INTO(member, OPTION_LIST, Strings)
#define NUMBER(member) INTO(member, OPTION_NUMBER, size_t)
#define CHOICE(member, choices) .words = (choices), INTO(member, OPTION_CHOICE, unsigned)
#define SHORTHAND(member, choices) .words = (choices), INTO(member, OPTION_SHORTHAND, unsigned)

static const char *const SYSTEMS[] = {
    [SYSTEM_NVCC] = "nvcc", [SYSTEM_CMAKE] = "cmake", [SYSTEM_TORCH] = "torch", NULL};
static const char *const FORMATS[] = {
    [OUTPUT_TEXT] = "text", [OUTPUT_JSON] = "json",   [OUTPUT_MARKDOWN] = "markdown",
    [OUTPUT_HTML] = "html", [OUTPUT_FACTS] = "facts", NULL};
static const char *const SHELLS[] = {[SHELL_AUTO] = "auto",
                                     [SHELL_BASH] = "bash",
                                     [SHELL_POWERSHELL] = "powershell",
                                     [SHELL_CMD] = "cmd",
                                     NULL};
static const char *const ABIS[] = {[ABI_UNKNOWN] = "auto",
                                   [ABI_LINUX_X86_64] = "linux",
                                   [ABI_LINUX_AARCH64] = "linux-aarch64",
                                   [ABI_WINDOWS] = "windows",
                                   NULL};
static const char *const COLOURS[] = {
    [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never", [COLOUR_AUTO] = "auto", NULL};

/* Not getopt_long: it takes abbreviations, and each new option would break one of those. */
static const Option OPTIONS[] = {
    {"--gpu", TAKES_MACHINE, LIST(machine.gpus), "\"RTX 3090\""},
    {"--driver", TAKES_MACHINE, TEXT(machine.driver), "535.161.07",
     .for_several = "for several machines use --machine"},
    {"--machine", TAKES_MACHINE, LIST(machine.files), "snapshot.json"},
    {"--strict", TAKES_STRICT, FLAG(files.is_strict)},
    {"--live", TAKES_LIVE, FLAG(files.is_live)},
    {"--baseline", TAKES_BASELINE, TEXT(baseline), "report.json",
     .for_several = "save one report of all the files"},
    {"--ignore", TAKES_DEEP, LIST(files.ignored), "'*_sm90.so'"},
    {"--deep", TAKES_DEEP, FLAG(files.deep)},
    {"--jobs", TAKES_JOBS, NUMBER(files.threads), "4", .short_name = "-j"},
    {"--env", TAKES_ENVIRONMENT, TEXT(files.environment), ".venv"},
    {"--keep", TAKES_FIX, LIST(files.kept), "torch"},
    {"--resolve", TAKES_FIX, FLAG(fix.resolves)},
    {"--apply", TAKES_FIX, FLAG(fix.applies)},
    {"--yes", TAKES_FIX, FLAG(fix.is_confirmed), .short_name = "-y"},
    {"--undo", TAKES_FIX, FLAG(fix.undoes)},
    {"--all", TAKES_ALL, FLAG(wants_all)},
    {"--kernels", TAKES_KERNELS, FLAG(files.lists_kernels)},
    {"--for", TAKES_SYSTEM, CHOICE(system, SYSTEMS), "cmake"},
    {"--output", TAKES_REPAIR, TEXT(repair.destination.path), "fixed.so", .short_name = "-o"},
    {"--in-place", TAKES_REPAIR, FLAG(repair.is_in_place)},
    {"--force", TAKES_REPAIR, FLAG(repair.destination.overwrites)},
    {"--dry-run", TAKES_REPAIR, FLAG(repair.is_dry_run)},
    {"--allow-lower", TAKES_REPAIR, FLAG(repair.may_lower)},
    {"--ptxas", TAKES_REPAIR, TEXT(repair.ptxas), "/usr/local/cuda/bin/ptxas"},
    {"--python", TAKES_FIND, TEXT(find.python), "3.11"},
    {"--os", TAKES_FIND, CHOICE(find.abi, ABIS), "windows"},
    {"--constraints", TAKES_FIND, FLAG(find.wants_constraints)},
    {"--download", TAKES_FIND, FLAG(find.may_download)},
    {"--shell", TAKES_SHELL, CHOICE(machine.preferences.shell, SHELLS), "powershell"},
    {"--releases", TAKES_RELEASES, TEXT(releases), "releases.txt"},
    {"--format", 0, CHOICE(format, FORMATS), "json",
     .words_text = "text, json or markdown, for matrix and find html, and for list facts"},
    {"--json", 0, SHORTHAND(format, FORMATS), .implied = "json"},
    {"--color", 0, CHOICE(colour, COLOURS), .implied = "always"},
    {"--verbose", 0, FLAG(style.is_verbose), .short_name = "-v"},
    {"--help", 0, FLAG(wants_help), .short_name = "-h"},
};

const char *did_you_mean(Arena *arena, const char *word, Strings names)
{
    const char *best = NULL;
    size_t least = strlen(word) < 5 ? 2 : 3;
    EACH (const String, name, names) {
        bool is_start = strlen(word) >= 3 && str_starts(*name, word);
        size_t distance = is_start ? 1 : str_distance(str_lower(arena, word), *name);
        if (distance < least) {
            least = distance;
            best = *name;
        }
    }
    return best ? arena_printf(arena, " Did you mean \"%s\"?", best) : "";
}

static bool colour_by_default(unsigned takes)
{
    return terminal_enable_colour(takes & TAKES_COMMAND ? stderr : stdout) &&
           !system_setting("NO_COLOR") && !str_equal(system_variable("TERM"), "dumb");
}

static size_t place_of(const Option *option, const char *word)
{
    for (size_t i = 0; option->words && option->words[i]; i++)
        if (str_equal(option->words[i], word))
            return i;
    return NOT_FOUND;
}

static const char *words_text(Arena *arena, const Option *option)
{
    Text text = {.arena = arena};
    for (const char *const *word = option->words; *word; word++)
        text_add_item(&text, word[1] ? ", " : " or ", *word);
    return option->words_text ? option->words_text : text_string(&text);
}

static bool apply(Arena *arena, const Option *option, const char *value, Options *options,
                  Error *error)
{
    if (option->words && place_of(option, value) == NOT_FOUND)
        return FAIL(error, "%s takes %s, not \"%s\"", option->name, words_text(arena, option),
                    value);
    void *member = (char *)options + option->offset;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)member = true;
        break;
    case OPTION_TEXT:
        if (option->for_several && *(String *)member)
            return FAIL(error, "%s can be given once; %s", option->name, option->for_several);
        *(String *)member = value;
        break;
    case OPTION_LIST:
        PUSH(arena, *(Strings *)member, value);
        break;
    case OPTION_NUMBER:
        if (str_number(value) == 0 || value[strspn(value, "0123456789")])
            return FAIL(error, "%s takes a number from 1 up, not \"%s\"", option->name, value);
        *(size_t *)member = (size_t)str_number(value);
        break;
    case OPTION_CHOICE:
    case OPTION_SHORTHAND:
        *(unsigned *)member = (unsigned)place_of(option, value);
        break;
    }
    return true;
}

static const Option *find_option(Arena *arena, const char *name, unsigned takes, Error *error)
{
    Strings names = {0};
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        bool applies = (option->needs & takes) == option->needs;
        if (applies)
            PUSH(arena, names, option->name);
        if (applies && option->short_name)
            PUSH(arena, names, option->short_name);
        if (!str_equal(option->name, name) && !str_equal(option->short_name, name))
            continue;
        if (!applies)
            error_set(error, "%s does not apply to this command.", name);
        return applies ? option : NULL;
    }
    error_set(error, "unknown option %s.%s", name, did_you_mean(arena, name, names));
    return NULL;
}

/* As in -j4. A longer word with one dash, such as -json or -os, is more likely a slip. */
static bool has_number_attached(const char *word)
{
    return word[1] != '-' && is_digit(word[2]);
}

static bool read_option(Arena *arena, Strings words, size_t *at, unsigned takes, Options *options,
                        Error *error)
{
    const char *word = words.items[*at];
    const char *next = *at + 1 < words.count ? words.items[*at + 1] : NULL;
    size_t length = has_number_attached(word) ? 2 : strcspn(word, "=");
    const char *name = arena_copy_n(arena, word, length);
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    const Option *option = find_option(arena, name, takes, error);
    if (!option)
        return false;
    if (option->kind == OPTION_FLAG || option->kind == OPTION_SHORTHAND)
        return value ? FAIL(error, "%s takes no value", name)
                     : apply(arena, option, option->implied, options, error);
    if (!value && next && !str_starts(next, "--") &&
        (!option->implied || place_of(option, next) != NOT_FOUND))
        value = words.items[++*at];
    if (!option->implied && (!value || !*value))
        return FAIL(error, "%s needs a value, as in %s %s", name, name, option->example);
    return apply(arena, option, value ? value : option->implied, options, error);
}

/* As a shell would: a pattern that matches nothing stays as it is. */
static Strings with_wildcards_expanded(Arena *arena, Strings words)
{
    Strings paths = {0};
    EACH (const String, word, words) {
        size_t plain = strcspn(*word, "*?");
        bool has_wildcard = (*word)[plain] != 0;
        while (plain > 0 && (*word)[plain - 1] != '/')
            plain--;
        Strings found = has_wildcard
                            ? folder_match(arena, plain ? arena_copy_n(arena, *word, plain) : ".",
                                           *word + plain)
                            : (Strings){0};
        EACH (const String, path, found)
            PUSH(arena, paths, plain ? *path : str_after(*path, "./"));
        if (found.count == 0)
            PUSH(arena, paths, *word);
    }
    return paths;
}

bool options_parse(Arena *arena, Strings words, unsigned takes, Options *options, Error *error)
{
    *options = (Options){.system = SYSTEM_COUNT,
                         .colour = COLOUR_AUTO,
                         .files.threads = smaller(system_processors(),
                                                  takes & TAKES_REPAIR ? MOST_COMPILERS_BY_DEFAULT
                                                                       : MOST_THREADS_BY_DEFAULT)};
    bool ok = true;
    bool reads_options = true;
    Error later_error;
    for (size_t at = 0; at < words.count; at++) {
        const char *word = words.items[at];
        if (reads_options && str_equal(word, "--"))
            reads_options = false;
        else if (reads_options && word[0] == '-' && word[1])
            ok &= read_option(arena, words, &at, takes, options, ok ? error : &later_error);
        else if (takes & (TAKES_PATHS | MAY_TAKE_PATHS | TAKES_COMMAND))
            PUSH(arena, options->files.paths, word);
        else if (ok)
            ok = FAIL(error, "unexpected argument \"%s\"", word);
        reads_options &= !(takes & TAKES_COMMAND) || options->files.paths.count == 0;
    }
    if (!HOST.expands_wildcards && !(takes & TAKES_COMMAND))
        options->files.paths = with_wildcards_expanded(arena, options->files.paths);
    bool wants_colour = options->colour == COLOUR_AUTO ? colour_by_default(takes)
                                                       : options->colour == COLOUR_ALWAYS;
    options->style.has_colour = wants_colour && options->format == OUTPUT_TEXT;
    if (ok && options->format == OUTPUT_HTML && !(takes & TAKES_HTML))
        return FAIL(
            error,
            "only matrix and find have --format html; this command takes text, json or markdown.");
    if (ok && options->format == OUTPUT_FACTS && !(takes & TAKES_KERNELS))
        return FAIL(error, "only list has --format facts.");
    if (ok && (takes & TAKES_PATHS) && options->files.paths.count == 0 && !options->wants_help)
        return FAIL(error, "name at least one file or folder.");
    return ok;
}

bool options_read_releases(Arena *arena, unsigned takes, Options *options, Error *error)
{
    const char *path = options->releases ? options->releases : system_setting("CUWHY_RELEASES");
    if (!path || !(takes & TAKES_RELEASES))
        return true;
    ReleaseTable *table = arena_alloc(arena, 1, sizeof *table);
    if (!table)
        return FAIL_NO_MEMORY(error);
    Bytes bytes;
    if (!file_read_all(path, arena, &bytes, error))
        return FAIL(error, "%s%s: %s", path, options->releases ? "" : " (from CUWHY_RELEASES)",
                    error->message);
    const char *text = (const char *)bytes.data;
    if (strlen(text) != bytes.size)
        return FAIL(error, "%s: it holds a NUL byte; save the table of releases as UTF-8", path);
    options->machine.preferences.releases = table;
    if (!releases_from_text(path, text, table, error))
        return false;
    releases_hide_tokens(arena, table);
    return !arena->exhausted || FAIL_NO_MEMORY(error);
}
