"""cuwhy.exe cures a real Windows Python that is laid out as ComfyUI portable."""

import subprocess
import sys

import pytest
import wine
from harness import blamed, lay_out

from tools import packages

OLD_LAPTOP = ["5.0 NVIDIA GeForce 940M"]
BROKEN = "4.1.0"  # of CTranslate2, whose 4.x left out this GPU
CURED = "3.24.0"
HOLDER = """import ctypes, subprocess, sys
ctypes.CDLL(sys.argv[1])
sys.exit(subprocess.run(sys.argv[2:]).returncode)"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    root = tmp_path_factory.mktemp("windows") / "Мои программы 模型/ComfyUI_windows_portable"
    broken = packages.wheel("ctranslate2", BROKEN, windows=True)
    python = wine.embedded_python(root / "python_embeded", "numpy==1.26.4", broken).parent
    lay_out(root, {"ComfyUI/main.py": ""})
    # These stand for cuBLAS, which both releases open by name and neither brings.
    lay_out(python, dict.fromkeys(["cublas64_11.dll", "cublas64_12.dll"], python / "python3.dll"))
    # pip notes a wheel that was named by its path; this one stands for an install from the index.
    next(python.glob("Lib/site-packages/ctranslate2-*/direct_url.json")).unlink()
    with wine.running():
        yield root


def installed(app):
    return [path.name for path in app.glob("python_embeded/Lib/site-packages/ctranslate2-*")]


def test_found_cured_and_restored(app):
    wheels = packages.wheel("ctranslate2", CURED, windows=True).parent
    env = wine.driver(OLD_LAPTOP, PIP_NO_INDEX=1, PIP_FIND_LINKS=wine.windows_path(wheels))
    found = wine.exe("doctor", "--all", env=env, cwd=app.parent)
    assert found.returncode == 1 and f"ctranslate2=={CURED}" in found.stdout, found.stdout
    assert blamed(wine.exe_report("doctor", "--env", app, env=env)) == ["ctranslate2"]

    apply = ["fix", "--env", wine.windows_path(app), "--apply", "--yes", "--json"]
    python = app / "python_embeded/python.exe"
    library = wine.windows_path(python.parent / "Lib/site-packages/ctranslate2/libiomp5md.dll")
    refused = wine.wine(python, "-c", HOLDER, library, wine.windows_path(wine.EXE), *apply, env=env)
    assert "libiomp5md.dll is in use" in refused.stdout, refused.stdout + refused.stderr
    assert installed(app) == [f"ctranslate2-{BROKEN}.dist-info"]

    with wine.Window(app, env=env, cwd="/") as window:
        window.read_until("[y/N]", patience=900)
        assert installed(app) == [f"ctranslate2-{BROKEN}.dist-info"]
        window.type("y")
        shown = window.read_until("closes", patience=900)
        assert window.close() == 0, shown
    assert wine.exe_report("doctor", "--env", app, env=env)["verdict"] == "runs"
    assert installed(app) == [f"ctranslate2-{CURED}.dist-info"]

    undone = wine.exe("fix", "--env", app, "--undo", env=env)
    assert undone.returncode == 0, undone.stdout + undone.stderr
    assert installed(app) == [f"ctranslate2-{BROKEN}.dist-info"]
    assert blamed(wine.exe_report("doctor", "--env", app, env=env)) == ["ctranslate2"]


def test_the_command_for_a_missing_dll_brings_it(app, tmp_path):
    wheel = packages.wheel("ctranslate2", BROKEN, windows=True)
    python = wine.embedded_python(tmp_path / "python_embeded", "numpy==1.26.4", wheel)
    env = wine.driver(["8.6 NVIDIA GeForce RTX 3060"])
    doctor = ["doctor", "--env", python, "--shell", "cmd"]
    finding = wine.exe_report(*doctor, env=env)["findings"][0]
    assert (finding["verdict"], finding["cause"]) == ("fails", "toolkit-library")
    fix = finding["fixes"][0]
    print(f"\n{finding['summary']}\n> {fix['command']}")
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-cache-dir"]
    download += ["--only-binary=:all:", "--platform=win_amd64", f"--dest={tmp_path}/wheels"]
    subprocess.run([*download, *fix["requirements"]], check=True)
    env |= {"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": wine.windows_path(tmp_path / "wheels")}

    loads = "import ctypes; ctypes.WinDLL('cublas64_12.dll', winmode=0)"
    lines = [
        fix["command"],
        f'"{wine.windows_path(python)}" -c "{loads}"',
        "if errorlevel 1 exit 9",
        f'"{wine.windows_path(wine.EXE)}" doctor --env "{wine.windows_path(python)}"',
    ]
    (tmp_path / "cure.bat").write_text("\r\n".join(lines))
    result = wine.wine("cmd", "/c", wine.windows_path(tmp_path / "cure.bat"), env=env)
    assert result.returncode == 0 and "\nruns " in result.stdout, result.stdout + result.stderr
