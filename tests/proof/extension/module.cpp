// Just enough of torch that the library links to it.
#include <c10/cuda/CUDAFunctions.h>

extern "C" int device_count()
{
    return c10::cuda::device_count();
}
