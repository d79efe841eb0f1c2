#include "api/gather.h"

#include "api/examine.h"
#include "scan/walk.h"

static bool is_worth_reporting(const Examination *examination)
{
    EACH (const FileReport, file, examination->files)
        if (file->problem || file->has_kernels || file->code.containers)
            return true;
    return false;
}

static void merge(Arena *arena, const Input *input, Examination *examination, Report *report)
{
    if (!input->is_named && !is_worth_reporting(examination)) {
        report->files_without_code++;
        arena_free_into(&examination->arena, arena);
        return;
    }
    EACH (Finding, finding, examination->findings) {
        finding->file += report->files.count;
        PUSH(arena, report->findings, *finding);
    }
    EACH (const FileReport, file, examination->files) {
        if (input->is_named && file == examination->files.items && file->problem)
            PUSH(arena, report->input_errors,
                 arena_printf(arena, "%s: %s", file->path, file->problem));
        PUSH(arena, report->files, *file);
    }
    arena_adopt(arena, &examination->arena);
}

void gather_files(Arena *arena, const FileRequest *request, Report *report)
{
    Arena scratch = {0};
    Walk walk = {.arena = &scratch};
    EACH (const String, path, request->paths)
        walk_path(&walk, *path);
    report->files_without_code = walk.passed_over;
    ExamineOptions options = {report->platforms, request->deep, request->lists_kernels};
    EACH (const Input, input, walk.inputs) {
        Examination examination = {0};
        if (input->problem)
            examine_failure(input->path, input->problem, &examination);
        else
            examine_file(input->path, &options, &examination);
        merge(arena, input, &examination, report);
    }
    arena_free_into(&scratch, arena);
}
