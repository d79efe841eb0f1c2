#include "advise/driver_fixes.h"

#include "base/text.h"
#include "catalog/catalog.h"

static void add(Arena *arena, Finding *finding, const char *summary, const char *command)
{
    PUSH(arena, finding->fixes, (Fix){.summary = summary, .command = command});
}

void advise_driver_library(Arena *arena, Finding *finding)
{
    switch (finding->error) {
    case ERROR_STUB_LIBRARY:
        add(arena, finding,
            "take the stub's folder out of LD_LIBRARY_PATH and /etc/ld.so.conf.d; it is only for "
            "linking.",
            NULL);
        break;
    case ERROR_INSUFFICIENT_DRIVER:
        add(arena, finding,
            "to run CUDA here, install NVIDIA's driver; a container must be started with "
            "--gpus all (Apptainer: --nv).",
            NULL);
        PUSH(arena, finding->will_not_help, "Installing a CUDA toolkit will not help.");
        break;
    case ERROR_DRIVER_MISMATCH:
        add(arena, finding,
            "if that file is in a compat folder, take the folder off the library path. Otherwise "
            "the driver was updated while in use: reboot.",
            NULL);
        break;
    case ERROR_COMPAT_UNSUPPORTED:
        add(arena, finding,
            "take its compat folder off the library path, so that the host's own driver loads. If "
            "it is in no such folder, the driver was updated while in use: reboot.",
            NULL);
        break;
    case ERROR_SYSTEM_NOT_READY:
        add(arena, finding, "on a machine with NVSwitch, start the fabric manager.",
            "sudo systemctl start nvidia-fabricmanager");
        break;
    default:
        add(arena, finding,
            "see whether NVIDIA's own tool works. If it does not, reboot, and then reinstall the "
            "driver.",
            "nvidia-smi");
    }
}

static const char *driver_span(Arena *arena, const char *lowest, Architecture gpu)
{
    if (!gpu.last_driver)
        return arena_printf(arena, "%s or newer", lowest);
    if (str_number(lowest) == gpu.last_driver)
        return arena_printf(arena, "%s, the last branch for this GPU", lowest);
    return arena_printf(arena, "%s or newer, but not past %d, the last branch for this GPU", lowest,
                        gpu.last_driver);
}

void advise_newer_driver(Arena *arena, Finding *finding)
{
    if (!finding->lowest_driver)
        return;
    Architecture gpu = catalog_architecture(finding->gpu.cc);
    const char *cuda = version_text(arena, catalog_driver(finding->lowest_driver).cuda);
    add(arena, finding,
        gpu.is_tegra
            ? arena_printf(arena, "update to a JetPack with CUDA %s or newer.", cuda)
            : arena_printf(arena, "update the driver to %s (nvidia-smi then shows CUDA %s).",
                           driver_span(arena, finding->lowest_driver, gpu), cuda),
        NULL);
}

void advise_driver_for_gpu(Arena *arena, Finding *finding)
{
    Architecture gpu = catalog_architecture(finding->gpu.cc);
    if (gpu.last_driver &&
        version_compare(finding->driver.cuda, catalog_branch_cuda(gpu.last_driver)) > 0)
        add(arena, finding,
            arena_printf(arena, "install a driver of branch %d, the last that supports this GPU.",
                         gpu.last_driver),
            NULL);
    else if (finding->lowest_driver)
        advise_newer_driver(arena, finding);
    else
        add(arena, finding,
            arena_printf(arena, "update the driver to %d or newer.", gpu.first_driver), NULL);
    if (!finding->lowest_driver)
        PUSH(arena, finding->notes,
             "This file will not run with that driver either: check it again afterwards.");
}
