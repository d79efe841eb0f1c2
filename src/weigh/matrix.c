#include "weigh/matrix.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"

#include <stdlib.h>
/* Two rows for one GPU differ in their drivers, and must say so. */
static void label_repeats(Arena *arena, Matrix *matrix)
{
    EACH (MatrixGpu, gpu, matrix->gpus) {
        const char *driver =
            driver_text(arena, matrix->report.platforms.items[gpu->platform].driver);
        bool is_repeated = false;
        EACH (const MatrixGpu, other, matrix->gpus)
            is_repeated |= other != gpu && other->gpu.cc == gpu->gpu.cc;
        if (is_repeated && driver)
            gpu->label = arena_printf(arena, "%s, %s", matrix_gpu_name(gpu), driver);
    }
}

static void choose_gpus(Arena *arena, bool takes_all, Matrix *matrix)
{
    const Report *report = &matrix->report;
    EACH (const FileReport, file, report->files)
        takes_all |= file->abi == ABI_LINUX_AARCH64;
    for (size_t i = 0; i < report->platforms.count; i++) {
        Gpu gpu = report->platforms.items[i].gpu;
        Architecture kind = catalog_architecture(gpu.cc);
        if (takes_all || !kind.is_tegra)
            PUSH(arena, matrix->gpus, (MatrixGpu){gpu, kind.generation, kind.cards, i, NULL});
    }
    label_repeats(arena, matrix);
}

static Subject *subject_for(Arena *arena, Matrix *matrix, Map *seen, const FileReport *file)
{
    const char *path = path_of_host(arena, file->path);
    const Package *package = file->is_named ? NULL : file->package;
    const char *key = package ? package_key(arena, package) : path;
    size_t index = matrix->subjects.count;
    if (!map_get(seen, key, &index)) {
        map_put(arena, seen, key, index);
        PUSH(arena, matrix->subjects,
             (Subject){.name = package ? package_text(arena, package) : path_name(path),
                       .path = package ? NULL : path,
                       .package = file->package,
                       .cells = arena_alloc(arena, matrix->gpus.count, sizeof(Cell))});
    }
    return arena->exhausted ? NULL : &matrix->subjects.items[index];
}

/* A lowest driver holds only if every file has one. */
static void add_to_cell(Cell *cell, Verdict verdict, const char *lowest_driver)
{
    bool has_none = (cell->verdict && !cell->lowest_driver) || !lowest_driver;
    cell->lowest_driver = has_none ? NULL : later_release(cell->lowest_driver, lowest_driver);
    cell->verdict = verdict_worst(cell->verdict, verdict);
}

static void add_sizes(Arena *arena, Subject *subject, const Inventory *code)
{
    EACH (const InventoryRow, row, code->rows) {
        TargetSize *same = NULL;
        EACH (TargetSize, each, subject->sizes)
            same = target_compare(each->target, row->target) == 0 ? each : same;
        if (same)
            same->size += row->stored_size;
        else
            PUSH(arena, subject->sizes, (TargetSize){row->target, row->stored_size});
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return target_compare(((const TargetSize *)a)->target, ((const TargetSize *)b)->target);
}

static void add_file(Arena *arena, const Matrix *matrix, Subject *subject, const FileReport *file)
{
    for (size_t i = 0; i < matrix->gpus.count; i++) {
        size_t platform = matrix->gpus.items[i].platform;
        const FileResult *result =
            platform < file->results.count ? &file->results.items[platform] : NULL;
        if (file->problem)
            add_to_cell(&subject->cells[i], VERDICT_UNKNOWN, NULL);
        else if (result && result->verdict)
            add_to_cell(&subject->cells[i], result->verdict, result->lowest_driver);
    }
    add_sizes(arena, subject, &file->code);
    add_sizes(arena, subject, &file->link_inputs);
    add_sizes(arena, subject, &file->loose_code);
    SORT(subject->sizes, compare_sizes);
}

/* What fails a package as a whole, on any GPU. */
static void add_package_findings(const Matrix *matrix, const Subject *subject, bool is_whole)
{
    EACH (const Finding, finding, matrix->report.findings)
        if (finding->topic == ABOUT_PACKAGE && (is_whole || finding->package == subject->package))
            for (size_t i = 0; i < matrix->gpus.count; i++)
                add_to_cell(&subject->cells[i], finding->verdict, NULL);
}

static void add_what_has_no_file(Arena *arena, Matrix *matrix)
{
    EACH (const String, path, matrix->report.empty_packages) {
        Cell *cells = arena_alloc(arena, matrix->gpus.count, sizeof *cells);
        for (size_t i = 0; cells && i < matrix->gpus.count; i++)
            cells[i].verdict = VERDICT_NO_CUDA;
        if (matrix->subjects.count > 0)
            PUSH(arena, matrix->subjects,
                 (Subject){.name = path_name(*path), .path = *path, .cells = cells});
    }
    EACH (const Finding, finding, matrix->report.findings) {
        if (finding->cause != CAUSE_MISSING_FACTS)
            continue;
        if (finding->topic == ABOUT_MACHINE || finding->topic == ABOUT_PACKAGE)
            PUSH(arena, matrix->problems, finding->claim.before);
        if (finding->topic == ABOUT_PACKAGE)
            subject_for(arena, matrix, &(Map){0},
                        &(FileReport){.path = finding->path ? finding->path : "",
                                      .package = finding->package});
    }
}

/* Files of one name are told apart by their paths. */
static void settle_names(Arena *arena, Matrix *matrix)
{
    Map names = {0};
    Map repeated = {0};
    EACH (const Subject, subject, matrix->subjects)
        if (!map_put(arena, &names, subject->name, 0))
            map_put(arena, &repeated, subject->name, 0);
    EACH (Subject, subject, matrix->subjects)
        if (map_get(&repeated, subject->name, NULL))
            subject->name = subject->path ? subject->path
                                          : arena_printf(arena, "%s in %s", subject->name,
                                                         path_name(subject->package->root));
}

void fill_matrix(Arena *arena, bool has_chosen_gpus, Matrix *matrix)
{
    choose_gpus(arena, has_chosen_gpus, matrix);
    matrix->whole = (Subject){.name = "all together",
                              .cells = arena_alloc(arena, matrix->gpus.count, sizeof(Cell))};
    Map seen = {0};
    EACH (const FileReport, file, matrix->report.files) {
        Subject *subject =
            file->has_kernels || file->problem ? subject_for(arena, matrix, &seen, file) : NULL;
        if (!subject)
            continue;
        add_file(arena, matrix, subject, file);
        add_file(arena, matrix, &matrix->whole, file);
        if (file->problem)
            PUSH(arena, matrix->problems,
                 arena_printf(arena, "cannot read %s: %s", file->path, file->problem));
    }
    add_what_has_no_file(arena, matrix);
    if (arena->exhausted)
        return;
    EACH (const Subject, subject, matrix->subjects)
        add_package_findings(matrix, subject, false);
    add_package_findings(matrix, &matrix->whole, true);
    for (size_t i = 0; i < matrix->gpus.count; i++)
        matrix->whole.cells[i].verdict =
            verdict_worst(matrix->whole.cells[i].verdict, VERDICT_NO_CUDA);
    settle_names(arena, matrix);
}
