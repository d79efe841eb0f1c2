// The fixtures' main source file: a template, so that there is a name to demangle.
template <typename T> __global__ void scale(T *values, T factor)
{
    values[threadIdx.x] *= factor;
}

extern "C" int launch_scale(float *values)
{
    scale<<<1, 32>>>(values, 2.0f);
    return cudaGetLastError();
}
