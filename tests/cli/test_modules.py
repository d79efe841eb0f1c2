"""Alternatives and optional modules raise no alarm, and hide none."""

from pathlib import Path

import pytest
from fleets import snapshot
from harness import (
    CUWHY,
    FIXTURES,
    blamed,
    check,
    cuwhy,
    distribution,
    lay_out,
    outcome,
    report,
    torch,
    venv,
)

WIDE = FIXTURES / "12.4-50_60_70_80_90_p90.so"
AMPERE = FIXTURES / "12.4-80_p80-packed.so"
CUDA_13 = FIXTURES / "13.2-80_p80.so"
HOPPER = FIXTURES / "12.4-90a.cubin"


def bitsandbytes(version):
    files = {"118": WIDE, "124": AMPERE, "130": CUDA_13}
    files = {f"bitsandbytes/libbitsandbytes_cuda{n}.so": path for n, path in files.items()}
    return distribution("bitsandbytes", version, files)


def used(parsed):
    return [file["path"].rsplit("/", 2)[1:] for file in parsed["files"] if file["verdict"]]


@pytest.mark.parametrize(
    ("version", "cuda", "env", "expected"),
    [
        ("0.45.0", "11.8", {}, ("runs", None, None)),
        ("0.45.0", "12.4", {}, ("fails", 209, "gpu-older-than-build")),
        ("0.45.0", "12.4", {"BNB_CUDA_VERSION": 118}, ("runs", None, None)),
        ("0.45.0", "12.6", {}, ("fails", None, "toolkit-library")),
        ("0.50.0", "12.6", {}, ("fails", 209, "gpu-older-than-build")),
        ("0.50.0", "11.7", {}, ("runs", None, None)),
    ],
)
def test_bitsandbytes_follows_torch(version, cuda, env, expected, tmp_path):
    prefix = venv(tmp_path, torch(cuda=cuda), bitsandbytes(version))
    assert outcome(check(prefix, "6.1", "535", env=env)) == expected


def test_bitsandbytes_alone_passes_if_any_library_does(tmp_path):
    parsed = check(lay_out(tmp_path, bitsandbytes("0.45.0")), "6.1", "535")
    assert parsed["verdict"] == "runs" and "depends on torch" in parsed["not_checked"][0]
    assert blamed(check(tmp_path, "3.5")) == ["bitsandbytes"]


def test_ollama_keeps_the_newest_backend_that_works(tmp_path):
    backends = {
        "cuda_v12": WIDE,
        "cuda_v13": CUDA_13,
        "cuda_jetpack6": FIXTURES / "12.4-53_62_70_87.so",
    }
    lay_out(
        tmp_path, {f"lib/ollama/{name}/libggml-cuda.so": path for name, path in backends.items()}
    )
    cases = [
        ("6.1", "535", "cuda_v12"),
        ("8.6", "580", "cuda_v13"),
        ("8.7", "12.6", "cuda_jetpack6"),
    ]
    for gpu, driver, backend in cases:
        parsed = check(tmp_path, gpu, driver)
        assert (parsed["verdict"], used(parsed)) == ("runs", [[backend, "libggml-cuda.so"]])
    assert check(tmp_path, "3.5")["verdict"] == "fails"
    assert (
        check(tmp_path, "8.6", "535", env={"OLLAMA_LLM_LIBRARY": "cuda_v13"})["verdict"] == "fails"
    )


def test_sgl_kernel_goes_by_the_gpu(tmp_path):
    lay_out(
        tmp_path,
        {"sgl_kernel/sm90/common_ops.so": HOPPER, "sgl_kernel/sm100/common_ops.so": AMPERE},
    )
    assert used(check(tmp_path, "8.6")) == [["sm100", "common_ops.so"]]
    assert used(check(tmp_path, "9.0")) == [["sm90", "common_ops.so"]]
    assert check(tmp_path, "7.5")["verdict"] == "fails"


