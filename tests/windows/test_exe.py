"""cuwhy.exe under Wine: Linux's answers on the same input, and what only Windows has."""

import contextlib
import json
import re
import struct
import tarfile
import zipfile

import pytest
import wine
from harness import FIXTURES, ROOT, blamed, distribution, lay_out, outcome, words
from wine import Window, assert_same, compile_for_windows, driver, exe, exe_report, windows_path

DLL = FIXTURES / "12.4-70_p70-windows.dll"  # nothing in it serves Pascal
PASCAL = ["6.1 NVIDIA GeForce GTX 1080"]
AMPERE = ["8.6 NVIDIA GeForce RTX 3090"]
DESCRIBED = ["--gpu", "GTX 1080", "--driver", "560.94", "--shell", "powershell"]
LOG = "RuntimeError: CUDA error: no kernel image is available for execution on the device\n"
LOADER = """#include <windows.h>
#include <stdio.h>
int main(int count, char **words) {
    FreeLibrary(LoadLibraryA(words[1]));
    for (int i = 2; i < count; i++) printf("[%s]", words[i]);
    if (count == 2)
        fputs("CUDA error: no kernel image is available for execution on the device\\n", stderr);
    return count == 2 ? 7 : 0;
}"""


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "мои файлы 模型"
    path.mkdir()
    return path


def portable(root):
    files = {"python.exe": "", "python311._pth": "python311.zip\n.\nimport site\n"}
    lay_out(root / "python_embeded", files)
    package = distribution("fastconv", "1.0", {"fastconv/kernels.dll": DLL})
    lay_out(root / "python_embeded/Lib/site-packages", package)
    return root


def importing(path, name, tmp_path):
    """A program or DLL that imports a function of the DLL `name`."""
    stub = compile_for_windows(tmp_path / "stubs" / name, "int f(void) { return 0; }")
    return compile_for_windows(path, "int f(void); int main(void) { return f(); }", stub)


