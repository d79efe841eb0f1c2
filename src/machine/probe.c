#include "machine/probe.h"

#include "base/bounds.h"
#include "base/path.h"
#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/gpu_names.h"
#include "loader/peek.h"
#include "machine/cuda_api.h"
#include "machine/driver_calls.h"
#include "machine/kernel.h"
#include "machine/variables.h"
#include "model/verdict.h"
#include "os/child.h"
#include "os/file.h"
#include "os/host.h"
#include "os/system.h"

#include <string.h>

/* What one child process found out. */
typedef struct {
    ChildResult child;
    const char *unloadable;
    const char *path;
    const char *lacks;
    const char *release;
    Version cuda;
    int error;
    bool has_no_jit;
    bool is_done;
    Gpus gpus;
    Strings uuids;
} Answer;

static void take_gpu(Arena *arena, Answer *answer, const char *value)
{
    const char *name = str_skip_space(value + strspn(value, "0123456789"));
    int cc = str_number(value);
    PUSH(arena, answer->gpus,
         (Gpu){.name = *name ? name : NULL,
               .cc = cc ? cc : catalog_gpu_cc(arena, name),
               .is_served = true});
    PUSH(arena, answer->uuids, NULL);
}

static void take_line(Arena *arena, Answer *answer, const char *line)
{
    const char *value = strchr(line, ' ');
    value = value ? value + 1 : "";
    unsigned number = (unsigned)str_number(value);
    if (str_starts(line, "unloadable "))
        answer->unloadable = value;
    else if (str_starts(line, "path "))
        answer->path = value;
    else if (str_starts(line, "lacks "))
        answer->lacks = value;
    else if (str_starts(line, "release ") && number > 0)
        answer->release = value;
    else if (str_starts(line, "cuda ") && number >= 1000)
        answer->cuda = version_of_cuda_number(number);
    else if (str_starts(line, "error "))
        answer->error = number ? (int)number : -1;
    else if (str_starts(line, "gpu "))
        take_gpu(arena, answer, value);
    else if (str_starts(line, "uuid ") && answer->uuids.count > 0)
        answer->uuids.items[answer->uuids.count - 1] = value;
    else if (str_starts(line, "no-jit "))
        answer->has_no_jit = true;
    else if (str_starts(line, "done "))
        answer->is_done = true;
}

static Answer collect(Arena *arena, Child child, int64_t deadline)
{
    Answer answer = {.child = child_finish(child, deadline, arena)};
    Strings lines = str_split(arena, answer.child.output, '\n');
    EACH (const String, line, lines)
        take_line(arena, &answer, *line);
    return answer;
}

int driver_seconds(int by_default)
{
    const char *setting = system_setting("CUWHY_PROBE_TIMEOUT");
    int seconds = setting ? str_number(setting) : 0;
    return seconds > 0 ? seconds : by_default;
}

static Libcuda libcuda_state(Arena *arena, const Answer *answer)
{
    Libcuda libcuda = {.state = LIBCUDA_BROKEN, .path = answer->path};
    if (answer->child.end == CHILD_HUNG && !answer->is_done) {
        libcuda.state = LIBCUDA_HANGS;
        libcuda.detail = arena_printf(arena, "It gave no answer within %d s.",
                                      driver_seconds(MAX_PROBE_SECONDS));
    } else if (!answer->is_done) {
        libcuda.state = LIBCUDA_CRASHES;
        libcuda.detail = answer->child.signal
                             ? arena_printf(arena, "Signal %d ended it.", answer->child.signal)
                             : "The process that asked it ended early, or could not be started.";
    } else if (answer->unloadable &&
               str_starts(answer->unloadable,
                          arena_printf(arena, "%s: cannot open", HOST.cuda_library))) {
        libcuda.state = LIBCUDA_MISSING;
    } else if (answer->unloadable) {
        libcuda.detail = arena_printf(arena, "The loader says: %s", answer->unloadable);
    } else if (answer->error) {
        libcuda.state = LIBCUDA_REFUSES;
        libcuda.error = answer->error > 0 ? answer->error : 0;
    } else if (answer->lacks) {
        libcuda.detail = arena_printf(arena, "It lacks the function %s.", answer->lacks);
    } else {
        libcuda.state = LIBCUDA_WORKS;
    }
    /* Without a path, a report would speak of libcuda.so.1. */
    if (!libcuda.path && HOST.loads_dlls)
        libcuda.path = HOST.cuda_library;
    return libcuda;
}

