"""The loader's rules, and the toolkit's libraries."""

import struct

import pytest
from harness import (
    FIXTURES,
    SITE,
    check,
    cuwhy,
    distribution,
    lay_out,
    outcome,
    report,
    shared_library,
    standin,
    torch,
    venv,
)

FITS = FIXTURES / "12.4-50_60_70_80_90_p90.so"
UNFIT = FIXTURES / "12.4-70_80.so"
KERNELS = FIXTURES / "12.4-80.o"
RPATH, RUNPATH = "-Wl,--disable-new-dtags,-rpath,", "-Wl,--enable-new-dtags,-rpath,"


def needing(path, name, *options, **more):
    """A library that needs `name`."""
    dummy = shared_library(path.parent / "dummy", f"-Wl,-soname,{name}")
    shared_library(path, dummy, *options, **more)
    dummy.unlink()
    return path


def here(*arguments, gpu="6.1 Tesla P40", path=None, **more):
    env = standin([gpu], **more)
    env["LD_LIBRARY_PATH"] = f"{env['LD_LIBRARY_PATH']}:{path or '/no/such'}"
    return report(*arguments, env=env)


@pytest.fixture
def copies(tmp_path):
    return lay_out(tmp_path, {"good/libk.so": FITS, "bad/libk.so": UNFIT})


def test_rpath_beats_the_variable_which_beats_runpath(copies):
    by_rpath = needing(copies / "a.so", "libk.so", RPATH + "$ORIGIN/good")
    by_runpath = needing(copies / "b.so", "libk.so", RUNPATH + "${ORIGIN}/good")
    assert here("check", by_rpath, path=copies / "bad")["verdict"] == "runs"
    assert here("check", by_runpath, path=copies / "bad")["verdict"] == "fails"
    assert here("check", by_runpath)["verdict"] == "runs"


def test_the_loaders_other_tokens_and_separators(copies):
    lay_out(copies, {"x86_64/lib64/libk.so": UNFIT, "aarch64/lib64/libk.so": UNFIT})
    by_tokens = needing(copies / "a.so", "libk.so", RUNPATH + "$ORIGIN/$PLATFORM/${LIB}")
    by_name = needing(copies / "b.so", "$ORIGIN/bad/libk.so")
    plain = needing(copies / "c.so", "libk.so")
    assert check(by_tokens, "6.1")["verdict"] == check(by_name, "6.1")["verdict"] == "fails"
    assert here("check", plain, path="/no/such;$ORIGIN/good")["verdict"] == "runs"


def test_rpath_is_inherited_and_runpath_is_not(copies):
    middle = needing(copies / "bad/libmid.so", "libk.so")
    top = needing(copies / "top.so", "libmid.so", RPATH + "$ORIGIN/bad")
    (finding,) = here("check", top)["findings"]
    assert (finding["chain"], finding["path"]) == (
        [str(top), str(middle)],
        str(copies / "bad/libk.so"),
    )
    assert "top.so -> libmid.so -> libk.so" in cuwhy("check", top, "--gpu", "6.1").stdout
    parsed = here("check", needing(top, "libmid.so", RUNPATH + "$ORIGIN/bad"))
    assert parsed["verdict"] == "no-cuda" and "libk.so" in parsed["not_checked"][0]


def test_a_library_for_another_processor_is_passed_over(copies):
    lay_out(copies, {"arm/libk.so": FIXTURES / "12.4-80-arm.so"})
    user = needing(copies / "a.so", "libk.so", RPATH + "$ORIGIN/arm:$ORIGIN/good")
    assert here("check", user)["verdict"] == "runs"


def test_ld_so_cache(copies):
    strings = b"libk.so\0/bad/libk.so\0"
    header = b"glibc-ld.so.cache1.1" + struct.pack("<II20x", 1, len(strings))
    lay_out(copies, {"etc/ld.so.cache": header + struct.pack("<III12x", 0x303, 72, 80) + strings})
    assert (
        here("check", needing(copies / "a.so", "libk.so"), CUWHY_SYSROOT=copies)["verdict"]
        == "fails"
    )


def test_libraries_that_need_each_other(tmp_path):
    needing(tmp_path / "a.so", "b.so", RPATH + "$ORIGIN")
    needing(tmp_path / "b.so", "a.so", KERNELS, RPATH + "$ORIGIN")
    assert len(here("check", tmp_path / "a.so")["findings"]) == 1


