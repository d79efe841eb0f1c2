#include "weigh/summaries.h"

#include <string.h>

static PackageReport *report_for(Arena *arena, Report *report, Map *seen, const Package *package)
{
    const char *key = package_key(arena, package);
    size_t index = report->packages.count;
    if (!map_get(seen, key, &index)) {
        map_put(arena, seen, key, index);
        PUSH(arena, report->packages, (PackageReport){.package = package});
    }
    return index < report->packages.count ? &report->packages.items[index] : NULL;
}

static int compare_packages(const void *first, const void *second)
{
    const PackageReport *a = first;
    const PackageReport *b = second;
    int order =
        ORDER(verdict_worst(b->verdict, VERDICT_JIT), verdict_worst(a->verdict, VERDICT_JIT));
    if (!order)
        order = ORDER(package_is_nvidias(a->package), package_is_nvidias(b->package));
    order = order ? order : strcmp(a->package->name, b->package->name);
    return order ? order : strcmp(a->package->root, b->package->root);
}

static bool is_worth_a_line(const FileReport *file)
{
    return file->problem ||
           (file->has_kernels && (file->verdict || file->format != FORMAT_ARCHIVE));
}

void summarise_packages(Arena *arena, Report *report)
{
    Map seen = {0};
    /* Those that have only a compiler are there already. */
    for (size_t i = 0; i < report->packages.count; i++)
        map_put(arena, &seen, package_key(arena, report->packages.items[i].package), i);
    EACH (const FileReport, file, report->files) {
        PackageReport *summary = file->package && is_worth_a_line(file)
                                     ? report_for(arena, report, &seen, file->package)
                                     : NULL;
        if (!summary)
            continue;
        const FileReport *main = summary->main_file;
        if (file->has_kernels &&
            (!main || (!file->note && main->note) ||
             (!file->note == !main->note && file_weight(file) > file_weight(main))))
            summary->main_file = file;
        summary->verdict = verdict_worst(summary->verdict, file->verdict);
    }
    EACH (const Finding, finding, report->findings) {
        PackageReport *summary =
            finding->package ? report_for(arena, report, &seen, finding->package) : NULL;
        if (summary && !finding->is_note)
            summary->verdict = verdict_worst(summary->verdict, finding->verdict);
    }
    SORT(report->packages, compare_packages);
}