/* On Linux the real file is named like libcuda.so.535.161.07. */
static void inspect_libcuda(Arena *arena, const Answer *answer, bool is_wsl, Libcuda *libcuda)
{
    const char *real = libcuda->path ? file_real_path(arena, libcuda->path) : NULL;
    if (!real)
        return;
    const char *release = str_after(path_name(real), "libcuda.so.");
    libcuda->release = release && str_number(release) >= 100 ? release : NULL;
    libcuda->is_compat = str_glob_any("compat* *-compat*", path_name(path_parent(arena, real))) ||
                         has_section(real, ".note.cuda.fwd_compatibility");
    /* WSL2 finds it in Windows' own store, and a library that never names it does not need it. */
    libcuda->lacks_jit_library =
        answer->has_no_jit && !is_wsl &&
        !file_exists(path_join(arena, path_parent(arena, real), HOST.jit_library)) &&
        (libcuda->release || text_in_program(arena, real, HOST.jit_library));
}

static Driver driver_of(const Answer *cuda, const Answer *nvml, const Machine *machine)
{
    const char *release = nvml->release ? nvml->release : machine->libcuda.release;
    release = release ? release : machine->kernel_module;
    /* The library's own word decides, also where a compatibility copy is newer than the release. */
    if (version_known(cuda->cuda))
        return (Driver){.release = release, .cuda = cuda->cuda};
    return release ? catalog_driver(release) : (Driver){0};
}

static void find_gpus(Arena *arena, const Answer *cuda, const Answer *nvml, Machine *machine)
{
    const char *visible = machine->visible_devices;
    if (machine->libcuda.state == LIBCUDA_WORKS && cuda->gpus.count > 0) {
        machine->gpus = cuda->gpus;
        return;
    }
    Strings uuids = nvml->uuids;
    Gpus all = nvml->gpus.count ? nvml->gpus : kernel_gpus(arena, &uuids);
    machine->gpus = visible ? visible_gpus(arena, all, uuids, visible) : all;
    machine->hides_all_gpus =
        visible && machine->gpus.count == 0 && (all.count > 0 || hides_every_gpu(visible));
    if (machine->libcuda.state == LIBCUDA_WORKS) {
        machine->libcuda.state = LIBCUDA_REFUSES;
        machine->libcuda.error = ERROR_NO_DEVICE;
    }
}

Machine probe_machine(Arena *arena, const char *libcuda)
{
    /* Side by side and apart, so that one library's hang or crash does not cost the other's facts.
     */
    int64_t deadline = system_milliseconds() + (int64_t)driver_seconds(MAX_PROBE_SECONDS) * 1000;
    Child cuda_child = child_start(&ASK_LIBCUDA, libcuda ? libcuda : HOST.cuda_library);
    Child nvml_child = child_start(&ASK_NVML, HOST.nvml_library);
    Answer cuda = collect(arena, cuda_child, deadline);
    Answer nvml = collect(arena, nvml_child, deadline);

    Machine machine = {
        .libcuda = libcuda_state(arena, &cuda),
        .jit = jit_settings(),
        .is_container = kernel_is_container(arena),
        .is_wsl = kernel_is_wsl(arena),
        .library_path = arena_copy(arena, system_setting("LD_LIBRARY_PATH")),
        .kernel_module = kernel_module_release(arena),
        .visible_devices = arena_copy(arena, system_variable("CUDA_VISIBLE_DEVICES")),
    };
    inspect_libcuda(arena, &cuda, machine.is_wsl, &machine.libcuda);
    machine.driver = driver_of(&cuda, &nvml, &machine);
    find_gpus(arena, &cuda, &nvml, &machine);
    if (nvml.error == NVML_ERROR_LIB_RM_VERSION_MISMATCH &&
        machine.libcuda.state == LIBCUDA_REFUSES)
        machine.libcuda.detail = "NVML also reports a driver/library version mismatch.";
    return machine;
}

void probe_serve(Strings words)
{
    child_serve(&ASK_LIBCUDA, words);
    child_serve(&ASK_NVML, words);
}
