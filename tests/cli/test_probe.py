"""The probe, against stand-ins for libcuda, NVML, /proc and /sys."""

import ctypes
import json

import pytest
from harness import BUILD, FIXTURES, cuwhy, lay_out, outcome, report, standin, words

LIBRARY = FIXTURES / "12.0-70_80_90.so"
AMPERE = "8.6 NVIDIA GeForce RTX 3090"
PASCAL = "6.1 Tesla P40"


def has_real_driver():
    try:
        return bool(ctypes.CDLL("libcuda.so.1"))
    except OSError:
        return False


needs_no_driver = pytest.mark.skipif(has_real_driver(), reason="a real libcuda is installed")


def machine(env):
    result = cuwhy("machine", "--json", env=env)
    assert result.returncode == 0 and result.stdout.count("\n") == 1
    return json.loads(result.stdout)


def capabilities(env):
    return [gpu["cc"] for gpu in machine(env)["gpus"]]


def test_a_working_driver():
    found = machine(standin([AMPERE]))
    assert (found["driver"], found["driver_cuda"]) == ("535.161.07", "12.2")
    assert found["gpus"][0]["name"] == "NVIDIA GeForce RTX 3090"
    assert found["findings"] == []
    assert report("check", LIBRARY, env=standin([AMPERE]))["verdict"] == "runs"


def test_mixed_gpus_are_each_judged_once():
    env = standin([AMPERE, PASCAL, PASCAL])
    parsed = report("check", LIBRARY, env=env)
    assert [(each["cc"], each["error"]) for each in parsed["findings"]] == [("6.1", 209)]
    assert "2 x Tesla P40" in cuwhy("machine", env=env).stdout


def test_the_librarys_own_cuda_level_beats_the_release():
    compat = standin(["8.0 A100"], release="535.161.07", cuda=12040)
    assert report("check", FIXTURES / "12.4-p52.so", env=compat)["verdict"] == "jit"


def test_driver_option_replaces_the_probed_driver():
    arguments = ["check", FIXTURES / "13.2-86.exe"]
    assert outcome(report(*arguments, env=standin([AMPERE]))) == ("fails", 35, "driver-too-old")
    assert report(*arguments, "--driver", "580", env=standin([AMPERE]))["verdict"] == "runs"


@pytest.mark.parametrize("code", [34, 100, 803, 804])
def test_a_driver_that_refuses_is_a_finding_and_nvml_still_lists_the_gpus(code):
    env = standin([AMPERE], STANDIN_LIBCUDA=code)
    parsed = report("check", LIBRARY, env=env)
    assert outcome(parsed) == ("fails", code, "driver-library")
    assert "libcuda.so.1" in parsed["findings"][0]["summary"] and parsed["findings"][0]["fixes"]
    assert parsed["machines"][0]["gpus"][0]["cc"] == "8.6"
    assert "would run" in cuwhy("check", LIBRARY, env=env).stdout


def test_a_driver_with_no_gpu_cannot_pass():
    assert outcome(report("check", LIBRARY, env=standin([]))) == ("unknown", 100, "driver-library")


def test_a_missing_symbol():
    parsed = report("check", LIBRARY, env=standin([AMPERE], variant="incomplete"))
    assert outcome(parsed) == ("fails", None, "driver-library")
    assert "cuDeviceGetAttribute" in parsed["findings"][0]["notes"][0]
    assert parsed["machines"][0]["gpus"][0]["cc"] == "8.6"


@pytest.mark.parametrize(
    ("behaviour", "state"), [("hang", "hangs"), ("crash", "crashes"), ("exit", "crashes")]
)
def test_a_hang_or_crash_keeps_the_other_facts(behaviour, state):
    env = standin([AMPERE], STANDIN_LIBCUDA=behaviour, CUWHY_PROBE_TIMEOUT=2)
    parsed = report("check", LIBRARY, env=env)
    assert outcome(parsed) == ("unknown", None, "driver-library")
    found = parsed["machines"][0]
    assert (found["libcuda"]["state"], found["driver_cuda"]) == (state, "12.2")
    assert found["gpus"][0]["cc"] == "8.6"


@pytest.mark.parametrize("behaviour", ["hang", "crash", "9"])
def test_a_broken_nvml_does_not_matter_while_libcuda_works(behaviour):
    env = standin([AMPERE], STANDIN_NVML=behaviour, CUWHY_PROBE_TIMEOUT=2)
    assert report("check", LIBRARY, env=env)["verdict"] == "runs"


def test_a_library_that_does_not_load(tmp_path):
    lay_out(tmp_path, {"libcuda.so.1": ""})
    parsed = report("check", LIBRARY, env={"LD_LIBRARY_PATH": tmp_path})
    assert outcome(parsed) == ("fails", None, "driver-library")
    assert str(tmp_path) in parsed["findings"][0]["notes"][0]


