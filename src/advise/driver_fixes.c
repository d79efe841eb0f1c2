#include "advise/driver_fixes.h"

#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "judge/health.h"

static void add(Arena *arena, Finding *finding, const char *summary, const char *command)
{
    PUSH(arena, finding->fixes, (Fix){.summary = summary, .command = command});
}

const char *without_library_folder(Arena *arena, const Machine *machine, const char *library)
{
    if (!machine->library_path || !library)
        return NULL;
    const char *folder = path_normal(arena, path_parent(arena, library));
    Strings folders = str_split(arena, machine->library_path, ':');
    Strings kept = {0};
    EACH (const String, each, folders)
        if (!str_equal(path_normal(arena, *each), folder))
            PUSH(arena, kept, *each);
    if (kept.count == folders.count)
        return NULL;
    const char *value = strings_join(arena, kept, ":");
    return *value ? arena_printf(arena, "export LD_LIBRARY_PATH=%s", str_shell_word(arena, value))
                  : "unset LD_LIBRARY_PATH";
}

static void advise_wrong_copy(Arena *arena, const Machine *machine, Finding *finding)
{
    const char *command = without_library_folder(arena, machine, machine->libcuda.path);
    add(arena, finding,
        command ? "take its folder off the library path, so that the real driver loads:"
                : "take its folder out of /etc/ld.so.conf.d and run ldconfig, so that the real "
                  "driver loads.",
        command);
}

static void advise_missing(Arena *arena, const Machine *machine, Finding *finding)
{
    const char *summary = "to run CUDA here, install NVIDIA's driver.";
    if (machine->is_container)
        summary = "start the container with --gpus all (Apptainer: --nv) on a host with a driver, "
                  "and with \"compute\" in NVIDIA_DRIVER_CAPABILITIES.";
    else if (machine->is_wsl)
        summary = "install NVIDIA's driver in Windows, not inside WSL2, and run `wsl --shutdown`.";
    add(arena, finding, summary, NULL);
    PUSH(arena, finding->will_not_help, "Installing a CUDA toolkit will not help.");
}

static void advise_by_error(Arena *arena, Finding *finding)
{
    if (finding->error == ERROR_SYSTEM_NOT_READY)
        add(arena, finding, "on a machine with NVSwitch, start the fabric manager:",
            "sudo systemctl start nvidia-fabricmanager");
    else if (finding->error == ERROR_NO_JIT_COMPILER)
        add(arena, finding,
            "install that library of your driver's release (Debian: libnvidia-ptxjitcompiler1), or "
            "mount it into the container beside libcuda.",
            NULL);
    else
        add(arena, finding,
            "see whether NVIDIA's own tool works. If it does not, reboot, and then reinstall the "
            "driver.",
            "nvidia-smi");
}

void advise_driver_library(Arena *arena, const Machine *machine, Finding *finding)
{
    switch (libcuda_trouble(machine)) {
    case TROUBLE_MISSING:
        advise_missing(arena, machine, finding);
        break;
    case TROUBLE_STUB:
    case TROUBLE_COMPAT:
        advise_wrong_copy(arena, machine, finding);
        break;
    case TROUBLE_MODULE_MISMATCH:
        add(arena, finding,
            "reboot: the driver was probably updated while in use. If this stays, reinstall the "
            "driver, so that all its parts are of one release.",
            NULL);
        break;
    case TROUBLE_LINUX_DRIVER_IN_WSL:
        add(arena, finding,
            "put Windows' driver first. For good, remove the Linux driver's packages "
            "(cuda-drivers, "
            "nvidia-driver-*); cuda-toolkit-* may stay.",
            "export LD_LIBRARY_PATH=/usr/lib/wsl/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}");
        break;
    default:
        advise_by_error(arena, finding);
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