def test_a_described_machine_has_no_libraries_of_this_one(copies):
    user = needing(copies / "a.so", "libk.so", RPATH + str(copies / "bad"))
    assert check(user, "6.1")["verdict"] == "fails"
    parsed = check(needing(user, "libk.so"), "6.1", env={"LD_LIBRARY_PATH": copies / "bad"})
    assert parsed["verdict"] == "no-cuda" and "libk.so" in parsed["not_checked"][0]
    assert check("12.4-52_p52_61_p61_70_p70.exe", "6.1")["verdict"] == "runs"


def test_a_missing_runtime(tmp_path):
    program = FIXTURES / "12.4-52_p52_61_p61_70_p70.exe"
    parsed = here("check", program)
    assert outcome(parsed) == ("fails", None, "toolkit-library")
    assert "libcudart.so.12" in parsed["findings"][0]["summary"]
    shared_library(tmp_path / "libcudart.so.12")
    assert here("check", program, path=tmp_path)["verdict"] == "runs"


def test_what_torch_preloads_is_not_missing(tmp_path):
    site = venv(tmp_path, torch(), distribution("ext", "1", {"ext.so": ""})) / SITE
    extension = needing(site / "ext.so", "libcudart.so.12", KERNELS)
    needing(site / "binding.so", "libcudnn.so.8")
    for arguments in (["--env", tmp_path], ["check", extension]):
        assert outcome(here(*arguments, gpu="8.0 A100"))[2] == "toolkit-library"
    shared_library(site / "nvidia/cuda_runtime/lib/libcudart.so.12")
    for arguments in (["--env", tmp_path], ["check", extension]):
        assert outcome(here(*arguments, gpu="8.0 A100")) == ("runs", None, None)


@pytest.mark.parametrize(("version", "is_shadowed"), [("2.1.2", True), ("2.7.1", False)])
def test_an_older_nvjitlink_on_the_library_path(version, is_shadowed, tmp_path):
    site = venv(tmp_path / "env", torch(version)) / SITE
    own = shared_library(
        site / "nvidia/nvjitlink/lib/libnvJitLink.so.12", source="int __nvJitLinkCreate_12_1;"
    )
    shared_library(tmp_path / "system/libnvJitLink.so.12", source="int __nvJitLinkCreate_12_0;")
    uses = "extern int __nvJitLinkCreate_12_1; int *use = &__nvJitLinkCreate_12_1;"
    options = [KERNELS, RUNPATH + "$ORIGIN/../../nvjitlink/lib"]
    needing(site / "nvidia/cusparse/lib/libcusparse.so.12", own.name, *options, source=uses)
    needing(site / "torch/lib/libtorch_python.so", "libcusparse.so.12")
    needing(site / "torch/_C.so", "libtorch_python.so", RPATH + "$ORIGIN/lib")

    def doctor(path):
        return here("--env", tmp_path / "env", gpu="8.0 A100", path=path)

    assert doctor(None)["verdict"] == "runs"
    parsed = doctor(tmp_path / "system")
    assert parsed["verdict"] == ("fails" if is_shadowed else "runs")
    if is_shadowed:
        finding = parsed["findings"][0]
        assert (
            finding["cause"] == "toolkit-library" and "__nvJitLinkCreate_12_1" in finding["needs"]
        )
        assert str(own.parent) in finding["fixes"][0]["command"]
        assert doctor(f"{own.parent}:{tmp_path}/system")["verdict"] == "runs"


def test_a_search_path_of_bazels_length(tmp_path):
    path = shared_library(tmp_path / "a.so", f"-Wl,-rpath,{'$ORIGIN/../_solib/x:' * 1500}")
    assert check(path, "8.6")["verdict"] == "no-cuda"


def with_binding(root, library, *requirements, start="from . import _C\n", core_needs=None):
    """A package whose small binding needs a library of which the system has a copy that misfits."""
    files = {"gpu/__init__.py": start, "gpu/_C.so": FITS, "gpu/bind.abi3.so": ""}
    made = distribution("gpu", "1", files)
    made["gpu-1.dist-info/METADATA"] += "".join(f"Requires-Dist: {r}\n" for r in requirements)
    site = venv(root / "env", made) / SITE
    needing(site / "gpu/bind.abi3.so", library)
    if core_needs:
        needing(site / "gpu/_C.so", core_needs, KERNELS)
    lay_out(root / "system", {library: FIXTURES / "12.4-53_62_70_87.so"})
    return site


def on_ampere(root):
    return here("--env", root / "env", gpu="8.0 A100", path=root / "system")


@pytest.mark.parametrize(
    "requirement, verdict", [("cuda-pathfinder", "runs"), ("numpy", "partial")]
)
def test_pathfinder_takes_a_wheels_copy_first(requirement, verdict, tmp_path):
    site = with_binding(tmp_path, "libcurand.so.10", requirement)
    lay_out(site, {"nvidia/curand/lib/libcurand.so.10": FITS})
    assert on_ampere(tmp_path)["verdict"] == verdict


