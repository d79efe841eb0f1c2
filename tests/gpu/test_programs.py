"""Verdicts and cures against what real programs do, through the CUDA runtime.

A build is written as the fixtures' names are: "p" marks PTX, and "+" separates source files. OWN is
this GPU's architecture, OLD the toolkit's oldest, and NEW its newest.
"""

import functools
import re
from pathlib import Path

import pytest
from harness import CUWHY, ROOT
from here import GPUS, SETTINGS, TOOLKIT, ask, needs_one_kind, needs_toolkit, run

from tools.build_fixtures import SOURCES, gencode

pytestmark = [needs_one_kind, needs_toolkit]

WHOLE = """
    OWN OLD NEW pOWN pOLD pNEW OLD_pOLD OLD_NEW OLD_OWN+OLD_OWN OLD_OWN+pOLD
    OWN+OWN-rdc OLD+OLD-rdc pOLD+pOLD-rdc OLD_pOLD+OLD_pOLD-rdc OLD_pOLD+OLD-rdc
""".split()
RIGHT = ("right", 0)


def nvcc(*arguments, **variables):
    result = run(TOOLKIT / "bin/nvcc", "-Wno-deprecated-gpu-targets", *arguments, **variables)
    assert result.returncode == 0, result.stderr
    return result.stdout


@functools.cache
def architectures():
    known = sorted(map(int, re.findall(r"sm_(\d+)", nvcc("--list-gpu-code"))))
    return {"OLD": known[0], "OWN": int(GPUS[0]["cc"].replace(".", "")), "NEW": known[-1]}


def build(name, folder, **variables):
    files, _, way = re.sub("[A-Z]+", lambda word: str(architectures()[word[0]]), name).partition(
        "-"
    )
    targets = [gencode(file.split("_")) for file in files.split("+")]
    options = ["-rdc=true"] if way else []
    objects = [folder / f"{index}.o" for index in range(len(targets))]
    for source, own, out in zip(SOURCES, targets, objects):
        nvcc(*options, *own, "-c", ROOT / "tests/kernels" / source, "-o", out, **variables)
    main = Path(__file__).with_name("main.cpp")
    nvcc(*options, *targets[0], *objects, main, "-o", folder / "app", **variables)
    return folder / "app"


def fate(*command, **variables):
    """The step at which the program ended, and its error."""
    step, error = run(*command, **variables).stdout.split()
    return step, int(error)


@pytest.mark.parametrize("name", WHOLE)
def test_a_program_meets_the_error_that_was_foretold(name, tmp_path):
    program = build(name, tmp_path)
    for setting, variables in SETTINGS.items():
        real = fate(program, **variables)
        for live in ([], ["--live"]):
            parsed = ask("check", program, *live, **variables)
            if parsed["verdict"] in ("runs", "jit"):
                assert real == RIGHT, (setting, live)
            else:
                assert real[1] == parsed["findings"][0]["error"], (setting, live)


def test_a_partial_program_works_until_it_calls_the_extra(tmp_path):
    if len({arch // 10 for arch in architectures().values()}) < 3:
        pytest.skip("needs a toolkit that knows an older and a newer major")
    program = build("OLD_OWN+NEW", tmp_path)
    assert ask("check", program)["verdict"] == "partial"
    for loading in ("LAZY", "EAGER"):
        assert fate(program, "first", CUDA_MODULE_LOADING=loading) == RIGHT
        assert fate(program, CUDA_MODULE_LOADING=loading) == ("second", 209)


def test_run_names_the_program_and_its_fix_cures_it(tmp_path):
    program = build("OLD", tmp_path)
    if fate(program) == RIGHT:
        pytest.skip("this GPU is of the toolkit's oldest major")
    told = run(CUWHY, "run", "--", program).stderr
    assert str(program) in told
    flags = re.search(r"NVCC_APPEND_FLAGS='(.*)'", told)[1]
    assert fate(build("OLD", tmp_path, NVCC_APPEND_FLAGS=flags)) == RIGHT


def test_a_repaired_program_computes_with_the_compiler_off(tmp_path):
    program = build("pOLD+pOLD", tmp_path)
    assert fate(program, **SETTINGS["jit-off"])[1] != 0
    ptxas = TOOLKIT / "bin/ptxas"
    assert ask("repair", program, "--in-place", "--ptxas", ptxas)["outcome"] == "repaired"
    assert fate(program, **SETTINGS["jit-off"]) == RIGHT
