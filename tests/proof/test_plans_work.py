"""`cuwhy fix --apply` on real environments, with real pip, uv and conda, and then `--undo`.

CUWHY_PROOF_ENVS may name a folder of these venvs, ready-made. They are copied, and not changed.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from fixing import CUDA_13, FITS, Shop
from harness import CUWHY

WHISPER = "faster-whisper==1.1.1 ctranslate2==4.5.0"
STACKS = {
    "boost": "xgboost==3.2.0 warp-lang==1.20.1 cupy-cuda12x[ctk]==14.3.0",
    "whisper45": f"{WHISPER} nvidia-cudnn-cu12==9.29.0.40 nvidia-cublas-cu12==12.9.3.13",
    "torch251": "torch==2.5.1 torchvision==0.20.1 xformers==0.0.28.post3 bitsandbytes==0.45.0",
    "vllm36": "vllm==0.36.0",
}


def run(*command, **options):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, **options)


@pytest.fixture(scope="module")
def uv(tmp_path_factory):
    if not shutil.which("uv"):
        folder = tmp_path_factory.mktemp("uv")
        run(sys.executable, "-m", "venv", folder, check=True)
        run(folder / "bin/python", "-m", "pip", "install", "uv", check=True)
        return folder / "bin/uv"
    return Path(shutil.which("uv"))


@pytest.fixture
def env(tmp_path, monkeypatch):
    """With caches that go when it goes, since together the stacks would leave 30 GB in them."""
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache/uv"))
    monkeypatch.setenv("PIP_CACHE_DIR", str(tmp_path / "cache/pip"))
    yield tmp_path / "env"
    for name in "env", "cache":
        shutil.rmtree(tmp_path / name, ignore_errors=True)


def make_venv(uv, env, stack):
    ready = Path(os.environ.get("CUWHY_PROOF_ENVS", env)) / stack
    if ready.is_dir():
        shutil.copytree(ready, env, symlinks=True, copy_function=os.link)
    else:
        run(uv, "venv", "--seed", "--python", "3.11", env, check=True)
        run(uv, "pip", "install", "--python", env, *STACKS[stack].split(), check=True)


def only_with(program, folder):
    """A PATH on which this is the one installer, beside the environment's own pip."""
    folder.mkdir()
    if program:
        (folder / Path(program).name).symlink_to(program)
    return {**os.environ, "PATH": f"{folder}:/usr/bin:/bin"}


def listed(env):
    paths = [*env.glob("lib/python3.*/site-packages/*.dist-info"), *env.glob("conda-meta/*.json")]
    return {path.name.lower() for path in paths}


def broken_pins(env):
    lines = run(env / "bin/python", "-m", "pip", "check").stdout.splitlines()
    return {line for line in lines if "require" in line and not line.startswith("No broken")}


def prove(env, installer, gpu, driver, modules, variables):
    def cuwhy(*arguments):
        machine = ["--gpu", gpu, "--driver", driver]
        result = run(CUWHY, *arguments, *machine, "--json", env=variables)
        return {**json.loads(result.stdout), "status": result.returncode}

    first, pins = listed(env), broken_pins(env)
    applied = cuwhy("fix", "--env", env, "--apply", "--yes")
    assert (applied["outcome"], applied["status"]) == ("applied", 0), applied["message"]
    assert applied["before"] == "fails" and installer in applied["plan"]["command"]
    print(f"\n$ {applied['plan']['command']}\n{applied['verdict']}: {sorted(listed(env) - first)}")
    assert cuwhy("check", env)["status"] == 0
    assert broken_pins(env) <= pins
    run(env / "bin/python", "-c", f"import {modules}", check=True, cwd="/")
    assert cuwhy("fix", "--env", env, "--apply", "--yes")["outcome"] == "unchanged"
    assert cuwhy("fix", "--env", env, "--undo")["outcome"] == "undone"
    assert listed(env) == first and broken_pins(env) == pins
    assert cuwhy("doctor", "--env", env)["verdict"] == "fails"


@pytest.mark.parametrize(
    ("stack", "installer", "gpu", "driver", "modules"),
    [
        ("boost", "-m pip", "A100", "550", "warp, xgboost, cupy"),
        # faster-whisper 1.1.1 imports requests without requiring it, and so fails from the start.
        ("whisper45", "uv pip", "GTX 1080", "535", "ctranslate2"),
        ("torch251", "uv pip", "RTX 5090", "580", "torch, torchvision, xformers, bitsandbytes"),
        ("vllm36", "uv pip", "A100", "535", "vllm, torch"),
    ],
)
def test_a_venv(uv, env, tmp_path, stack, installer, gpu, driver, modules):
    make_venv(uv, env, stack)
    variables = only_with(uv if installer == "uv pip" else None, tmp_path / "bin")
    prove(env, installer, gpu, driver, modules, variables)


def test_a_conda_environment(env, tmp_path):
    conda = next(filter(None, map(shutil.which, ["conda", "mamba", "micromamba"])), None)
    assert conda, "this needs conda, mamba or micromamba on PATH"
    specs = ["python=3.11", "pip", "libnvjpeg", "cuda-version>=13"]
    run(conda, "create", "-y", "-p", env, "-c", "conda-forge", *specs, check=True)
    loads = f"ctypes; ctypes.CDLL('{env}/lib/libnvjpeg.so.12')"
    prove(env, Path(conda).name, "A100", "535", loads, only_with(conda, tmp_path / "bin"))


def test_uv_swaps_siblings_and_takes_a_stranded_package_along(uv, tmp_path):
    run(uv, "venv", "--python", sys.executable, tmp_path / "template", check=True)
    shop = Shop(tmp_path / "template", tmp_path)
    (tmp_path / "uv.toml").write_text(f'no-index = true\nfind-links = ["{shop.wheels}"]\n')
    shop.variables.update(PATH=uv.parent, UV_CONFIG_FILE=tmp_path / "uv.toml", UV_NO_CACHE=1)
    shop.place(
        shop.publish("demo", "2.0", CUDA_13, ["lib-cu13==1"], pins="lib-cu13==1"),
        shop.publish("lib-cu13", "1", CUDA_13, module="lib"),
        shop.publish("helper", "2"),
        shop.publish("app", "2", requires=["helper>=2"]),
    )
    shop.publish("demo", "1.0", FITS, ["lib-cu12==1", "helper<2"], pins="lib-cu12==1")
    shop.publish("lib-cu12", "1", FITS, module="lib")
    shop.publish("helper", "1")
    shop.publish("app", "1", requires=["helper"])
    first = shop.files()
    applied = shop.fix("--apply", "--yes")
    assert applied["outcome"] == "applied", applied["log"] + applied["message"]
    assert shop.packages() == ["app-1", "demo-1.0", "helper-1", "lib_cu12-1"]
    assert shop.fix("--undo")["outcome"] == "undone" and shop.files() == first