def test_tensorrt_opens_one_resource(tmp_path):
    files = {"sm80": AMPERE, "sm90": HOPPER, "win_sm100": FIXTURES / "12.9-100f.fatbin"}
    lay_out(tmp_path, {f"libnvinfer_builder_resource_{n}.so.10": path for n, path in files.items()})
    assert [check(tmp_path, gpu)["verdict"] for gpu in ("8.6", "9.0", "7.5")] == [
        "runs",
        "runs",
        "fails",
    ]


@pytest.mark.parametrize(
    "module",
    [
        "vllm/vllm_flash_attn/_vllm_fa3_C.abi3.so",
        "xformers/flash_attn_3/_C.so",
        "nvidia/cusparselt/lib/libcusparseLt.so.0",
        "nvidia/nvshmem/lib/libnvshmem_host.so.3",
        "pkg/attention_sm90.so",
        "pkg/only_specific_targets.so",
    ],
)
def test_an_optional_module_is_a_note(module, tmp_path):
    lay_out(tmp_path, distribution("pkg", "1", {"pkg/_C.so": WIDE, module: HOPPER}))
    parsed = check(tmp_path, "7.5", "535", "--strict")
    (note,) = parsed["findings"]
    assert (parsed["verdict"], note["verdict"], note["package"]["name"]) == ("runs", "runs", "pkg")
    assert check(tmp_path / module, "7.5")["verdict"] == "fails"
    (tmp_path / "pkg/_C.so").unlink()
    assert check(tmp_path, "7.5")["verdict"] == "fails"


def test_a_module_counts_on_the_gpus_that_use_it(tmp_path):
    files = {"vllm/_C.so": FIXTURES / "12.4-p52.so", "vllm/_vllm_fa2_C.so": CUDA_13}
    lay_out(tmp_path, distribution("vllm", "1", files))
    assert check(tmp_path, "7.5", "580")["verdict"] == "jit"
    assert outcome(check(tmp_path, "12.1", "580"))[:2] == ("fails", 222)


def test_one_good_library_does_not_hide_a_bad_one(tmp_path):
    lay_out(tmp_path, distribution("pkg", "1", {"pkg/a.so": WIDE, "pkg/b.so": AMPERE}))
    assert blamed(check(tmp_path, "7.5")) == ["pkg"]


@pytest.mark.parametrize("path", ["cuda_volume/b.so", "cuda_voxels.so", "cutensor_demo/b.so"])
def test_a_name_that_only_resembles_a_rule(path, tmp_path):
    lay_out(tmp_path, {"cuda_vecadd/a.so": WIDE, "cuda_version.so": WIDE, path: AMPERE})
    assert check(tmp_path, "7.5")["verdict"] == "fails"


@pytest.mark.parametrize(
    "place", ["cuda_venv", "env_sm90", "nvshmem/.venv", ".cache/uv/archive-v0/x"]
)
def test_where_the_environment_lies_does_not_matter(place, tmp_path):
    sparse = distribution("sparse", "1", {"cusparselt/lib/libcusparseLt.so.0": AMPERE})
    assert check(venv(tmp_path / place, torch(), sparse), "6.1")["verdict"] == "runs"


def test_a_package_cache_beside_an_environment_does_not_count(tmp_path):
    lay_out(venv(tmp_path / "env", torch()).parent, {"miniconda3/pkgs/old/libx.so": AMPERE})
    assert check(tmp_path, "6.1")["verdict"] == "runs"


def test_the_torch_of_another_environment_chooses_nothing(tmp_path):
    venv(tmp_path / "a", torch(cuda="11.7"))
    venv(tmp_path / "b", bitsandbytes("0.45.0"))
    assert check(tmp_path, "6.1")["verdict"] == "runs"


def test_code_for_linking_does_not_decide_beside_an_optional_library(tmp_path):
    files = {
        "lib/libnvshmem_host.so.3": FIXTURES / "12.4-70_80.so",
        "lib/libnvshmem_device.ltoir.fatbin": FIXTURES / "12.4-lto80.fatbin",
    }
    assert check(lay_out(tmp_path, distribution("p", "1", files)), "8.6")["verdict"] == "runs"


