"""What counts is what will be loaded. Each rule has a twin in which it must not fire."""

import zipfile

import pytest
from harness import (
    FIXTURES,
    SITE,
    as_bytes,
    blamed,
    check,
    cuwhy,
    distribution,
    lay_out,
    report,
    shared_library,
    torch,
    venv,
)

WIDE = FIXTURES / "12.4-50_60_70_80_90_p90.so"
AMPERE = FIXTURES / "12.4-80_p80-packed.so"
CUDA_13 = FIXTURES / "13.2-80_p80.so"
KERNELS = FIXTURES / "12.4-80.o"
HOPPER = FIXTURES / "12.4-90a.cubin"


def doctor(tmp_path, *packages, gpu="7.5", driver="535"):
    return report("--env", venv(tmp_path / "env", *packages), "--gpu", gpu, "--driver", driver)


def package(name, files, *requirements, version="1"):
    made = distribution(name, version, files)
    (metadata,) = [path for path in made if path.endswith("METADATA")]
    made[metadata] += "".join(f"Requires-Dist: {line}\n" for line in requirements)
    return made


def with_extra(init, extra=AMPERE):
    files = {"p/__init__.py": init, "p/_C.abi3.so": WIDE, "p/ops/_fast.abi3.so": extra}
    return package("p", {**files, "p/ops/__init__.py": "", "p/ops/use.py": "from . import _fast\n"})


@pytest.mark.parametrize(
    ("init", "verdict"),
    [
        ("from . import _C\n", "partial"),
        ("def f():\n    from .ops import _fast\n", "partial"),
        ("try:\n    import p.ops._fast\nexcept ImportError:\n    pass\n", "partial"),
        ('"""Use it so:\nimport p.ops._fast\n"""\n# import p.ops._fast\n', "partial"),
        ("import os, p.ops._fast as f\n", "fails"),
        ("from .ops import (\n    use,  # one\n)\n", "fails"),
        ("from p.ops.use import *\r\n", "fails"),
        ("lib = ctypes.CDLL(\n    HERE / 'ops/_fast.abi3.so')\n", "fails"),
    ],
)
def test_an_extension_is_optional_unless_the_import_loads_it(init, verdict, tmp_path):
    parsed = doctor(tmp_path, with_extra(init))
    assert parsed["verdict"] == verdict
    assert "_fast" in parsed["findings"][0]["summary"] or verdict == "fails"
    with zipfile.ZipFile(tmp_path / "p.whl", "w") as wheel:
        for name, content in with_extra(init).items():
            wheel.writestr(name, as_bytes(content))
    assert check(tmp_path / "p.whl", "7.5", "535")["verdict"] == verdict


@pytest.mark.parametrize(
    ("small", "copies", "gpu", "verdict"),
    [
        ("_C.abi3.so", 64, "9.0", "partial"),
        ("_C.abi3.so", 64, "7.5", "fails"),
        ("_C.abi3.so", 16, "7.5", "partial"),
        ("libother.so", 16, "9.0", "fails"),
    ],
)
def test_the_largest_file_beside_a_module_for_this_gpu(small, copies, gpu, verdict, tmp_path):
    large = shared_library(tmp_path / "large", *[KERNELS] * copies, "-Wl,-z,muldefs")
    files = {"p/__init__.py": "", "p/_large.abi3.so": large, f"p/{small}": WIDE}
    assert doctor(tmp_path, package("p", files), gpu=gpu)["verdict"] == verdict


@pytest.mark.parametrize(
    ("order", "verdict"), [("wwwl", "partial"), ("wwl", "fails"), ("lwww", "fails")]
)
def test_a_few_kernels_that_start_at_a_later_minor(order, verdict, tmp_path):
    whole = (FIXTURES / "12.4-70_80.fatbin").read_bytes()
    assert whole[44] == 70
    parts = {"w": whole, "l": whole[:44] + bytes([75]) + whole[45:]}
    (tmp_path / "k.fatbin").write_bytes(b"".join(parts[each] for each in order))
    assert check(tmp_path / "k.fatbin", "7.0")["verdict"] == verdict


def test_an_extra_that_stops_at_the_driver_was_not_meant_to(tmp_path):
    assert (
        doctor(tmp_path, with_extra("from . import _C\n", CUDA_13), gpu="8.0")["verdict"] == "fails"
    )


def test_ptx_in_the_rest_does_not_show_that_it_was_built_for_a_gpu(tmp_path):
    made = with_extra("from . import _C\n", FIXTURES / "12.4-70_80.so")
    assert doctor(tmp_path, made, gpu="12.0", driver="580")["verdict"] == "fails"


