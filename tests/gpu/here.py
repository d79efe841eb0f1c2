"""This machine's GPU and toolkit. Unlike the harness, it leaves the real settings in place."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import CUWHY

SETTINGS = {
    "plain": {},
    "jit-forced": {"CUDA_FORCE_PTX_JIT": "1"},
    "jit-off": {"CUDA_DISABLE_PTX_JIT": "1"},
}


def run(*command, **variables):
    env = {**os.environ, "CUDA_CACHE_DISABLE": "1", **variables}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env)


def ask(*arguments, **variables):
    return json.loads(run(CUWHY, *arguments, "--json", **variables).stdout)


def find_toolkit():
    nvcc = shutil.which("nvcc")
    root = os.environ.get("CUWHY_TOOLKIT") or (nvcc and Path(nvcc).resolve().parent.parent)
    return root and Path(root)


GPUS = ask("machine")["gpus"]
TOOLKIT = find_toolkit()
needs_gpu = pytest.mark.skipif(not GPUS, reason="there is no GPU here")
needs_one_kind = pytest.mark.skipif(
    len({gpu["cc"] for gpu in GPUS}) != 1, reason="needs GPUs of one kind: set CUDA_VISIBLE_DEVICES"
)
needs_toolkit = pytest.mark.skipif(not TOOLKIT, reason="needs nvcc on PATH, or CUWHY_TOOLKIT")
