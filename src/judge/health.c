#include "judge/health.h"

#include "base/text.h"
#include "catalog/catalog.h"

static const char *library_name(const Libcuda *libcuda)
{
    return libcuda->path ? libcuda->path : "libcuda.so.1";
}

static Finding broken_driver(Verdict verdict, int error, const char *summary)
{
    return (Finding){
        .verdict = verdict, .cause = CAUSE_DRIVER_LIBRARY, .error = error, .summary = summary};
}

static Finding missing_library(const Machine *machine)
{
    /* With no GPU in sight this may be a login or build machine, where that is as it should be. */
    if (machine->gpus.count == 0 && !machine->kernel_module)
        return broken_driver(VERDICT_UNKNOWN, ERROR_INSUFFICIENT_DRIVER,
                             "no NVIDIA driver is installed here: libcuda.so.1 was not found");
    return broken_driver(VERDICT_FAILS, ERROR_INSUFFICIENT_DRIVER,
                         "the NVIDIA driver's library, libcuda.so.1, was not found");
}

static Finding refusal(Arena *arena, const Machine *machine)
{
    const Libcuda *libcuda = &machine->libcuda;
    const char *what = "cannot start";
    Verdict verdict = VERDICT_FAILS;
    if (libcuda->error == ERROR_STUB_LIBRARY)
        what = "is a stub for linking, not the driver";
    else if (libcuda->error == ERROR_DRIVER_MISMATCH)
        what = "does not go with the loaded kernel module";
    else if (libcuda->error == ERROR_COMPAT_UNSUPPORTED)
        what = "is a forward-compatibility driver, which this GPU cannot use";
    else if (libcuda->error == ERROR_NO_DEVICE)
        what = "finds no GPU";
    if (libcuda->error == ERROR_NO_DEVICE && machine->gpus.count == 0)
        verdict = VERDICT_UNKNOWN;
    return broken_driver(verdict, libcuda->error,
                         arena_printf(arena, "%s %s", library_name(libcuda), what));
}

static Finding library_finding(Arena *arena, const Machine *machine)
{
    const char *name = library_name(&machine->libcuda);
    switch (machine->libcuda.state) {
    case LIBCUDA_MISSING:
        return missing_library(machine);
    case LIBCUDA_REFUSES:
        return refusal(arena, machine);
    case LIBCUDA_BROKEN:
        return broken_driver(VERDICT_FAILS, 0,
                             arena_printf(arena, "%s is not a working NVIDIA driver", name));
    case LIBCUDA_HANGS:
        return broken_driver(VERDICT_UNKNOWN, 0,
                             arena_printf(arena, "%s did not answer in time", name));
    case LIBCUDA_CRASHES:
        return broken_driver(VERDICT_UNKNOWN, 0,
                             arena_printf(arena, "%s crashed when asked for its GPUs", name));
    default:
        return (Finding){0};
    }
}

static Finding missing_facts(Arena *arena, const char *summary, const char *note)
{
    Finding finding = {
        .verdict = VERDICT_UNKNOWN, .cause = CAUSE_MISSING_FACTS, .summary = summary};
    PUSH(arena, finding.notes, note);
    return finding;
}

static Finding gpu_finding(Arena *arena, const Machine *machine)
{
    if (machine->hides_all_gpus) {
        Finding finding = missing_facts(
            arena,
            arena_printf(arena, "CUDA_VISIBLE_DEVICES=%s leaves no GPU to check against",
                         str_shell_word(arena, machine->visible_devices)),
            "Unset it, or name a GPU with --gpu.");
        finding.error = ERROR_NO_DEVICE;
        return finding;
    }
    if (machine->gpus.count == 0)
        return missing_facts(arena, "found no NVIDIA GPU to check against",
                             "Describe the one that you mean, for example with "
                             "--gpu \"RTX 3090\" --driver 535.");
    EACH (const Gpu, gpu, machine->gpus)
        if (gpu->cc == 0)
            return missing_facts(
                arena,
                arena_printf(arena, "cannot tell the compute capability of \"%s\"",
                             gpu->name ? gpu->name : "a GPU"),
                "`nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv` prints it; "
                "pass that output with --machine, or the number with --gpu.");
    return (Finding){0};
}

static void add(Arena *arena, Finding finding, const Machine *machine, size_t index,
                Findings *findings)
{
    if (!finding.summary)
        return;
    if (machine->name)
        finding.summary = arena_printf(arena, "%s: %s", machine->name, finding.summary);
    finding.error_text = catalog_error_text(finding.error);
    finding.driver = machine->driver;
    PUSH(arena, finding.machines, index);
    PUSH(arena, *findings, finding);
}

void judge_machine(Arena *arena, const Machine *machine, size_t index, Findings *findings)
{
    Finding library = library_finding(arena, machine);
    if (machine->libcuda.detail)
        PUSH(arena, library.notes, machine->libcuda.detail);
    if (machine->kernel_module)
        PUSH(arena, library.evidence,
             arena_printf(arena, "the loaded kernel module is %s", machine->kernel_module));
    /* Error 100 is then just the driver doing as it was told. */
    if (!machine->hides_all_gpus || library.error != ERROR_NO_DEVICE)
        add(arena, library, machine, index, findings);
    add(arena, gpu_finding(arena, machine), machine, index, findings);
}
