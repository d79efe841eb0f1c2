// Launches the kernels of tests/kernels as a user's program would, and checks their numbers.
// It stops at the first error. With an argument it leaves out those of the second source file.
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime_api.h>

extern "C" int launch_scale(float *values);
extern "C" __attribute__((weak)) int launch_shift(float *values);

static void check(int status, const char *step)
{
    if (status == 0)
        return;
    printf("%s %d\n", step, status);
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(static_cast<cudaError_t>(status)));
    exit(1);
}

int main(int argc, char **)
{
    float value = 3;
    float *values = nullptr;
    bool shifts = launch_shift && argc == 1;
    check(cudaMalloc(reinterpret_cast<void **>(&values), 32 * sizeof value), "start");
    check(cudaMemcpy(values, &value, sizeof value, cudaMemcpyHostToDevice), "start");
    check(launch_scale(values), "first");
    check(shifts ? launch_shift(values) : 0, "second");
    check(cudaMemcpy(&value, values, sizeof value, cudaMemcpyDeviceToHost), "end");
    puts(value == (shifts ? 7 : 6) ? "right 0" : "wrong 0");
    return 0;
}