def test_the_release_comes_from_the_file_name_without_nvml(tmp_path):
    lay_out(tmp_path, {"libcuda.so.535.129.03": BUILD / "standins/whole/libcuda.so.1"})
    (tmp_path / "libcuda.so.1").symlink_to("libcuda.so.535.129.03")
    (tmp_path / "libnvidia-ml.so.1").write_text("")
    assert machine({**standin([AMPERE]), "LD_LIBRARY_PATH": tmp_path})["driver"] == "535.129.03"


@pytest.mark.parametrize(
    ("visible", "verdict"), [("0", "runs"), ("1", "fails"), ("", "unknown"), ("-1", "unknown")]
)
def test_visible_devices(visible, verdict):
    env = standin([AMPERE, PASCAL], CUDA_VISIBLE_DEVICES=visible)
    assert report("check", LIBRARY, env=env)["verdict"] == verdict
    if verdict == "unknown":
        assert "leaves no GPU" in words(cuwhy("check", LIBRARY, env=env))


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"CUDA_VISIBLE_DEVICES": "1"}, ["8.6", "6.1"]),
        ({"CUDA_VISIBLE_DEVICES": "1", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}, ["6.1"]),
        ({"CUDA_VISIBLE_DEVICES": "1,-1,0", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}, ["6.1"]),
        ({"CUDA_VISIBLE_DEVICES": "GPU-1abc"}, ["6.1"]),
    ],
)
def test_visible_devices_without_libcuda(variables, expected):
    assert capabilities(standin([AMPERE, PASCAL], STANDIN_LIBCUDA=803, **variables)) == expected


@needs_no_driver
def test_no_driver_and_no_gpu():
    parsed = report("check", LIBRARY)
    assert [each["cause"] for each in parsed["findings"]] == ["driver-library", "missing-facts"]
    assert parsed["verdict"] == parsed["files"][0]["verdict"] == "unknown"
    assert report("check", FIXTURES / "carries-nothing")["verdict"] == "no-cuda"


@needs_no_driver
@pytest.mark.parametrize(
    "line",
    [
        "NVRM version: NVIDIA UNIX x86_64 Kernel Module  535.216.03  Fri Oct 25 22:43:06 UTC 2024",
        "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  535.216.03  Release Build",
    ],
)
def test_proc_when_the_libraries_are_missing(line, tmp_path):
    files = {
        "version": f"{line}\nGCC version:  gcc version 12.2.0\n",
        "gpus/0000:01:00.0/information": "Model: \t\t Tesla T4\nIRQ:   \t\t 16\n",
    }
    lay_out(tmp_path / "proc/driver/nvidia", files)
    parsed = report("check", LIBRARY, env={"CUWHY_SYSROOT": tmp_path})
    assert outcome(parsed) == ("fails", 35, "driver-library")
    found = parsed["machines"][0]
    assert (found["driver"], found["gpus"][0]["cc"]) == ("535.216.03", "7.5")


@needs_no_driver
def test_the_pci_bus_when_there_is_no_driver_at_all(tmp_path):
    for slot, kind in (("02:00.0", "0x030200"), ("02:00.1", "0x040300")):
        device = {"vendor": "0x10de\n", "device": "0x134d\n", "class": f"{kind}\n"}
        lay_out(tmp_path / f"sys/bus/pci/devices/0000:{slot}", device)
    assert capabilities({"CUWHY_SYSROOT": tmp_path}) == [None]
    ids = "1002  Other\n\t134d  GA102\n10de  NVIDIA\n\t134d  GM108M [GeForce 940MX]\n"
    lay_out(tmp_path, {"usr/share/misc/pci.ids": ids})
    assert machine({"CUWHY_SYSROOT": tmp_path})["gpus"] == [{"name": "GeForce 940MX", "cc": "5.0"}]


@needs_no_driver
def test_a_jetson_by_its_device_tree(tmp_path):
    lay_out(tmp_path, {"proc/device-tree/compatible": "nvidia,p3737\0nvidia,tegra234\0"})
    assert capabilities({"CUWHY_SYSROOT": tmp_path}) == ["8.7"]


def test_compilers_and_which_one_wins(tmp_path):
    banner = "#!/bin/sh\necho 'Cuda compilation tools, release {}, V0'\n"
    programs = {
        "wrap/nvcc": f"#!/bin/sh\nexec {tmp_path}/real/nvcc\n",
        "real/nvcc": banner.format("11.5"),
        "usr/local/cuda-12.4/bin/nvcc": banner.format("12.4"),
    }
    for name in programs:
        (lay_out(tmp_path, programs) / name).chmod(0o755)
    tools = machine({"PATH": tmp_path / "wrap", "CUWHY_SYSROOT": tmp_path})["toolkits"]
    assert [(tool["version"], tool["wins"]) for tool in tools] == [("11.5", True), ("12.4", False)]