@pytest.mark.parametrize(("is_linked", "verdict"), [(False, "partial"), (True, "fails")])
def test_a_library_that_is_opened_by_name_or_needed(is_linked, verdict, tmp_path):
    extra = shared_library(tmp_path / "libextra.so", KERNELS, "-Wl,-soname,libextra.so")
    front = shared_library(
        tmp_path / "front", *[extra] * is_linked, source='const char name[] = "libextra.so";'
    )
    files = {"p/__init__.py": "from . import _C\n", "p/_C.abi3.so": front, "p/libmain.so": WIDE}
    assert doctor(tmp_path, package("p", {**files, "p/libextra.so": extra}))["verdict"] == verdict


@pytest.mark.parametrize(
    ("text", "verdict"), [("", "runs"), ("def f():\n    load('libold.so')\n", "fails")]
)
def test_a_stray_library_in_a_package(text, verdict, tmp_path):
    files = {
        "p/__init__.py": f"from . import _C\n{text}",
        "p/_C.abi3.so": WIDE,
        "p/libold.so": CUDA_13,
    }
    assert doctor(tmp_path, package("p", files), gpu="8.0")["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "requirement", "python", "verdict"),
    [
        ("libblas.so.12", "numpy", "", "runs"),
        ("", "blas13; extra == 'gpu'", "", "runs"),
        ("", "blas13; sys_platform == 'win32'", "", "runs"),
        ("libblas.so.13", "numpy", "", "fails"),
        ("", "Blas13 (>=1) ; platform_system == 'Linux' and (os_name != 'nt')", "", "fails"),
        ("", "numpy", "def f():\n    CDLL('libblas.so.13')\n", "fails"),
    ],
)
def test_a_library_counts_if_something_requires_or_names_it(
    name, requirement, python, verdict, tmp_path
):
    front = shared_library(tmp_path / "front", source=f'const char name[] = "{name}";')
    files = {"app/__init__.py": python, "app/_C.abi3.so": WIDE, "app/_load.abi3.so": front}
    library = package("blas13", {"vendor/lib/libblas.so.13": CUDA_13})
    assert (
        doctor(tmp_path, package("app", files, requirement), library, gpu="8.0")["verdict"]
        == verdict
    )


@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize(
    ("old", "requirement", "verdict"),
    [
        (True, "rand12", "runs"),
        (True, "numpy", "runs"),
        (True, "rand13", "fails"),
        (False, "numpy", "fails"),
    ],
)
def test_of_two_libraries_with_one_name(old, requirement, verdict, is_linked, tmp_path):
    stub = shared_library(tmp_path / "stub", "-Wl,-soname,librand.so.10")
    source = "int nothing;" if is_linked else 'const char name[] = "librand.so.10";'
    front = shared_library(tmp_path / "front", *[stub] * is_linked, source=source)
    files = {"app/__init__.py": "", "app/_C.abi3.so": WIDE, "app/_load.abi3.so": front}
    packages = [
        package("app", files, requirement),
        package("rand13", {"new/librand.so.10": CUDA_13}),
    ]
    packages += [package("rand12", {"old/librand.so.10": WIDE})] * old
    assert doctor(tmp_path, *packages, gpu="8.0")["verdict"] == verdict


def test_a_leftover_keeps_no_other_in_use_and_alone_it_is_judged(tmp_path):
    libraries = [package("a", {"liba.so.1": CUDA_13}, "b"), package("b", {"libb.so.1": CUDA_13})]
    assert blamed(doctor(tmp_path, *libraries, gpu="8.0")) == ["a", "b"]
    app = package("app", {"app/__init__.py": "", "app/_C.abi3.so": WIDE})
    assert doctor(tmp_path, app, *libraries, gpu="8.0")["verdict"] == "runs"


@pytest.mark.parametrize(
    ("init", "requirement", "verdict"),
    [("", "side", "partial"), ("import side\n", "side", "fails"), ("", "numpy", "fails")],
)
def test_a_dependency_that_its_user_starts_without(init, requirement, verdict, tmp_path):
    side = package("side", {"side/__init__.py": "from . import _C\n", "side/_C.abi3.so": AMPERE})
    app = package("app", {"app/__init__.py": init, "app/_C.abi3.so": WIDE}, requirement)
    assert doctor(tmp_path, app, side)["verdict"] == verdict


