"""Fixes that suit the package, its version, the compiler and the whole machine."""

import json
import shlex
import subprocess

import pytest
from harness import (
    FIXTURES,
    SITE,
    check,
    distribution,
    lay_out,
    nvcc,
    report,
    shared_library,
    standin,
    torch,
    venv,
)

NARROW = FIXTURES / "12.0-70_80_90.so"
GGML = FIXTURES / "12.4-52_p52_61_p61_70_p70.so"
KERNELS = FIXTURES / "12.4-80.o"


@pytest.fixture
def shell(tmp_path):
    """Variables for a user with CUDA 12.4."""
    return {"PATH": nvcc(tmp_path / "cuda", "12.4"), "HOME": tmp_path}


def finding_for(tmp_path, shell, name, version, *machine, library=NARROW, **options):
    package = distribution(name, version, {"ext/_C.so": library}, **options)
    prefix = venv(tmp_path / "env", torch(), package)
    return report("--env", prefix, *(machine or ["--gpu", "6.0"]), env=shell)["findings"][0]


def extension(path):
    """A library that links to torch."""
    dummy = shared_library(path.parent / "dummy", "-Wl,-soname,libtorch.so")
    shared_library(path, KERNELS, dummy)
    dummy.unlink()
    return path


APPEND = "NVCC_APPEND_FLAGS=-gencode arch=compute_60,code=sm_60"


@pytest.mark.parametrize(
    ("name", "version", "confidence", "words"),
    [
        (
            "mamba_ssm",
            "1.2.0",
            "derived",
            [APPEND, "MAMBA_FORCE_BUILD=TRUE", "git+https://github.com/state-spaces/mamba@v1.2.0"],
        ),
        (
            "mamba_ssm",
            "2.2.5+cu12",
            "derived",
            [APPEND, "--no-build-isolation", "mamba-ssm==2.2.5"],
        ),
        (
            "causal_conv1d",
            "1.5.0.post8",
            "derived",
            ["git+https://github.com/Dao-AILab/causal-conv1d@v1.5.0.post8"],
        ),
        (
            "causal_conv1d",
            "1.5.2",
            "tested",
            ["CAUSAL_CONV1D_FORCE_BUILD=TRUE", "causal-conv1d==1.5.2"],
        ),
        (
            "llama_cpp_python",
            "0.2.57",
            "tested",
            ["CMAKE_ARGS=-DLLAMA_CUBLAS=on -DCMAKE_CUDA_ARCHITECTURES=60-real"],
        ),
        (
            "llama_cpp_python",
            "0.2.58",
            "derived",
            ["CMAKE_ARGS=-DLLAMA_CUDA=on -DCMAKE_CUDA_ARCHITECTURES=60-real"],
        ),
        (
            "llama_cpp_python",
            "0.3.1",
            "derived",
            ["CMAKE_ARGS=-DGGML_CUDA=on -DCMAKE_CUDA_ARCHITECTURES=60-real"],
        ),
        ("xformers", "0.0.31", "derived", ["TORCH_CUDA_ARCH_LIST=6.0"]),
        ("bitsandbytes", "0.46.0", "derived", ["-DCOMPUTE_CAPABILITY=60"]),
        (
            "cupy-cuda12x",
            "13.6.0",
            "derived",
            ["CUPY_NVCC_GENERATE_CODE=arch=compute_60,code=sm_60"],
        ),
        ("unheard-of", "1.0", "generic", [APPEND, "unheard-of==1.0"]),
    ],
)
def test_each_version_gets_the_switch_that_it_honours(
    name, version, confidence, words, tmp_path, shell
):
    fixes = finding_for(tmp_path, shell, name, version)["fixes"]
    (fix,) = [fix for fix in fixes if fix["kind"] == "rebuild"]
    whole = [str(tmp_path / "env/bin/python"), "--no-cache-dir", "--force-reinstall", "--no-deps"]
    assert set(words + whole) <= set(shlex.split(fix["command"]))
    assert (fix["confidence"], fix["targets"], fix["toolkit"]) == (confidence, ["sm_60"], "12.4")


def test_uv_installs_what_uv_installed(tmp_path, shell):
    command = finding_for(tmp_path, shell, "mamba-ssm", "2.2.5", installer="uv")["fixes"][0][
        "command"
    ]
    assert f"uv pip install --python {tmp_path}/env/bin/python --no-cache --reinstall" in command