@pytest.mark.parametrize(
    "package, verdict",
    [
        ({}, "partial"),
        ({"start": "from . import _C, bind\n"}, "fails"),
        ({"core_needs": "libnccl.so.2"}, "fails"),
    ],
)
def test_a_systems_library_behind_a_binding_fails_only_if_it_is_sure_to_load(
    package, verdict, tmp_path
):
    with_binding(tmp_path, "libnccl.so.2", **package)
    parsed = on_ampere(tmp_path)
    assert parsed["verdict"] == verdict
    assert parsed["findings"][0]["summary"].startswith(
        "gpu 1 runs" if verdict == "partial" else "libnccl"
    )


@pytest.mark.parametrize(
    ("name", "opens", "present", "expected"),
    [
        ("libctranslate2-1a2b.so.4", "12", {}, "toolkit-library"),
        ("libctranslate2-1a2b.so.4", "12", {"libcublas.so.13": FITS}, "toolkit-library"),
        ("libctranslate2-1a2b.so.4", "12", {"libcublas.so.12": FITS}, None),
        ("libctranslate2-1a2b.so.4", "11", {"libcublas.so.11": FITS}, None),
        ("libctranslate2-1a2b.so.4", "", {}, None),
        ("libother.so", "12", {}, None),
    ],
)
def test_a_library_that_is_opened_for_the_main_work(name, opens, present, expected, tmp_path):
    source = f'const char name[] = "libcublas.so.{opens}";'
    user = shared_library(tmp_path / "app" / name, KERNELS, source=source)
    parsed = here("check", user.parent, gpu="8.0 A100", path=lay_out(tmp_path / "lib", present))
    assert (parsed["verdict"], outcome(parsed)[2]) == ("fails" if expected else "runs", expected)
    assert len(parsed["files"]) == 1 + (f"libcublas.so.{opens}" in present)
    assert check(user.parent, "8.0")["verdict"] == "runs"


OPENED = {
    "cublas": "libcublas.so.12",
    "cudnn": "libcudnn.so.9",
    "cufft": "libcufft.so.11",
    "cusolver": "libcusolver.so.11",
}


def tensorflow_env(root, looks_in, *others):
    paths = ":".join(f"$ORIGIN/../nvidia/{name}/lib" for name in looks_in)
    opener = shared_library(root / "framework.so", RUNPATH + paths)
    libraries = {"libtensorflow_framework.so.2": opener, "libtensorflow_cc.so.2": FITS}
    files = distribution(
        "tensorflow", "2.19.0", {f"tensorflow/{k}": v for k, v in libraries.items()}
    )
    files["tensorflow-2.19.0.dist-info/METADATA"] += "".join(
        f"Requires-Dist: nvidia-{name}-cu12 ; extra == 'and-cuda'\n" for name in OPENED
    )
    return venv(root / "env", files, *others)


def install_opened(env):
    lay_out(env / SITE, {f"nvidia/{name}/lib/{file}": FITS for name, file in OPENED.items()})


def test_tensorflow_without_its_libraries(tmp_path):
    env = tensorflow_env(tmp_path, OPENED)
    other_major = lay_out(tmp_path / "lib", {"libcublas.so.13": FITS})
    parsed = here("doctor", "--env", env, gpu="8.0 A100", path=other_major)
    assert (parsed["verdict"], outcome(parsed)[2]) == ("fails", "toolkit-library")
    assert parsed["plan"]["requirements"] == ["tensorflow[and-cuda]==2.19.0"]
    install_opened(env)
    assert here("doctor", "--env", env, gpu="8.0 A100")["verdict"] == "runs"


def test_tensorflow_needs_a_cudnn_of_whatever_major(tmp_path):
    env = tensorflow_env(tmp_path, OPENED)
    install_opened(env)
    cudnn = next(env.rglob("libcudnn.so.9"))
    cudnn = cudnn.rename(cudnn.with_suffix(".8"))
    assert here("doctor", "--env", env, gpu="8.0 A100")["verdict"] == "runs"
    cudnn.unlink()
    (finding,) = here("doctor", "--env", env, gpu="8.0 A100")["findings"]
    assert finding["verdict"] == "fails" and " needs libcudnn, " in finding["summary"]


def test_only_the_libraries_of_an_extra_that_brings_more(tmp_path):
    env = tensorflow_env(tmp_path, OPENED)
    with next(env.rglob("METADATA")).open("a") as metadata:
        metadata.write('Requires-Dist: tensorrt==8.5.3.1; extra == "and-cuda"\n')
    plan = here("doctor", "--env", env, gpu="8.0 A100")["plan"]
    assert plan["requirements"] == [f"nvidia-{name}-cu12" for name in OPENED]