@pytest.mark.parametrize(
    ("init", "requirements", "verdict"),
    [
        ("", ["side", "core"], "partial"),
        ("", ["middle", "core"], "partial"),
        ("import side\n", ["side", "core"], "fails"),
        ("import middle\n", ["middle", "core"], "fails"),
        ("", ["side", "torch"], "fails"),
        ("", ["core"], "fails"),
    ],
)
def test_an_application_whose_kernels_are_all_in_dependencies(
    init, requirements, verdict, tmp_path
):
    side = package("side", {"side/__init__.py": "from . import _C\n", "side/_C.abi3.so": AMPERE})
    middle = package("middle", {"middle.py": "import side\n"}, "side")
    core = package("core", {"core/__init__.py": "", "core/_C.abi3.so": WIDE})
    app = package("app", {"app/__init__.py": init}, *requirements)
    assert doctor(tmp_path, app, side, middle, core, torch())["verdict"] == verdict


def test_the_package_with_the_most_kernels_is_blamed_first(tmp_path):
    large = shared_library(tmp_path / "large", *[KERNELS] * 3, "-Wl,-z,muldefs")
    codes = {"a": AMPERE, "b": AMPERE, "c": large}
    packages = [package(name, {f"{name}/_C.abi3.so": code}) for name, code in codes.items()]
    assert blamed(doctor(tmp_path, *packages)) == ["c", "a", "b"]


@pytest.mark.parametrize(("folder", "verdict"), [("tests/data", "runs"), ("data", "fails")])
def test_test_data(folder, verdict, tmp_path):
    data = package("n", {"n/__init__.py": "", f"n/{folder}/k.ptx": FIXTURES / "12.4-p89.ptx"})
    assert doctor(tmp_path, torch(), data)["verdict"] == verdict


@pytest.mark.parametrize(
    ("init", "verdict"), [("def f():\n    load('k.ptx')\n", "runs"), ("load('k.ptx')\n", "fails")]
)
def test_a_loose_kernel_behind_an_option(init, verdict, tmp_path):
    files = {"p/__init__.py": init, "p/_C.abi3.so": WIDE, "p/k.ptx": FIXTURES / "12.4-p89.ptx"}
    assert doctor(tmp_path, package("p", files), gpu="8.9")["verdict"] == verdict


def test_kernels_for_single_gpus_alone_settle_nothing(tmp_path):
    jit = package("jit", {"jit/__init__.py": "", "jit/k.cubin": HOPPER})
    assert doctor(tmp_path, jit)["verdict"] == "unknown"
    assert doctor(tmp_path, jit, torch())["verdict"] == "runs"


@pytest.mark.parametrize(
    ("fixture", "verdict"),
    [("12.4-80_p80-rdc.o", "runs"), ("12.4-lto80.fatbin", "runs"), ("12.4-80.fatbin", "fails")],
)
def test_an_input_to_a_link_at_run_time(fixture, verdict, tmp_path):
    inputs = package("p", {"p/__init__.py": "", "p/shim.bin": FIXTURES / fixture})
    assert doctor(tmp_path, torch(), inputs)["verdict"] == verdict


@pytest.mark.parametrize(("cuda", "verdict"), [(None, "runs"), ("12.4", "runs"), ("13.0", "fails")])
def test_siblings_for_cuda_majors(cuda, verdict, tmp_path):
    both = package("p", {"p/__init__.py": "", "p/cu12/libk.so": WIDE, "p/cu13/libk.so": CUDA_13})
    assert doctor(tmp_path, both, *[torch(cuda=cuda)] * bool(cuda), gpu="8.0")["verdict"] == verdict


@pytest.mark.parametrize(("other", "verdict"), [("p-cu12", "runs"), ("q-cu12", "fails")])
def test_siblings_in_two_packages(other, verdict, tmp_path):
    new = package("p-cu13", {"p_cu13/__init__.py": "", "p_cu13/_C.abi3.so": CUDA_13})
    old = package(other, {"p_cu12/__init__.py": "", "p_cu12/_C.abi3.so": WIDE})
    assert doctor(tmp_path, new, old, gpu="8.0")["verdict"] == verdict


def test_siblings_for_gpus(tmp_path):
    lay_out(tmp_path, {"k_sm80.cubin": FIXTURES / "12.4-80.cubin", "k_sm90a.cubin": HOPPER})
    assert [check(tmp_path, gpu)["verdict"] for gpu in ("8.6", "9.0", "7.5")] == [
        "runs",
        "runs",
        "fails",
    ]
    lay_out(tmp_path, {"other_sm90a.cubin": HOPPER})
    assert check(tmp_path, "8.6")["verdict"] == "fails"


