#include "report/text.h"

#define ROW "%-8s %s"

static void add_gpus(Page *page, const Machine *machine)
{
    const Gpu *gpus = machine->gpus.items;
    for (size_t i = 0, alike = 1; i < machine->gpus.count; i += alike) {
        for (alike = 1; i + alike < machine->gpus.count; alike++)
            if (gpus[i + alike].cc != gpus[i].cc || !str_equal(gpus[i + alike].name, gpus[i].name))
                break;
        const char *text = gpu_text(page->arena, gpus[i]);
        page_line(page, ROW, "GPU",
                  alike > 1 ? arena_printf(page->arena, "%zu x %s", alike, text) : text);
    }
    if (machine->gpus.count == 0)
        page_line(page, ROW, "GPU", "none found");
    if (machine->visible_devices)
        page_detail(page, "with CUDA_VISIBLE_DEVICES=%s",
                    str_shell_word(page->arena, machine->visible_devices));
}

static void add_driver(Page *page, const Machine *machine)
{
    const char *driver = driver_text(page->arena, machine->driver);
    if (driver && str_starts(driver, "driver "))
        driver = str_after(driver, "driver ");
    page_line(page, ROW, "driver", driver ? driver : "not known");
    if (machine->libcuda.path)
        page_line(page, ROW, "libcuda", machine->libcuda.path);
    if (machine->kernel_module && !str_equal(machine->kernel_module, machine->driver.release))
        page_line(page, ROW, "module", machine->kernel_module);
    if (machine->jit.is_forced)
        page_detail(page, "CUDA_FORCE_PTX_JIT is set: machine code is ignored");
    if (machine->jit.is_disabled)
        page_detail(page, "CUDA_DISABLE_PTX_JIT is set: PTX is not compiled");
}

static void add_tools(Page *page, const Machine *machine)
{
    for (ToolKind kind = TOOL_NVCC; kind <= TOOL_NVRTC; kind++) {
        EACH (const Tool, tool, machine->tools) {
            const char *version = version_text(page->arena, tool->version);
            if (tool->kind == kind)
                page_line(page, "%-8s %-5s %s%s", tool_kind_name(kind), version ? version : "?",
                          tool->path,
                          tool->wins && tool->found_by
                              ? arena_printf(page->arena, "  (wins, by %s)", tool->found_by)
                              : "");
        }
    }
}

const char *text_machines(Arena *arena, const Report *report, Style style)
{
    Page page = page_open(arena, style);
    EACH (const Machine, machine, report->machines) {
        page_gap(&page);
        if (machine->name && report->machines.count > 1)
            page_line(&page, ROW, "machine", machine->name);
        add_gpus(&page, machine);
        add_driver(&page, machine);
        add_tools(&page, machine);
    }
    EACH (const Finding, finding, report->findings) {
        page_gap(&page);
        page_finding(&page, finding);
    }
    return page_close(&page);
}
