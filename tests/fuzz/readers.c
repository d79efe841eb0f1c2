#include "readers.h"

#include "advise/avoidance.h"
#include "base/pep440.h"
#include "examine/examine.h"
#include "formats/ld_cache.h"
#include "formats/python.h"
#include "job_readers.h"
#include "jobs/explain.h"
#include "large_member.h"
#include "logs/clean.h"
#include "logs/clues.h"
#include "logs/read.h"
#include "machine/choose.h"
#include "repair/plan.h"
#include "repair/rewrite.h"
#include "report/json.h"
#include "report/reply.h"
#include "report/text.h"
#include "scan/open.h"
#include "scan/sniff.h"
#include "scan/unpack.h"
#include "weigh/fleet.h"

#include <string.h>

static Platforms two_platforms(Platform storage[2])
{
    storage[0] = (Platform){.gpu.cc = 86, .driver.cuda = version_of(12, 2)};
    storage[1] = (Platform){.gpu.cc = 50};
    return (Platforms){storage, 2, 2};
}

/* Input of another format is dropped, so that each fuzzer stays with its own. */
static bool read_binary(Bytes input, Format wanted, Format also)
{
    Format format;
    Error error;
    if (!sniff_format(source_of_memory(input), &format, &error) ||
        (format != wanted && format != also))
        return false;
    Platform platforms[2];
    ExamineOptions options = {.platforms = two_platforms(platforms),
                              .deep = input.size % 3 == 1,
                              .lists_kernels = input.size % 5 == 1};
    Examination found = {0};
    examine_binary(source_of_memory(input), "sample", 1, &options, &found);
    bool is_read = found.files.count > 0 && !found.files.items[0].problem;
    arena_free(&found.arena);
    return is_read;
}

static bool read_elf(Bytes input)
{
    return read_binary(input, FORMAT_ELF, FORMAT_ARCHIVE);
}

static bool read_pe(Bytes input)
{
    return read_binary(input, FORMAT_PE, FORMAT_COFF);
}

static bool read_fatbin(Bytes input)
{
    return read_binary(input, FORMAT_FATBIN, FORMAT_FATBIN);
}

static bool read_cubin(Bytes input)
{
    return read_binary(input, FORMAT_CUBIN, FORMAT_CUBIN);
}

static bool read_ptx(Bytes input)
{
    return read_binary(input, FORMAT_PTX, FORMAT_PTX);
}

/* What a program or script carries after its own end. */
static bool read_cargo(Bytes input)
{
    Source source = source_of_memory(input);
    Cargo cargo = cargo_of_program(source, &(HostFile){.may_be_squeezed = true});
    cargo = cargo.kind ? cargo : cargo_of_script(source);
    Error error;
    Member member;
    Source start;
    Unpack *unpack =
        cargo.kind == CARGO_PYINSTALLER ? unpack_open_cargo(source, cargo, &error) : NULL;
    bool is_read = cargo.kind != CARGO_NONE;
    while (unpack && unpack_next(unpack, &member, &error) == STEP_MEMBER)
        is_read &= unpack_peek(unpack, &start, &error);
    unpack_close(unpack);
    return is_read;
}

static bool read_ld_cache(Bytes input)
{
    Arena arena = {0};
    size_t length = 0;
    Strings paths = ld_cache_find(&arena, input, "lib*.so*");
    EACH (const String, path, paths)
        length += strlen(*path);
    arena_free(&arena);
    return length > 0;
}

static bool read_manifests(Bytes input)
{
    static const char *const paths[] = {
        "site/a-1.dist-info/RECORD",    "site/a-1.dist-info/METADATA",
        "site/a-1.dist-info/INSTALLER", "site/a-1.dist-info/direct_url.json",
        "env/conda-meta/a-1-0.json",    "a.conda!/info/index.json",
        "site/torch/version.py",
    };
    Arena arena = {0};
    size_t files = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        files += manifest_read(&arena, paths[i], (const char *)input.data).files.count;
    arena_free(&arena);
    return files > 0;
}

static bool read_python(Bytes input)
{
    Arena arena = {0};
    const char *source = (const char *)input.data;
    bool is_read = python_loads(&arena, source).count > 0;
    arena_free(&arena);
    return python_opens_library(source) || is_read;
}

/* A version on the first line, and then requirements on it. */
static bool read_requirements(Bytes input)
{
    Arena arena = {0};
    Strings lines = str_split(&arena, (const char *)input.data, '\n');
    size_t allowed = 0;
    EACH (const String, line, lines) {
        Requirement requirement = requirement_parse(&arena, *line);
        if (pep440_compare(*lines.items, *line) != -pep440_compare(*line, *lines.items))
            abort();
        allowed += requirement.name &&
                   requirement_applies(&requirement, ABI_OF_HOST, version_of(3, 11)) &&
                   pep440_allows(requirement.specifiers, *lines.items);
    }
    arena_free(&arena);
    return allowed > 0;
}

/* Reading torch's rows of the real table, or making the lexicon, takes longer than a short text. */
static const Lexicon *shared_lexicon(void)
{
    static const char rows[] =
        "date\t2026-01-01\n"
        "torch\tfile\t1\ttorch/lib/libtorch_cuda.so\t-\telf runtime toolkit=12.8 "
        "linked=12.8\t-\t0\t75,80,90,120\n"
        "torch\tfile\t2\ttorch/lib/libtorch_cuda.so\t-\telf runtime toolkit=12.6 "
        "linked=12.6\t-\t0\t50,60,70,80,90\n"
        "torch\twheel\t2.8.0\t-\tlinux\t3.9-3.13\t-\t-\t-\t-\t1\tderived\tassumed\n"
        "torch\twheel\t2.7.0\t-\tlinux\t3.9-3.13\t-\t-\t-\t-\t2\tderived\tassumed\n";
    static Arena arena;
    static const Lexicon *lexicon;
    ReleaseTable table;
    Error error;
    if (!lexicon && releases_from_text("rows", rows, &table, &error))
        lexicon = lexicon_make(&arena, &table);
    return lexicon;
}

