#include "examine/inputs.h"

#include "examine/packed.h"
#include "live/inquiry.h"
#include "os/file.h"
#include "os/parallel.h"
#include "scan/sniff.h"

typedef struct {
    const Walk *walk;
    const FileRequest *request;
    ExamineOptions options;
    Examination *results;
    Meter *meters;
    VEC(const Input *) order;
} Batch;

static void examine_file(const Input *input, const ExamineOptions *options, Meter *meter,
                         Examination *out)
{
    File file;
    Format format;
    Error error;
    if (!file_open(input->held_path ? input->held_path : input->path, &file, &error)) {
        examine_error(input->path, &error, out);
        return;
    }
    Source source = source_metered(file_source(&file), meter);
    if (!sniff_format(source, &format, &error)) {
        examine_error(input->path, &error, out);
    } else if (format != FORMAT_PACKED) {
        examine_program(source, input->path, input->is_named, options, out);
    } else {
        examine_packed(source, input->path, options, out);
        if (!input->is_named && !has_archive_name(input->path))
            forgive_stray_file(out, input->path);
    }
    file_close(&file);
}

static void examine_input(void *context, size_t turn)
{
    Batch *batch = context;
    const Input *input = batch->order.items[turn];
    size_t index = (size_t)(input - batch->walk->inputs.items);
    Examination *out = &batch->results[index];
    if (input->problem)
        examine_failure(input->path, input->problem, out);
    else if (input->is_image)
        examine_image_folder(input->path, &batch->options, out);
    else
        examine_file(input, &batch->options, &batch->meters[index], out);
    batch->meters[index].bytes = input->size;
    if (input->is_named || examination_has_news(out) || out->arena.exhausted)
        return;
    size_t count = input->is_dependency ? 0 : larger(out->files_without_code, 1);
    examination_forget_files(out);
    out->files_without_code = count;
}

static void report_progress(void *context)
{
    const Batch *batch = context;
    uint64_t done = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < batch->walk->inputs.count; i++) {
        total += batch->walk->inputs.items[i].size;
        done += smaller(batch->meters[i].bytes, batch->walk->inputs.items[i].size);
    }
    batch->request->progress(batch->request->progress_context, done, total);
}

static void forget_results(Batch *batch)
{
    for (size_t i = 0; i < batch->walk->inputs.count; i++) {
        arena_free_into(&batch->results[i].arena, batch->walk->arena);
        batch->results[i] = (Examination){0};
        batch->meters[i].bytes = 0;
    }
}

/* So that the threads finish together. */
static int larger_first(const void *a, const void *b)
{
    const Input *first = *(const Input *const *)a;
    const Input *second = *(const Input *const *)b;
    return first->size == second->size ? ORDER(first, second) : ORDER(second->size, first->size);
}

Examination *examine_inputs(const Walk *walk, const FileRequest *request, Platforms platforms)
{
    size_t count = walk->inputs.count;
    Crew crew;
    crew_begin(&crew, request->threads);
    Batch batch = {.walk = walk,
                   .request = request,
                   .options = {platforms, request->deep, request->lists_kernels,
                               request->tools != TOOLS_NEVER && !request->is_alone,
                               request->only_verdicts, request->wants_outlines,
                               request->threads > 1 ? &crew : NULL, request->inquiry},
                   .results = arena_alloc(walk->arena, count, sizeof(Examination)),
                   .meters = arena_alloc(walk->arena, count, sizeof(Meter))};
    EACH (const Input, input, walk->inputs)
        PUSH(walk->arena, batch.order, input);
    if (!batch.results || !batch.meters || batch.order.count < count)
        return NULL;
    SORT(batch.order, larger_first);
    Tasks tasks = {.count = count,
                   .threads = request->threads,
                   .run = examine_input,
                   .tick = request->progress ? report_progress : NULL,
                   .context = &batch,
                   .crew = &crew};
    parallel_run(&tasks);
    while (request->inquiry && inquiry_ask(request->inquiry)) {
        forget_results(&batch);
        parallel_run(&tasks);
    }
    return batch.results;
}