def test_folders_above_the_given_ones_make_no_siblings(tmp_path):
    lay_out(tmp_path, {"sm80/app/k.cubin": FIXTURES / "12.4-80.cubin", "sm90/app/k.cubin": HOPPER})
    assert check(tmp_path, "8.0")["verdict"] == "runs"
    assert check(tmp_path / "sm80/app", "8.0", None, tmp_path / "sm90/app")["verdict"] == "fails"


@pytest.mark.parametrize("above", ["cuda_v12", "ollama/mlx_cuda", "sgl_kernel/sm90", "cu12/sm_75"])
@pytest.mark.parametrize(("init", "verdict"), [("", "partial"), ("import p.ops.use\n", "fails")])
def test_folders_above_an_environment_change_nothing(above, init, verdict, tmp_path):
    assert doctor(tmp_path / above, with_extra(init))["verdict"] == verdict


def test_a_module_that_two_packages_import_counts_for_both(tmp_path):
    first = package("a", {"a/__init__.py": "import shared\n", "a/_C.abi3.so": WIDE})
    files = {"z/__init__.py": "import shared\n", "z/_C.abi3.so": WIDE, "z/_x.abi3.so": AMPERE}
    for text, verdict in (("import a, z._x\n", "fails"), ("import a, z\n", "partial")):
        shared = package("shared", {"shared.py": text})
        assert doctor(tmp_path, first, shared, package("z", files))["verdict"] == verdict


@pytest.mark.parametrize("padding", [0, *range(128 * 1024 - 13, 128 * 1024 - 8)])
def test_each_named_library_is_found_anywhere_in_a_file(padding, tmp_path):
    python = "#" * padding + "\nCDLL('libfft.so.13')\nCDLL('libz.so.13')\n"
    app = package("app", {"app/__init__.py": "", "app/use.py": python, "app/_C.abi3.so": WIDE})
    libraries = [package(name, {f"lib{name}.so.13": CUDA_13}) for name in ("blas", "fft", "z")]
    assert sorted(blamed(doctor(tmp_path, app, *libraries, gpu="8.0"))) == ["fft", "z"]


GUARDED = "try:\n    from . import _C\nexcept ImportError:\n    pass\n"


def on_torch(init=f"import torch\n{GUARDED}", modules=40, requires="torch", code=AMPERE):
    files = {f"q/m{i}.py": "" for i in range(modules)}
    return package("q", {**files, "q/__init__.py": init, "q/_C.abi3.so": code}, requires)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, "partial"),
        ({"code": CUDA_13}, "partial"),
        ({"init": "import torch\nfrom . import _C\n"}, "fails"),
        ({"init": GUARDED}, "fails"),
        ({"modules": 5}, "fails"),
        ({"requires": "torch==2.1.2"}, "fails"),
    ],
)
def test_a_few_kernels_in_a_package_that_works_through_torch(change, verdict, tmp_path):
    assert doctor(tmp_path, torch(), on_torch(**change))["verdict"] == verdict


@pytest.mark.parametrize(
    ("init", "verdict"),
    [
        ("import torch\nfrom .backends import cuda, eager\n", "partial"),
        ("import torch\nfrom .backends import cuda\n", "fails"),
        ("from .backends import cuda, eager\n", "fails"),
    ],
)
def test_a_cuda_backend_beside_one_on_torch(init, verdict, tmp_path):
    files = {"q/backends/cuda/__init__.py": GUARDED, "q/backends/cuda/_C.abi3.so": CUDA_13}
    kitchen = package("q", {**files, "q/__init__.py": init, "q/backends/eager/__init__.py": ""})
    assert doctor(tmp_path, torch(), kitchen)["verdict"] == verdict


@pytest.mark.parametrize(
    ("start", "verdict"),
    [(b"\xed\x43\x4e\x7f", "runs"), (b"BC\xc0\xde", "runs"), (b"\xed\x43\x4e\0", "unknown")],
)
def test_a_link_input_under_the_name_of_a_fatbin(start, verdict, tmp_path):
    inputs = package("p", {"p/libdevice.ltoir.fatbin": start + bytes(range(256))})
    assert doctor(tmp_path, torch(), inputs)["verdict"] == verdict


def test_such_a_package_is_in_doubt_until_torch_is_seen(tmp_path):
    with zipfile.ZipFile(tmp_path / "q.whl", "w") as wheel:
        for name, content in on_torch().items():
            wheel.writestr(name, as_bytes(content))
    assert [check(tmp_path / "q.whl", gpu)["verdict"] for gpu in ("7.5", "8.0")] == [
        "unknown",
        "runs",
    ]


