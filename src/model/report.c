#include "model/report.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

const char *file_subject(Arena *arena, const char *path)
{
    const char *host = path_of_host(arena, path);
    return host == path ? path_name(path)
                        : arena_printf(arena, "a program inside %s", path_name(host));
}

Finding finding_of_unreadable(Arena *arena, const char *problem)
{
    return (Finding){.topic = ABOUT_INPUT,
                     .verdict = VERDICT_UNKNOWN,
                     .cause = CAUSE_UNREADABLE_INPUT,
                     .claim = {"cannot read ", arena_printf(arena, ": %s", problem)}};
}

void report_settle_files(Report *report)
{
    for (size_t i = report->files.count; i-- > 0;) {
        FileReport *file = &report->files.items[i];
        if (!file->problem && (file->has_kernels || file->embedded_files > 0))
            file->verdict = VERDICT_NONE;
        EACH (const FileResult, result, file->results)
            file->verdict = verdict_worst(file->verdict, result->verdict);
        for (size_t inner = 1; inner <= file->embedded_files && i + inner < report->files.count;
             inner++)
            file->verdict = verdict_worst(file->verdict, file[inner].verdict);
    }
}

Strings report_quotes(Arena *arena, const Report *report)
{
    Strings quotes = {0};
    EACH (const Finding, finding, report->findings)
        EACH (const String, quote, finding->evidence)
            strings_add_new(arena, &quotes, *quote);
    return quotes;
}

void report_index(Arena *arena, Report *report)
{
    for (size_t i = 0; i < report->files.count; i++)
        map_put(arena, &report->by_path, report->files.items[i].path, i);
}

const FileReport *report_file(const Report *report, const char *path)
{
    size_t index;
    return map_get(&report->by_path, path, &index) ? &report->files.items[index] : NULL;
}

size_t file_weight(const FileReport *file)
{
    return file->code.containers + file->loose_code.containers;
}

bool file_links_to_torch(const FileReport *file)
{
    EACH (const String, name, file->needed)
        if (str_glob_any("libtorch*.so libc10*.so torch*.dll c10*.dll", *name))
            return true;
    return false;
}