def test_every_fixture_is_read_as_on_linux():
    assert len(assert_same("list", FIXTURES)["files"]) > 20


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", DLL, *DESCRIBED],
        ["matrix", DLL],
        ["diff", DLL, FIXTURES / "13.2-86.exe"],
        [
            "find",
            "torch",
            "--gpu",
            "RTX 5090",
            "--driver",
            "580",
            "--shell",
            "bash",
            "--os",
            "windows",
            "--python",
            "3.12",
        ],
        ["explain", "209"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_commands_answer_as_on_linux(arguments):
    assert_same(*arguments)


def test_flags_go_by_the_nvcc_on_path(folder):
    arguments = ["flags", "--for", "cmake", "--gpu", "RTX 3090", "--driver", "560.94"]
    assert "no nvcc" in exe(*arguments).stderr
    answer = "Cuda compilation tools, release 12.4, V12.4.1\\nsm_86"
    source = f'int puts(const char *); int main(void) {{ puts("{answer}"); }}'
    compile_for_windows(folder / "bin/nvcc.exe", source)
    result = exe(*arguments, env={"WINEPATH": windows_path(folder / "bin")})
    assert result.returncode == 0 and result.stdout == "86\n"


def test_archives_with_names_in_other_scripts(folder):
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(DLL, "ядра/核.dll")
    for kind, layout in {
        "gz": tarfile.GNU_FORMAT,
        "bz2": tarfile.PAX_FORMAT,
        "xz": tarfile.PAX_FORMAT,
    }.items():
        with tarfile.open(folder / f"a.tar.{kind}", f"w:{kind}", format=layout) as archive:
            archive.add(DLL, "ядра/核.dll")
            archive.add(folder / "a.zip", "inner.zip")
    paths = [each["path"] for each in assert_same("list", folder)["files"]]
    assert len(paths) == 7 and all(path.endswith("!/ядра/核.dll") for path in paths)


def test_wildcards_a_long_path_and_a_stray_quote(folder):
    deep = lay_out(folder / ("x" * 200) / ("y" * 200), {"a.DLL": DLL, "b.dll": DLL, "c.bin": DLL})
    assert len(json.loads(exe("list", deep / "*.dll", "--json").stdout)["files"]) == 2
    assert len(json.loads(exe("list", "*\\*\\c.b?n", "--json", cwd=folder).stdout)["files"]) == 1
    assert len(json.loads(exe("list", windows_path(deep) + '"', "--json").stdout)["files"]) == 3


@pytest.mark.parametrize(("name", "why"), [("нет.dll", "no such file"), ("NUL", "device")])
def test_bad_input_is_named(name, why):
    result = exe("check", name, *DESCRIBED)
    assert result.returncode == 2 and name in result.stderr and why in result.stderr


def test_a_log_in_utf16_and_on_standard_input(folder):
    lay_out(folder, {"a.log": LOG.encode("utf-16")})
    assert outcome(exe_report("explain", folder / "a.log"))[:2] == ("fails", 209)
    assert outcome(exe_report("explain", input="\x1a\n" + LOG))[:2] == ("fails", 209)


def test_the_probe():
    parsed = exe_report("check", DLL, env=driver(PASCAL))
    assert outcome(parsed)[:2] == ("fails", 209)
    assert "GTX 1080" in json.dumps(parsed["machines"]) and "560.94" in json.dumps(
        parsed["machines"]
    )
    assert exe_report("check", DLL, env=driver(AMPERE))["verdict"] == "jit"


@pytest.mark.parametrize(
    ("behaviour", "text"),
    [("hang", "did not answer in time"), ("crash", "crashed"), ("803", "nvcuda.dll")],
)
def test_a_driver_that_misbehaves_is_a_finding(behaviour, text):
    limit = {"CUWHY_PROBE_TIMEOUT": 2} if behaviour == "hang" else {}
    parsed = exe_report("check", DLL, env=driver(AMPERE, STANDIN_LIBCUDA=behaviour, **limit))
    assert any(
        text in each["summary"] and each["cause"] == "driver-library" for each in parsed["findings"]
    )


def test_without_a_driver_a_copy_in_the_current_folder_does_not_count(folder):
    env = driver(AMPERE)
    lay_out(folder, {name: wine.SYSTEM / name for name in ("nvcuda.dll", "nvml.dll")})
    wine.remove_drivers()
    result = exe("check", DLL, env=env, cwd=folder)
    assert result.returncode == 3 and "nvcuda.dll was not found" in words(result)


def test_imports_are_followed_on_both_systems(folder, tmp_path):
    program = importing(folder / "app.exe", "KERNELS.dll", tmp_path)
    lay_out(folder, {"kernels.dll": DLL})
    finding = assert_same("check", program, *DESCRIBED)["findings"][0]
    assert finding["error"] == 209 and finding["path"].endswith("/kernels.dll")


def test_path_serves_a_program_and_not_an_extension(folder, tmp_path):
    env = driver(PASCAL, WINEPATH=windows_path(lay_out(tmp_path / "bin", {"kernels.dll": DLL})))
    program = importing(folder / "app.exe", "kernels.dll", tmp_path)
    extension = importing(folder / "module.pyd", "kernels.dll", tmp_path)
    assert exe_report("check", program, env=env)["verdict"] == "fails"
    assert "kernels.dll" in " ".join(exe_report("check", extension, env=env)["not_checked"])


def test_a_missing_library_is_found_unless_torch_brings_it(folder, tmp_path):
    site = folder / "Lib/site-packages"
    extension = importing(site / "ext/module.pyd", "cublas64_12.dll", tmp_path)
    parsed = exe_report("check", extension, env=driver(AMPERE))
    assert outcome(parsed)[2] == "toolkit-library"
    assert parsed["findings"][0]["fixes"][0]["summary"].endswith(" beside module.pyd.")
    lay_out(site, {"torch/lib/cublas64_12.dll": DLL})
    assert exe_report("check", extension, env=driver(AMPERE))["verdict"] == "jit"


def test_a_library_that_is_opened_by_name_may_be_on_path(folder, tmp_path):
    lay_out(folder, {"ctranslate2.dll": DLL.read_bytes() + b"\0cublas64_12.dll\0"})
    extension = importing(folder / "module.pyd", "ctranslate2.dll", tmp_path)
    assert outcome(exe_report("check", extension, env=driver(AMPERE)))[2] == "toolkit-library"
    toolkit = windows_path(lay_out(tmp_path / "bin", {"cublas64_12.dll": DLL}))
    assert exe_report("check", extension, env=driver(AMPERE, WINEPATH=toolkit))["verdict"] == "jit"


@pytest.mark.parametrize(
    ("name", "wanted", "folder_of_wheel"),
    [
        ("cublasLt64_12.dll", "nvidia-cublas-cu12==12.", "cublas"),
        ("cudart64_12.dll", "nvidia-cuda-runtime-cu12==12.*", "cuda_runtime"),
        ("cudnn64_9.dll", "nvidia-cudnn-cu12==9.10.2.21", "cudnn"),
    ],
)
def test_a_missing_dll_gets_nvidias_wheel_that_fits(name, wanted, folder_of_wheel, tmp_path):
    root = portable(tmp_path / "app") / "python_embeded"
    module = importing(tmp_path / "module.pyd", name, tmp_path)
    files = {"fastconv/kernels.dll": DLL, "fastconv/module.pyd": module}
    lay_out(root / "Lib/site-packages", distribution("fastconv", "1.0", files))
    paths = [root / "Lib/site-packages" / path for path in files]
    env = driver(PASCAL)
    runtime = wine.SYSTEM / "cudart64_12.dll"
    aside = runtime.rename(runtime.with_suffix(".aside"))
    try:
        parsed = exe_report("check", *paths, env=env)
    finally:
        aside.rename(runtime)
    (finding,) = [each for each in parsed["findings"] if each["cause"] == "toolkit-library"]
    fix = finding["fixes"][0]
    assert any(requirement.startswith(wanted) for requirement in fix["requirements"])
    assert f"nvidia/{folder_of_wheel}/bin" in fix["command"].replace("\\", "/")


def delaying(path, name):
    """A program with a delay-loaded import. GNU ld leaves the table's address out of the header."""
    table = '.section .didat,\\"dr\\"; .long 1; .rva name; .zero 56; .text'
    source = f'const char name[] = "{name}"; asm("{table}"); int main(void) {{ return 0; }}'
    image = bytearray(compile_for_windows(path, source).read_bytes())
    (header,) = struct.unpack_from("<I", image, 60)
    (address,) = struct.unpack_from("<I", image, image.index(b".didat") + 12)
    struct.pack_into("<II", image, header + 24 + 112 + 13 * 8, address, 64)
    path.write_bytes(image)
    return path


def test_a_delay_loaded_dll_is_judged_and_a_missing_one_is_no_failure(folder):
    program = delaying(folder / "app.exe", "cublas64_12.dll")
    parsed = exe_report("check", program, env=driver(PASCAL))
    assert not parsed["findings"] and "cublas64_12.dll" in " ".join(parsed["not_checked"])
    lay_out(folder, {"cublas64_12.dll": DLL})
    finding = assert_same("check", program, *DESCRIBED)["findings"][0]
    assert finding["error"] == 209 and finding["path"].endswith("/cublas64_12.dll")


def test_a_dll_that_its_package_has_lost(folder, tmp_path):
    site = portable(folder) / "python_embeded/Lib/site-packages"
    lay_out(site, distribution("runtime", "2.0", {"torch/lib/cublas64_12.dll": ""}))
    (site / "torch/lib/cublas64_12.dll").unlink()
    user = DLL.read_bytes().replace(b"cudart64_12.dll", b"cublas64_12.dll")
    lay_out(site, {"fastconv/kernels.dll": user})
    parsed = exe_report("doctor", "--env", folder, env=driver(AMPERE))
    assert (
        blamed(parsed) == ["runtime"]
        and "runtime==2.0" in parsed["findings"][0]["fixes"][0]["command"]
    )


def test_cupy_takes_the_nvrtc_of_the_toolkit(folder):
    lay_out(
        folder,
        {
            "python.exe": "",
            "v13.0/bin/x64/nvrtc64_130_0.dll": "",
            "v13.0/bin/x64/nvrtc-builtins64_130.dll": "",
        },
    )
    lay_out(folder / "Lib/site-packages", distribution("cupy-cuda13x", "13.6.0", {}))
    toolkit = {"CUDA_PATH": windows_path(folder / "v13.0")}
    parsed = exe_report("doctor", "--env", folder, env=driver(PASCAL, "581.29", 13000, **toolkit))
    assert outcome(parsed)[::2] == ("fails", "compiler-lacks-arch")
    parsed = exe_report("doctor", "--env", folder, env=driver(AMPERE, "581.29", 13000, **toolkit))
    assert parsed["verdict"] == "runs"


def test_a_runtime_of_lm_studio_finds_its_libraries(folder, tmp_path):
    backend = importing(folder / "llama-cuda/ggml-cuda.dll", "cublas64_12.dll", tmp_path)
    lay_out(folder, {"vendor/win-llama-cuda12/cublas64_12.dll": DLL})
    assert exe_report("check", backend, env=driver(AMPERE))["verdict"] == "jit"


def test_run_sees_a_dll_that_a_grandchild_loaded_for_an_instant(folder, tmp_path):
    program = compile_for_windows(tmp_path / "loader.exe", LOADER)
    lay_out(folder, {"kernels.dll": DLL})
    result = exe(
        "run", "--", "cmd", "/c", program, ".\\kernels.dll", env=driver(PASCAL), cwd=folder
    )
    assert result.returncode == 7
    assert result.stderr.startswith("CUDA error: no kernel") and "kernels.dll" in result.stderr
    result = exe("run", "--", program, "none", "a b", 'c"d\\', "", "*", env=driver(PASCAL))
    assert (result.returncode, result.stdout, result.stderr) == (0, '[a b][c"d\\][][*]', "")


def test_repair_is_refused_and_never_offered():
    result = exe("repair", DLL, "--dry-run", *DESCRIBED)
    assert result.returncode == 2 and "only on Linux" in result.stderr
    library = FIXTURES / "12.4-52_p52_61_p61_70_p70.so"
    result = exe("check", library, "--gpu", "RTX 3090", "--driver", "535")
    assert result.returncode == 1 and "cuwhy repair" not in result.stdout


def test_a_finished_app_is_never_told_to_build(folder):
    parsed = exe_report("doctor", "--env", portable(folder), env=driver(PASCAL))
    assert blamed(parsed) == ["fastconv"] and parsed["environment"]["kind"] == "embedded"
    assert "rebuild" not in [fix["kind"] for fix in parsed["findings"][0]["fixes"]]


def test_comfyui_desktop_is_found_where_its_settings_say(folder):
    venvs = [folder / "old/.venv", folder / "new/ComfyUI/.venv"]
    for each in venvs:
        lay_out(each, {"pyvenv.cfg": "version = 3.12.9", "Scripts/python.exe": ""})
        lay_out(
            each / "Lib/site-packages", distribution("fastconv", "1.0", {"fastconv/k.dll": DLL})
        )
    settings = {
        "ComfyUI/config.json": json.dumps({"basePath": windows_path(folder / "old")}),
        "Comfy Desktop/installations.json": json.dumps(
            [{"sourceId": "cloud"}, 7, {"installPath": windows_path(folder / "new")}]
        ),
    }
    roaming = windows_path(lay_out(folder / "Roaming", settings))
    # Wine sets APPDATA itself when a process starts from Linux.
    lay_out(folder, {"a.bat": '@set "APPDATA=%ROAMING%"\r\n@"%CUWHY%" doctor --all\r\n'})
    env = driver(PASCAL, ROAMING=roaming, CUWHY=windows_path(wine.EXE))
    result = wine.wine("cmd", "/c", "a.bat", env=env, cwd=folder)
    assert all(re.search(f"fails +ComfyUI Desktop: Z:{each}", result.stdout) for each in venvs)


@contextlib.contextmanager
def device(name, folder):
    """Wine takes a link in this folder for a drive or a share."""
    link = wine.PREFIX / "dosdevices" / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(folder)
    try:
        yield
    finally:
        link.unlink()


def test_apps_are_found_on_a_second_disk(folder):
    portable(folder / "AI/ComfyUI_windows_portable")
    with device("q:", folder):
        result = exe("doctor", "--all", env=driver(PASCAL))
    assert re.search("fails +ComfyUI portable: .*/AI/ComfyUI_windows_portable", result.stdout)


def test_an_app_on_a_share(folder):
    with device("unc/server/apps", portable(folder / "app").parent):
        parsed = exe_report("doctor", "--env", r"\\server\apps\app", env=driver(PASCAL))
    assert blamed(parsed) == ["fastconv"]


def test_a_registered_python_is_found(folder):
    key = r"HKCU\Software\Python\Tests"
    path = windows_path(portable(folder) / "python_embeded")
    assert wine.wine("reg", "add", key + r"\3.11\InstallPath", "/f", "/d", path).returncode == 0
    try:
        result = exe("doctor", "--all", env=driver(PASCAL))
    finally:
        wine.wine("reg", "delete", key, "/f")
    assert result.returncode == 1 and re.search(f"fails +Python: Z:{folder}", result.stdout)


@pytest.mark.parametrize(
    ("dropped", "text"),
    [
        (None, "fastconv"),
        (".", "fastconv"),
        ("RUN.BAT", "fastconv"),
        ("a.log", "209"),
        ("k.dll", "k.dll"),
    ],
)
def test_a_double_click_or_a_drop(dropped, text, folder):
    lay_out(portable(folder), {"a.log": LOG, "k.dll": DLL, "RUN.BAT": "python_embeded\\python.exe"})
    paths = [folder / dropped] if dropped else []
    with Window(*paths, env=driver(PASCAL), cwd=folder) as window:
        shown = window.read_until("closes")
        assert text in shown and "copy" in shown and re.search(r"\x1b\[[0-9;]*31", shown)
        assert window.close() == 1


def test_the_window_takes_further_paths_and_outlives_a_bad_one(folder, tmp_path):
    lay_out(folder, {"a.log": LOG})
    with Window(folder / "a.log", env=driver(PASCAL), cwd=folder) as window:
        window.read_until("closes")
        window.type("C:\\nothing")
        assert "directory" in window.read_until("closes")
        window.type(f'"{windows_path(lay_out(tmp_path / "a b", {"k.dll": DLL}))}"')
        assert "k.dll" in window.read_until("closes")
        assert window.close() == 1


def test_it_carries_the_notices_of_its_libraries():
    text = exe("--licenses").stdout
    assert text.startswith((ROOT / "LICENSE").read_text())
    assert all(f"===== {name}" in text for name in ("libarchive", "libz-mingw", "mingw-w64"))
