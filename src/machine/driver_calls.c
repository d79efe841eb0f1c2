#include "machine/driver_calls.h"

#include "base/text.h"
#include "machine/cuda_api.h"
#include "os/host.h"
#include "os/system.h"

#include <string.h>

#define NAME_SIZE 256

static void tell(FILE *out, const char *key, const char *value)
{
    fprintf(out, "%s %.*s\n", key, (int)strcspn(value, "\n"), value);
}

static void tell_gpu(FILE *out, int major, int minor, const char *name)
{
    bool is_sane = major > 0 && major < 100 && minor >= 0 && minor < 10;
    fprintf(out, "gpu %d %.*s\n", is_sane ? major * 10 + minor : 0, (int)strcspn(name, "\n"), name);
}

static bool require(FILE *out, bool is_there, const char *name)
{
    if (!is_there)
        tell(out, "lacks", name);
    return is_there;
}

#define REQUIRE(out, cuda, name) require(out, (cuda)->name != NULL, #name)

static bool succeeded(FILE *out, int status)
{
    if (status != 0)
        fprintf(out, "error %d\n", status);
    return status == 0;
}

static void list_cuda_devices(FILE *out, const Cuda *cuda)
{
    int count = 0;
    if (!REQUIRE(out, cuda, cuInit) || !succeeded(out, cuda->cuInit(0)) ||
        !REQUIRE(out, cuda, cuDeviceGetCount) || !REQUIRE(out, cuda, cuDeviceGet) ||
        !REQUIRE(out, cuda, cuDeviceGetName) || !REQUIRE(out, cuda, cuDeviceGetAttribute) ||
        !succeeded(out, cuda->cuDeviceGetCount(&count)))
        return;
    for (int i = 0; i < count && i < MOST_GPUS; i++) {
        int device = 0;
        int major = 0;
        int minor = 0;
        char name[NAME_SIZE] = {0};
        if (!succeeded(out, cuda->cuDeviceGet(&device, i)) ||
            !succeeded(out, cuda->cuDeviceGetAttribute(
                                &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)) ||
            !succeeded(out, cuda->cuDeviceGetAttribute(
                                &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)))
            return;
        cuda->cuDeviceGetName(name, sizeof name - 1, device);
        tell_gpu(out, major, minor, name);
    }
}

static void ask_libcuda(FILE *out, const char *name)
{
    Arena scratch = {0};
    Error error;
    SharedLibrary *library = library_open(name, &error);
    if (library) {
        tell(out, "path", library_path(&scratch, library));
        Cuda cuda = cuda_functions(library);
        int version = 0;
        if (REQUIRE(out, &cuda, cuDriverGetVersion) && cuda.cuDriverGetVersion(&version) == 0)
            fprintf(out, "cuda %d\n", version);
        list_cuda_devices(out, &cuda);
        if (HOST.jit_library && !library_open(HOST.jit_library, &error))
            tell(out, "no-jit", "");
    } else {
        tell(out, "unloadable", error.message);
    }
    tell(out, "done", "");
    arena_free(&scratch);
}

static void describe_nvml_device(FILE *out, const Nvml *nvml, void *device)
{
    char name[NAME_SIZE] = {0};
    char uuid[NAME_SIZE] = {0};
    int major = 0;
    int minor = 0;
    if (nvml->nvmlDeviceGetName)
        nvml->nvmlDeviceGetName(device, name, sizeof name - 1);
    if (nvml->nvmlDeviceGetCudaComputeCapability &&
        nvml->nvmlDeviceGetCudaComputeCapability(device, &major, &minor) != 0)
        major = 0;
    tell_gpu(out, major, minor, name);
    if (nvml->nvmlDeviceGetUUID && nvml->nvmlDeviceGetUUID(device, uuid, sizeof uuid - 1) == 0)
        tell(out, "uuid", uuid);
}

static void list_nvml_devices(FILE *out, const Nvml *nvml)
{
    unsigned count = 0;
    if (!nvml->nvmlDeviceGetCount_v2 || !nvml->nvmlDeviceGetHandleByIndex_v2 ||
        nvml->nvmlDeviceGetCount_v2(&count) != 0)
        return;
    for (unsigned i = 0; i < count && i < MOST_GPUS; i++) {
        /* The count includes GPUs that this user may not open. */
        void *device = NULL;
        if (nvml->nvmlDeviceGetHandleByIndex_v2(i, &device) == 0)
            describe_nvml_device(out, nvml, device);
    }
}

static void ask_nvml(FILE *out, const char *name)
{
    Error ignored;
    Nvml nvml = nvml_functions(library_open(name, &ignored));
    if (nvml.nvmlInit_v2 && succeeded(out, nvml.nvmlInit_v2())) {
        char release[NAME_SIZE] = {0};
        if (nvml.nvmlSystemGetDriverVersion &&
            nvml.nvmlSystemGetDriverVersion(release, sizeof release - 1) == 0)
            tell(out, "release", release);
        list_nvml_devices(out, &nvml);
    }
    tell(out, "done", "");
}

const NamedTask ASK_LIBCUDA = {"--ask-libcuda", ask_libcuda};
const NamedTask ASK_NVML = {"--ask-nvml", ask_nvml};