def test_a_tensorflow_that_does_not_look_in_one_wheel(tmp_path):
    env = tensorflow_env(tmp_path, ["cublas", "cudnn", "cufft"])
    install_opened(env)
    parsed = here("doctor", "--env", env, gpu="8.0 A100")
    assert parsed["verdict"] == "fails"
    folders = ":".join(str(env / SITE / "nvidia" / name / "lib") for name in OPENED)
    assert f"LD_LIBRARY_PATH={folders}" in parsed["findings"][0]["fixes"][0]["command"]
    assert here("doctor", "--env", env, gpu="8.0 A100", path=folders)["verdict"] == "runs"


@pytest.mark.parametrize("has_wheels_out_of_its_sight", [False, True])
def test_tensorflow_may_take_the_libraries_of_conda(tmp_path, has_wheels_out_of_its_sight):
    env = tensorflow_env(tmp_path, ["cublas"])
    if has_wheels_out_of_its_sight:
        install_opened(env)
    lay_out(env, {"conda-meta/history": "", **{f"lib/{file}": FITS for file in OPENED.values()}})
    assert here("doctor", "--env", env, gpu="8.0 A100")["verdict"] == "runs"


def jax_env(root, version="0.10.2"):
    files = {"_versions.so": shared_library(root / "versions.so"), "_linalg.so": FITS}
    files = {f"jax_cuda12_plugin/{name}": file for name, file in files.items()}
    plugin = distribution("jax-cuda12-plugin", version, files)
    needs = [f"jax-cuda12-pjrt=={version}"]
    for wheel in "cudnn-cu12<10.0,>=9.8", "cuda-nvcc-cu12>=12.1":
        needs.append(f'nvidia-{wheel}; extra == "with-cuda"')
    plugin[f"jax_cuda12_plugin-{version}.dist-info/METADATA"] += "".join(
        f"Requires-Dist: {need}\n" for need in needs
    )
    other_half = {"jax_plugins/xla_cuda12/xla_cuda_plugin.so": FITS}
    return venv(root / "env", plugin, distribution("jax-cuda12-pjrt", version, other_half))


def test_jax_needs_its_libraries_and_finds_their_wheels_by_itself(tmp_path):
    env = jax_env(tmp_path)
    parsed = here("doctor", "--env", env, gpu="8.0 A100")
    assert (parsed["verdict"], outcome(parsed)[2]) == ("fails", "toolkit-library")
    assert parsed["plan"]["requirements"] == ["jax-cuda12-plugin[with-cuda]==0.10.2"]
    install_opened(env)
    more = ["cuda_runtime/lib/libcudart.so.12", "cusparse/lib/libcusparse.so.12"]
    lay_out(env / SITE / "nvidia", dict.fromkeys(more, FITS))
    assert here("doctor", "--env", env, gpu="8.0 A100")["verdict"] == "runs"


@pytest.mark.parametrize(
    ("version", "gpu", "pin"),
    [
        ("0.10.2", "6.1 Tesla P40", "nvidia-cudnn-cu12==9.10.2.21"),
        ("0.4.35", "8.0 A100", "nvidia-cuda-nvcc-cu12<12.9"),
    ],
)
def test_an_extra_is_kept_from_wheels_that_do_not_serve(version, gpu, pin, tmp_path):
    plan = here("doctor", "--env", jax_env(tmp_path, version), gpu=gpu)["plan"]
    assert plan["requirements"] == [f"jax-cuda12-plugin[with-cuda]=={version}", pin]


@pytest.mark.parametrize("has_kernels", [False, True])
def test_a_search_of_a_packages_own_is_listed_as_not_checked(has_kernels, tmp_path):
    files = {"paddle/base/libpaddle.so": FITS if has_kernels else shared_library(tmp_path / "a.so")}
    env = venv(tmp_path / "env", distribution("paddlepaddle", "2.6.2", files))
    parsed = here("doctor", "--env", env, gpu="8.0 A100")
    assert parsed["verdict"] == ("runs" if has_kernels else "no-cuda")
    assert any("paddlepaddle finds" in line for line in parsed["not_checked"]) == has_kernels


def test_beside_torch_tensorflow_may_be_meant_for_the_cpu(tmp_path):
    parsed = here("doctor", "--env", tensorflow_env(tmp_path, OPENED, torch()), gpu="8.0 A100")
    assert parsed["verdict"] == "runs"
    assert any("tensorflow is meant" in line for line in parsed["not_checked"])