def test_a_plug_in_for_newer_gpus_beside_the_main_code(tmp_path):
    files = {"te/libte.so": WIDE, "te/libnccl_ep.so": AMPERE}
    assert check(lay_out(tmp_path, distribution("te", "2", files)), "7.5")["verdict"] == "runs"


def test_doctor_is_not_alarmed_by_a_benchmarks_plug_in(tmp_path):
    prefix = venv(tmp_path, distribution("ucx", "1", {"ucx/libucx_perftest_cuda.so": CUDA_13}))
    assert report("--env", prefix, "--gpu", "8.0", "--driver", "535")["verdict"] == "no-cuda"


def test_a_static_library_that_cannot_be_read_matters_only_to_the_gate(tmp_path):
    files = {"a/x.so": WIDE, "a/host.o": FIXTURES / "12.4-52-flto.o"}
    lay_out(tmp_path, distribution("a", "1", files))
    assert check(tmp_path, "8.0")["verdict"] == "runs"
    assert check(tmp_path, "8.0", None, "--strict")["verdict"] == "unknown"


def test_a_packages_own_code_is_blamed_before_its_copy_of_nvidias(tmp_path):
    files = {"v.libs/libnvjpeg.4a0b.so.13": FIXTURES / "13.2-80+80-rdc.so", "v/_C.so": CUDA_13}
    lay_out(tmp_path, distribution("torchvision", "1", files))
    first = check(tmp_path, "8.0", "535")["findings"][0]
    assert first["path"].endswith("_C.so") and first["fixes"][0]["kind"] == "other-release"


def test_a_conda_package_is_offered_its_build_for_the_drivers_cuda(tmp_path):
    meta = '{"files": ["lib/libx.so"]}'
    lay_out(tmp_path, {"conda-meta/libx-1.0-h1_0.json": meta, "lib/libx.so": CUDA_13})
    commands = [fix["command"] for fix in check(tmp_path, "8.0", "535")["findings"][0]["fixes"]]
    assert f"conda install -p {tmp_path} -c conda-forge libx 'cuda-version<13'" in commands


def test_a_repair_goes_before_a_general_recipe(tmp_path):
    lay_out(tmp_path, distribution("a", "1", {"a/x.so": FIXTURES / "12.4-p52.so"}))
    repair, rebuild, _ = check(tmp_path, "8.6", "535")["findings"][0]["fixes"]
    assert repair["command"].startswith("cuwhy repair") and "if PyPI has" in rebuild["summary"]


def test_ffmpeg_counts_only_when_it_is_asked_about(tmp_path):
    prefix = venv(tmp_path, distribution("av", "1", {"av.libs/libavfilter-1a.so.12": CUDA_13}))
    assert report("--env", prefix, "--gpu", "8.0", "--driver", "535")["verdict"] == "no-cuda"
    assert check(next(prefix.rglob("av.libs")), "8.0", "535")["verdict"] == "fails"


def test_guilty_files_of_one_name_are_told_apart(tmp_path):
    lay_out(tmp_path, distribution("p", "1", {f"p/{name}/_C.so": AMPERE for name in "abc"}))
    assert "also:  b/_C.so and c/_C.so" in cuwhy("check", tmp_path, "--gpu", "7.5").stdout


def test_a_package_that_fails_anywhere_fails_each_group_of_a_fleet(tmp_path):
    prefix = venv(tmp_path / "env", torch(cuda="12.7"), bitsandbytes("0.45.0"))
    (tmp_path / "nodes").write_text(snapshot("a") + snapshot("b", "NVIDIA H100", "9.0"))
    parsed = report("--env", prefix, "--machine", tmp_path / "nodes")
    assert [group["verdict"] for group in parsed["fleet"]["groups"]] == ["fails", "fails"]


@pytest.mark.parametrize("gpu", ["3.5", "8.0"])
def test_cuwhy_is_no_gpu_code_of_the_environment_that_holds_it(gpu, tmp_path):
    env = venv(tmp_path, distribution("cuwhy", "0.1.0", {"../../../bin/cuwhy": Path(CUWHY)}))
    assert report("--env", env, "--gpu", gpu)["verdict"] == "no-cuda"