@pytest.mark.parametrize(("version", "verdict"), [("0.0.30", "fails"), ("0.0.33", "jit")])
def test_a_row_holds_for_its_versions(version, verdict, tmp_path):
    files = {"xformers/_C.so": WIDE, "xformers/flash_attn_3/_C.so": HOPPER}
    assert (
        doctor(tmp_path, package("xformers", files, version=version), gpu="12.0", driver="580")[
            "verdict"
        ]
        == verdict
    )


def test_a_name_gives_only_a_floor(tmp_path):
    sage = package("sage", {"s/_fused.so": WIDE, "s/_qattn_sm89.so": FIXTURES / "12.4-70_80.so"})
    assert doctor(tmp_path, sage, gpu="6.1")["verdict"] == "runs"
    assert doctor(tmp_path, sage, gpu="12.0", driver="580")["verdict"] == "fails"


@pytest.mark.parametrize(
    ("pin", "links", "verdict"),
    [
        ("==2.5.1", True, "fails"),
        (">=2.9", True, "fails"),
        ("==2.8.1", True, "runs"),
        (">=2.4,<3", True, "runs"),
        ("==2.5.1", False, "runs"),
    ],
)
def test_an_extension_whose_pin_on_torch_no_longer_holds(pin, links, verdict, tmp_path):
    stub = shared_library(tmp_path / "stub", "-Wl,-soname,libtorch.so")
    extension = shared_library(tmp_path / "ext", KERNELS, *[stub] * links)
    packages = torch("2.8.0+cu128"), package("ext", {"ext/_C.so": extension}, f"torch{pin}")
    assert doctor(tmp_path, *packages, gpu="8.0")["verdict"] == verdict


def test_metadata_that_cannot_be_read_is_named(tmp_path):
    prefix = venv(tmp_path, torch())
    lay_out(prefix / SITE, {"torch-2.1.2.dist-info/METADATA": b"\0\1\2"})
    assert "METADATA, since it has no Name" in " ".join(
        cuwhy("--env", prefix, "--gpu=8.0").stdout.split()
    )


@pytest.mark.parametrize(("gpu", "verdict"), [("7.5", "partial"), ("8.0", "fails")])
def test_a_dependency_behind_the_driver_is_an_extra_only_if_it_lacks_the_gpu(
    gpu, verdict, tmp_path
):
    side = package("side", {"side/__init__.py": "from . import _C\n", "side/_C.abi3.so": CUDA_13})
    app = package("app", {"app/__init__.py": "", "app/_C.abi3.so": WIDE}, "side")
    assert doctor(tmp_path, app, side, gpu=gpu)["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "init", "code", "verdict"),
    [
        ("nixl", "", AMPERE, "partial"),
        ("nixl", "from . import nixl_ep_cpp\n", AMPERE, "fails"),
        ("nixl", "", CUDA_13, "fails"),
        ("nvidia-plug-ins", "", AMPERE, "fails"),
    ],
)
def test_a_package_whose_only_kernels_are_optional(name, init, code, verdict, tmp_path):
    made = package(name, {"p/__init__.py": init, "p/nixl_ep_cpp.abi3.so": code})
    assert doctor(tmp_path, made)["verdict"] == verdict


@pytest.mark.parametrize(
    ("user", "requirement", "library", "verdict"),
    [
        ("app", "torch", "12.4-50_60_70_80_90_p90.so", "partial"),
        ("app", "triton; extra == 'fast'", "12.4-50_60_70_80_90_p90.so", "partial"),
        ("openai-whisper", "triton", "12.4-50_60_70_80_90_p90.so", "partial"),
        ("app", "triton>=3", "12.4-50_60_70_80_90_p90.so", "fails"),
        ("vllm", "torch", "12.4-50_60_70_80_90_p90.so", "fails"),
        ("app", "torch", "12.4-70_80.so", "fails"),
    ],
)
def test_a_triton_that_lacks_the_gpu_beside_torch(user, requirement, library, verdict, tmp_path):
    ptxas = "triton/backends/nvidia/bin/ptxas"
    triton = distribution("triton", "3.4.0", {ptxas: "Cuda compilation tools, release 12.8,"})
    prefix = venv(tmp_path, torch(library=library), triton, package(user, {}, requirement))
    (prefix / SITE / ptxas).chmod(0o755)
    parsed = report("--env", prefix, "--gpu", "12.1", "--driver", "580")
    (finding,) = [each for each in parsed["findings"] if each["package"]["name"] == "triton"]
    assert parsed["verdict"] == finding["verdict"] == verdict
    assert "TRITON_PTXAS_PATH" in str(finding["fixes"])
    assert ("torch.compile" in str(finding["notes"])) == (verdict == "partial")