static bool read_log(Bytes input)
{
    Arena arena = {0};
    LogFacts facts;
    Error error;
    const Lexicon *lexicon = shared_lexicon();
    Report report = {.workshop.preferences.releases = lexicon ? &lexicon->releases : NULL};
    bool is_read = lexicon && log_read_with(&arena, lexicon, input, (Censor){0}, &facts, &error) &&
                   explain_facts(&arena, &facts, &report, &error);
    arena_free(&arena);
    return is_read && report.verdict != VERDICT_UNKNOWN;
}

/* The whole way, with the real tables. */
static bool reply_to_log(Bytes input)
{
    Arena arena = {0};
    LogFacts facts;
    Report report = {0};
    Error error;
    Redactor redactor = redactor_open(&arena, (Identity){0});
    redact(&redactor, arena_copy_n(&arena, (const char *)input.data, input.size));
    bool is_read = log_read(&arena, input, (Censor){0}, &facts, &error) &&
                   explain_facts(&arena, &facts, &report, &error) &&
                   text_explain(&arena, &report, (Style){0}) && json_report(&arena, &report) &&
                   markdown_reply(&redactor, &report, "0");
    arena_free(&arena);
    return is_read && report.verdict != VERDICT_UNKNOWN;
}

static bool read_machines(Bytes input)
{
    Arena arena = {0};
    Report report = {0};
    Error error;
    bool is_read = machines_from_text(&arena, clean_text(&arena, input), &report.machines, &error);
    if (is_read) {
        report.platforms = platforms_of(&arena, report.machines);
        judge_machines(&arena, report.machines, &report.findings);
        group_fleet(&arena, &report);
        advise_avoidance(&arena, &report, &report.fleet);
        is_read =
            text_machines(&arena, &report, (Style){0}) && json_snapshots(&arena, &report, 1023);
    }
    arena_free(&arena);
    return is_read;
}

/* Every piece must lie inside the new file, which then goes through the readers too. */
static void assemble(Layout *layout)
{
    Buffer out = buffer_new(layout->arena, layout->size);
    Bytes ignored;
    Error error;
    EACH (const Piece, piece, layout->pieces)
        if (!out.data || !range_fits(piece->at, piece->source.size, out.size) ||
            !source_peek(piece->source, 0, out.data + piece->at, piece->source.size, &ignored,
                         &error))
            abort();
    Scan again;
    if (scan_open(&again, source_of_memory(buffer_bytes(out)), "new", false, layout->arena, &error))
        (void)!plan_repair(&again, (Platforms){0}, false, &(Plan){0}, &error);
    scan_close(&again);
}

static bool rewrite(Bytes input)
{
    Arena arena = {0};
    Platform platforms[2];
    Platforms one = two_platforms(platforms);
    one.items += input.size % 16 == 1;
    one.count = 1;
    Scan scan;
    Plan plan;
    Error error;
    bool is_read = scan_open(&scan, source_of_memory(input), "sample", false, &arena, &error) &&
                   plan_repair(&scan, one, true, &plan, &error) && !plan.refusal &&
                   plan.steps.count > 0;
    if (is_read) {
        Layout layout = plan_layout(&scan, &plan);
        if (!rewrite_file(&layout, &error))
            abort();
        assemble(&layout);
    }
    scan_close(&scan);
    arena_free(&arena);
    return is_read;
}

static const Reader ALL[] = {
    {"elf", "fixtures/*.so fixtures/*0.exe fixtures/*.o fixtures/*.a fixtures/carries-*", read_elf},
    {"pe", "fixtures/*-windows.*", read_pe},
    {"fatbin", "fixtures/*.fatbin", read_fatbin},
    {"cubin", "fixtures/*.cubin", read_cubin},
    {"ptx", "fixtures/*.ptx", read_ptx},
    {"cargo", "samples/cargo/*", read_cargo},
    {"ld-cache", "samples/ld.so.cache", read_ld_cache},
    {"manifests", "samples/manifests/*", read_manifests},
    {"python", "samples/python.txt", read_python},
    {"requirements", "samples/requirements.txt", read_requirements},
    {"archives", "samples/archives/*", read_archive},
    {"members", "samples/members/*", read_large_member},
    {"releases", "samples/releases.txt", read_releases},
    {"baselines", "samples/released/report.json", read_baseline},
    {"records", "samples/applied.json", read_undo_record},
    {"logs", "samples/logs/*", read_log},
    {"replies", "samples/logs/*", reply_to_log},
    {"machines", "samples/machines/*", read_machines},
    {"rewriter",
     "fixtures/12.4-*_p70.so fixtures/12.4-p52.so fixtures/12.?-52*.exe fixtures/*p70.fatbin",
     rewrite},
};

const Readers READERS = {ALL, COUNT_OF(ALL)};

bool feed_reader(const Reader *reader, Bytes input)
{
    uint8_t *copy = calloc(input.size + 1, 1);
    if (!copy)
        return false;
    if (input.size > 0)
        memcpy(copy, input.data, input.size);
    bool is_read = reader->read((Bytes){copy, input.size});
    free(copy);
    return is_read;
}
