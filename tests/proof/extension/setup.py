"""A torch extension that leaves its targets to torch."""

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="scale-extension",
    version="1.0",
    ext_modules=[CUDAExtension("scale_extension", ["module.cpp", "scale.cu"])],
    cmdclass={"build_ext": BuildExtension},
)
