#include "live/loading.h"

#include "base/text.h"
#include "catalog/refusals.h"
#include "formats/fatbin_layout.h"
#include "live/context.h"
#include "live/orders.h"
#include "os/file.h"

#include <stdlib.h>
#include <string.h>

#define LOG_SIZE 400
#define OPTION_COUNT 3
#define THREADS 32
#define FACTOR 7919U

typedef struct {
    char log[LOG_SIZE];
    int names[OPTION_COUNT];
    void *values[OPTION_COUNT];
} JitOptions;

typedef struct {
    FILE *out;
    Cuda cuda;
    JitOptions options;
    unsigned long long memory; /* on the GPU, once a kernel has needed it */
} Loader;

/* The driver writes into them. Code that only has to compile is not worth optimising. */
static JitOptions *fresh_options(JitOptions *options)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in pointers */
    void *log_size = (void *)(uintptr_t)(LOG_SIZE - 1);
    *options = (JitOptions){.names = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                                      CU_JIT_OPTIMIZATION_LEVEL},
                            .values = {options->log, log_size, NULL}};
    return options;
}

/* Each thread adds FACTOR times its number, and its architecture, to the number that it finds. */
static int launch(Loader *loader, void *module, int *arch)
{
    const Cuda *cuda = &loader->cuda;
    unsigned values[THREADS];
    unsigned factor = FACTOR;
    void *kernel = NULL;
    void *arguments[] = {&loader->memory, &factor};
    for (unsigned i = 0; i < THREADS; i++)
        values[i] = i * i;
    int error = cuda->cuModuleGetFunction(&kernel, module, "mark");
    error = error || loader->memory ? error : cuda->cuMemAlloc_v2(&loader->memory, sizeof values);
    error = error ? error : cuda->cuMemcpyHtoD_v2(loader->memory, values, sizeof values);
    error = error ? error
                  : cuda->cuLaunchKernel(kernel, 1, 1, 1, THREADS, 1, 1, 0, NULL, arguments, NULL);
    error = error ? error : cuda->cuMemcpyDtoH_v2(values, loader->memory, sizeof values);
    bool is_right = !error;
    for (unsigned i = 0; i < THREADS; i++)
        is_right &= values[i] == i * i + i * FACTOR + values[0];
    *arch = is_right && values[0] <= HIGHEST_ARCHITECTURE ? (int)values[0] : 0;
    return error;
}

/* `arch` is NULL to launch nothing. */
static int load(Loader *loader, const void *image, int *arch)
{
    void *module = NULL;
    JitOptions *options = fresh_options(&loader->options);
    int error = loader->cuda.cuModuleLoadDataEx(&module, image, OPTION_COUNT, options->names,
                                                options->values);
    if (error)
        return error;
    fputs("loaded\n", loader->out);
    error = arch ? launch(loader, module, arch) : 0;
    loader->cuda.cuModuleUnload(module);
    return error;
}

static int link_and_load(Loader *loader, Bytes inputs)
{
    const Cuda *cuda = &loader->cuda;
    if (!cuda->cuLinkCreate_v2 || !cuda->cuLinkAddData_v2 || !cuda->cuLinkComplete ||
        !cuda->cuLinkDestroy)
        return CUDA_ERROR_NOT_SUPPORTED;
    void *link = NULL;
    JitOptions *options = fresh_options(&loader->options);
    int error = cuda->cuLinkCreate_v2(OPTION_COUNT, options->names, options->values, &link);
    if (error)
        return error;
    while (!error && inputs.size > 0) {
        Bytes input = bytes_slice(inputs, 0, CONTAINER_HEADER_SIZE + bytes_u64(inputs, 8));
        error = cuda->cuLinkAddData_v2(link, CU_JIT_INPUT_FATBINARY, (void *)input.data, input.size,
                                       "input", 0, NULL, NULL);
        inputs = bytes_from(inputs, larger(input.size, 1));
    }
    void *cubin = NULL;
    size_t size = 0;
    error = error ? error : cuda->cuLinkComplete(link, &cubin, &size);
    error = error ? error : load(loader, cubin, NULL);
    cuda->cuLinkDestroy(link);
    return error;
}

static void tell_log(Loader *loader)
{
    char *log = loader->options.log;
    for (char *end = strchr(log, '\n'); end; end = strchr(end, '\n'))
        *end = ' ';
    if (*log)
        fprintf(loader->out, "log %s\n", log);
}

/* False if the context can no longer be trusted: a kernel's fault sticks to it. */
static bool carry_out(Loader *loader, Source spool, Order order)
{
    Arena scratch = {0};
    Bytes image;
    Error ignored;
    int arch = 0;
    int error = CUDA_ERROR_OUT_OF_MEMORY;
    *loader->options.log = 0;
    fputs("try\n", loader->out);
    if (source_load(spool, order.offset, order.size, "the code", &scratch, &image, &ignored))
        error = order.kind == ORDER_LINK
                    ? link_and_load(loader, image)
                    : load(loader, image.data, order.kind == ORDER_LAUNCH ? &arch : NULL);
    tell_log(loader);
    fprintf(loader->out, "end %d %d\n", error, arch);
    arena_free(&scratch);
    return order.kind != ORDER_LAUNCH || !error || catalog_refusal(error).about;
}

static bool serve(FILE *out, const char *argument, Arena *arena, Error *error)
{
    char *rest;
    int cc = (int)strtol(argument, &rest, 10);
    JitSettings jit = {.is_forced = strtol(rest, &rest, 10) != 0};
    jit.is_disabled = strtol(rest, &rest, 10) != 0;
    uint64_t start = strtoull(rest, &rest, 10);
    File spool;
    Bytes table;
    if (!file_open(str_skip_space(rest), &spool, error) ||
        !source_load(file_source(&spool), start, spool.size - start, "the orders", arena, &table,
                     error))
        return FAIL(error, "The code could not be handed over: %s.", error->message);
    const Order *orders = (const void *)table.data;
    size_t count = table.size / sizeof *orders;
    Loader loader = {.out = out};
    if (!context_open(cc, jit, count > 0 && orders->kind == ORDER_LAUNCH, &loader.cuda, error))
        return false;
    for (size_t i = 0; i < count && carry_out(&loader, file_source(&spool), orders[i]); i++)
        continue;
    return true;
}

static void load_code(FILE *out, const char *argument)
{
    Arena arena = {0};
    Error error;
    if (!serve(out, argument, &arena, &error))
        fprintf(out, "skip %.*s\n", (int)strcspn(error.message, "\n"), error.message);
    arena_free(&arena);
}

const NamedTask LOAD_CODE = {"--load-code", load_code};