def test_flash_attention_cannot_be_rebuilt_for_an_older_gpu(tmp_path, shell):
    library = FIXTURES / "12.4-80_p80-packed.so"
    finding = finding_for(tmp_path, shell, "flash-attn", "2.8.3", "--gpu", "T4", library=library)
    assert finding["fixes"] == [] and "needs compute capability 8.0" in finding["will_not_help"][0]
    assert "8.0. Use another attention backend" in finding["will_not_help"][0]
    machine = ["--gpu", "H100", "--gpu", "8.9", "--driver", "535"]
    finding = finding_for(tmp_path, shell, "flash-attn", "2.8.3", *machine, library=library)
    assert "FLASH_ATTN_CUDA_ARCHS='80;90'" in finding["fixes"][0]["command"]


def test_where_no_rebuild_helps_nothing_is_said_of_how_to_do_one(tmp_path, shell):
    library = FIXTURES / "12.4-80_p80-packed.so"
    options = {"library": library, "installer": "conda"}
    finding = finding_for(tmp_path, shell, "vllm", "0.6.3", "--gpu", "6.1", **options)
    expected = "Rebuilding will not help: its source needs compute capability 7.0."
    assert expected in finding["will_not_help"]


def test_a_compiler_that_lacks_the_target_is_never_asked_for_it(tmp_path, shell):
    shell = {**shell, "PATH": nvcc(tmp_path / "new", "13.0")}
    fix = finding_for(tmp_path, shell, "mamba-ssm", "2.2.5")["fixes"][0]
    assert "nvcc 13.0 cannot build for" in fix["details"][0] and fix["toolkit"] == "12.1"
    assert "conda " not in fix["command"] and "first install one" in fix["details"][0]
    lay_out(shell["PATH"], {"micromamba": ""})
    fix = finding_for(tmp_path, shell, "mamba-ssm", "2.2.5")["fixes"][0]
    assert fix["command"].startswith(f"micromamba create -y -p {tmp_path}/cuda-12.1 ")
    nvcc(tmp_path / "usr/local/cuda-11.8", "11.8")
    nvcc(tmp_path / "usr/local/cuda-12.6", "12.6")
    fix = finding_for(tmp_path, {**shell, "CUWHY_SYSROOT": tmp_path}, "mamba-ssm", "2.2.5")[
        "fixes"
    ][0]
    assert fix["command"].startswith(f"CUDA_HOME={tmp_path}/usr/local/cuda-12.6 ")


def test_222_is_mended_without_root_first(shell):
    finding = check(GGML, "RTX 3090", "535", env=shell)["findings"][0]
    assert [(fix["targets"], fix["driver"]) for fix in finding["fixes"]] == [
        (["sm_86"], None),
        ([], None),
        ([], "550"),
    ]
    assert "newer CUDA toolkit will not help" in finding["will_not_help"][0]


def test_no_driver_past_the_last_branch_of_any_gpu_in_the_machine(shell):
    arguments = ["check", FIXTURES / "13.2-80_p80.so", "--driver", "580", "--gpu", "9.0"]
    assert report(*arguments, env=shell)["findings"][0]["fixes"][-1]["driver"] == "595"
    finding = report(*arguments, "--gpu", "6.1", env=shell)["findings"][0]
    assert [fix["driver"] for fix in finding["fixes"]] == [None]
    assert "none past 580" in " ".join(finding["will_not_help"])


def test_gpus_that_no_one_toolkit_serves(shell):
    fix = report("check", NARROW, "--gpu", "3.5", "--gpu", "12.0", env=shell)["findings"][0][
        "fixes"
    ][0]
    assert fix["targets"] == ["sm_35"] and "No one build serves" in fix["details"][-1]


def test_a_cmake_build_is_known_by_its_cache(tmp_path, shell):
    cache = "\nCMAKE_HOME_DIRECTORY:INTERNAL=/src/my app\nCMAKE_PROJECT_NAME:STATIC={}\n"
    cache += "CMAKE_CUDA_COMPILER:FILEPATH=/usr/bin/nvcc\nLLAMA_CUBLAS:BOOL=ON\n"

    def command(project, gpu):
        lay_out(tmp_path, {"build/CMakeCache.txt": cache.format(project), "build/bin/main": GGML})
        return check(
            tmp_path / "build/bin/main", gpu, "535" if gpu != "12.0" else "570", env=shell
        )["findings"][0]["fixes"][0]["command"]

    start = f"cmake -S '/src/my app' -B {tmp_path}/build"
    assert command("llama.cpp", "5.0").startswith(f"{start} -DCMAKE_CUDA_ARCHITECTURES=50-real && ")
    assert "-DCUDA_ARCH_BIN=5.0" in command("OpenCV", "5.0")
    assert f"{start}-cuda12.8 -DLLAMA_CUBLAS:BOOL=ON " in command("llama.cpp", "12.0")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ggml_init_cublas", "-DLLAMA_CUBLAS=ON"),
        ("ggml_init_cublas whisper_model_load", "-DWHISPER_CUBLAS=ON"),
        ("ggml_cuda_init", "-DGGML_CUDA=ON"),
        ("Kokkos::Cuda::initialize", "-DKokkos_ARCH_TURING75=ON"),
        ("candle-kernels", "CUDA_COMPUTE_CAP=75"),
    ],
)
def test_a_project_is_known_by_its_binary(text, expected, tmp_path, shell):
    program = shared_library(tmp_path / "main", KERNELS, source=f'const char text[] = "{text}";')
    assert expected in check(program, "T4", "550", env=shell)["findings"][0]["fixes"][0]["command"]


