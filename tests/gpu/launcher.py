"""Launches the kernel `which` of each container in a folder, with none of cuwhy's code.

Prints, for each, the driver's error and the number that the kernel wrote.
"""

import json
import sys
from ctypes import CDLL, addressof, byref, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path


def launch(cuda, image, memory):
    module, kernel, value = c_void_p(), c_void_p(), c_uint()
    if error := cuda.cuModuleLoadData(byref(module), image):
        return error, None
    arguments = (c_void_p * 1)(addressof(memory))
    error = (
        cuda.cuModuleGetFunction(byref(kernel), module, b"which")
        or cuda.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, None, arguments, None)
        or cuda.cuMemcpyDtoH_v2(byref(value), memory, c_size_t(4))
    )
    cuda.cuModuleUnload(module)
    return error, None if error else value.value


def main():
    cuda, context, memory = CDLL("libcuda.so.1"), c_void_p(), c_uint64()
    assert not (
        cuda.cuInit(0)
        or cuda.cuDevicePrimaryCtxRetain(byref(context), 0)
        or cuda.cuCtxSetCurrent(context)
        or cuda.cuMemAlloc_v2(byref(memory), c_size_t(4))
    )
    paths = sorted(Path(sys.argv[1]).iterdir())
    json.dump([launch(cuda, path.read_bytes(), memory) for path in paths], sys.stdout)


if __name__ == "__main__":
    main()
