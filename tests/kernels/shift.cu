// A second source file, for fixtures with two containers.
extern "C" __global__ void shift(float *values)
{
    values[threadIdx.x] += 1.0f;
}

extern "C" int launch_shift(float *values)
{
    shift<<<1, 32>>>(values);
    return cudaGetLastError();
}