def test_only_what_a_build_made_is_deleted(tmp_path, shell):
    made = {
        "project/setup.py": "",
        "project/build/temp.linux-x86_64/a.o": "",
        "project/build/mine.sh": "",
    }
    lay_out(tmp_path, {**made, "torch_extensions/py310_cu121/op/build.ninja": ""})
    paths = [
        "project/ops/_C.so",
        "torch_extensions/py310_cu121/op/op.so",
        "torch_extensions/a/b/c.so",
    ]
    commands = [
        check(extension(tmp_path / path), "T4", env=shell)["findings"][0]["fixes"][0]["command"]
        for path in paths
    ]
    assert f"&& rm -rf {tmp_path}/project/build/temp.linux-x86_64 && TORCH_CUDA" in commands[0]
    assert commands[1] == f"rm -f {tmp_path / paths[1]} && export TORCH_CUDA_ARCH_LIST=7.5"
    assert "rm " not in commands[2]


@pytest.mark.parametrize("version", ["2.2.4", "2.2.5"])
def test_a_fork_or_checkout_is_not_replaced_by_upstream(version, tmp_path, shell):
    def last_words(record):
        lay_out(
            tmp_path / "env" / SITE,
            {f"mamba_ssm-{version}.dist-info/direct_url.json": json.dumps(record)},
        )
        return finding_for(tmp_path, shell, "mamba-ssm", version)["fixes"][0]["command"]

    fork = {
        "url": "https://example.org/fork",
        "vcs_info": {"commit_id": "abc"},
        "subdirectory": "x",
    }
    assert last_words(fork).endswith("'git+https://example.org/fork@abc#subdirectory=x'")
    checkout = lay_out(tmp_path / "checkout", {"setup.py": ""})
    assert last_words({"url": checkout.as_uri(), "dir_info": {"editable": True}}).endswith(
        f"-e {checkout}"
    )


def test_a_toolkit_that_a_fix_installed_is_found_again(tmp_path):
    nvcc(tmp_path / "cuda-12.4", "12.4")
    fix = finding_for(tmp_path, {"HOME": tmp_path}, "mamba-ssm", "2.2.5")["fixes"][0]
    assert fix["command"].startswith(f"CUDA_HOME={tmp_path}/cuda-12.4 ")


def test_forms_that_take_no_added_gencode(shell):
    fix = check("12.4-p89.ptx", "8.9", "535", env=shell)["findings"][0]["fixes"][0]
    assert (fix["command"], fix["toolkit"]) == (None, "12.2") and "compute_89" in fix["summary"]
    assert (
        "-arch=sm_75"
        in check("12.4-86.cubin", "T4", env=shell)["findings"][0]["fixes"][0]["summary"]
    )


@pytest.mark.parametrize(
    "odd", ["a b", "it's", "$(touch hacked)", "; touch hacked", "-r x", "{pip}"]
)
def test_odd_names_stay_one_harmless_word(odd, tmp_path, shell):
    prefix = venv(tmp_path / odd, distribution("x", "1", {"x.so": NARROW}))
    lay_out(prefix / SITE, {"x-1.dist-info/METADATA": f"Name: {odd}\nVersion: 1{odd}\n"})
    (lay_out(prefix, {"bin/python": '#!/bin/sh\nprintf "%s\\n" "$@"\n'}) / "bin/python").chmod(
        0o755
    )
    command = report("--env", prefix, "--gpu", "6.0", env=shell)["findings"][0]["fixes"][0][
        "command"
    ]
    words = subprocess.run(
        ["sh", "-c", command], cwd=tmp_path, capture_output=True, text=True
    ).stdout.splitlines()
    assert words[-1] == f"{odd}==1{odd}" and (odd[0].isalnum() or words[-2] == "--")
    assert not (tmp_path / "hacked").exists()


def torch_fix(tmp_path, installed, vision, *machine):
    parsed = report(
        "--env", venv(tmp_path, installed, distribution("torchvision", vision, {})), *machine
    )
    return parsed["findings"][0]["fixes"][0]


TURING_ON = "12.8-75_80_86_p90a.so"


@pytest.mark.parametrize(
    ("installed", "vision", "machine", "wanted", "index"),
    [
        (
            torch("2.8.0+cu128", "12.8", TURING_ON),
            "0.23.0+cu128",
            "--gpu=6.1 --driver=550",
            "2.8.0+cu126 0.23.0+cu126",
            "cu126",
        ),
        (
            torch("2.7.1", "12.6"),
            "0.22.1",
            "--gpu=3.7 --driver=470",
            "2.7.1+cu118 0.22.1+cu118",
            "cu118",
        ),
        (
            torch("2.9.0+cu130", "13.0", "13.2-80.so"),
            "0.24.0+cu130",
            "--gpu=8.6 --driver=570",
            "2.9.0+cu128 0.24.0+cu128",
            "cu128",
        ),
        (
            torch("2.5.1", "12.4", "12.4-70_80_90.so"),
            "0.20.1",
            "--gpu=12.0 --driver=580",
            "2.8.0 0.23.0",
            None,
        ),
        (
            torch("2.11.0", "13.0", "13.2-80.so"),
            "0.26.0",
            "--gpu=7.0 --gpu=12.0 --driver=580",
            "2.10.0 0.25.0",
            None,
        ),
        (
            torch("2.16.0", "13.2", "13.2-80.so"),
            "0.29.2",
            "--gpu=6.1 --driver=580",
            "2.14.1+cu126 0.29.1+cu126",
            "cu126",
        ),
        (
            torch("2.4.1+cpu", None),
            "0.19.1+cpu",
            "--gpu=8.6 --driver=535",
            "2.4.1+cu121 0.19.1+cu121",
            "cu121",
        ),
    ],
    ids=range(7),
)
def test_the_torch_wheel_that_fits(installed, vision, machine, wanted, index, tmp_path):
    fix = torch_fix(tmp_path, installed, vision, *machine.split())
    assert fix["requirements"] == "torch=={} torchvision=={}".format(*wanted.split()).split()
    assert fix["index"] == (index and f"https://download.pytorch.org/whl/{index}")
    assert "reinstall" not in fix["command"]


def test_no_one_torch_wheel_for_pascal_and_blackwell(tmp_path):
    fix = torch_fix(
        tmp_path, torch("2.11.0", "13.0", "13.2-80.so"), "0.26.0", "--gpu=6.1", "--gpu=12.0"
    )
    assert "No one wheel serves" in fix["details"][-1]


def test_an_extension_waits_for_its_torch(tmp_path):
    prefix = venv(
        tmp_path, torch("2.9.0", "13.0", "13.2-80.so"), distribution("ext", "1", {"ext.so": ""})
    )
    extension(prefix / SITE / "ext.so")
    findings = report("--env", prefix, env=standin(["6.1 P40"], "580", 13000))["findings"]
    assert [each["fixes"][0]["summary"][:10] for each in findings if each["error"]] == [
        "install to",
        "mend torch",
    ]


def test_a_jetson_is_sent_to_jetpack(tmp_path):
    parsed = report(
        "--env", venv(tmp_path, torch(library="12.4-70_80.so")), "--gpu=Orin", "--driver=12.6"
    )
    wheel, newer, rebuild = parsed["findings"][0]["fixes"]
    assert "JetPack" in wheel["summary"] and "conda" not in rebuild["command"]
    assert "JetPack with CUDA 13.2" in newer["summary"]


def test_no_other_wheel_is_offered_for_torchs_own_extras(tmp_path):
    parsed = check(venv(tmp_path, torch(library="12.4-70_80_90+90a.so")), "8.6")
    assert (parsed["verdict"], parsed["findings"][0]["fixes"]) == ("partial", [])


@pytest.mark.parametrize("board", ["Jetson Nano", "Jetson TX2"])
@pytest.mark.parametrize("library", ["12.4-p52.so", "12.4-53_62_70_87.so"])
def test_a_jetson_that_ended_with_cuda_10_takes_no_later_build(board, library):
    parsed = check(library, board)
    assert parsed["verdict"] == "fails"
    assert "with CUDA 10.2" in parsed["findings"][0]["fixes"][0]["summary"]


def test_no_newer_jetpack_is_offered_where_there_is_none():
    parsed = check("12.4-53_62_70_87.so", "Jetson TX2", "535")
    fix = parsed["findings"][0]["fixes"][0]
    assert fix["summary"] == "use the last JetPack for this board, which has CUDA 10.2."


def test_a_file_named_like_a_word_of_the_summary_changes_no_other_word(tmp_path):
    prefix = venv(tmp_path, distribution("tool", "1.0", {"tool/driver": GGML}))
    summary = check(prefix, "8.6", "535")["findings"][0]["summary"]
    assert (
        summary.startswith("tool 1.0 has only PTX") and "and driver 535 (CUDA 12.2) is" in summary
    )
