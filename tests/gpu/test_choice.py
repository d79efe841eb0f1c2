"""The judge's choice of entry against the driver's, on random containers.

The kernel of each entry writes that entry's number, so a launch tells which one was taken.
"""

import collections
import json
import os
import random
import re
import struct
import sys
from pathlib import Path

import pytest
from here import SETTINGS, TOOLKIT, ask, needs_one_kind, needs_toolkit, run

pytestmark = [needs_one_kind, needs_toolkit]

SEED = 222
CONTAINERS = int(os.environ.get("CUWHY_CONTAINERS", 2000))
FUTURE_PTX = "19.0"
HEADER = struct.Struct("<IHHQ")
PACKINGS = [["--compress=false"], ["--compress-all"]]
KERNEL = """// A comment, or fatbinary drops line 1.
.version {isa}
.target sm_{name}
.address_size 64
.visible .entry which(.param .u64 out) {{
  .reg .u64 place;
  ld.param.u64 place, [out];
  st.u32 [place], {number};
  ret;
}}
"""

Entry = collections.namedtuple("Entry", "target label data")


def tool(name, *arguments):
    result = run(TOOLKIT / "bin" / name, *arguments)
    return result.stdout + result.stderr


def make_entry(work, number, kind, name, isa, packing):
    piece, out = work / f"{number}.ptx", work / f"{number}.fatbin"
    piece.write_text(KERNEL.format(isa=isa, name=name, number=number))
    if kind == "elf":
        tool("ptxas", f"-arch=sm_{name}", piece, "-o", piece := piece.with_suffix(".cubin"))
    image = f"--image3=kind={kind},sm={name},file={piece}"
    tool("fatbinary", "-64", f"--create={out}", image, *packing)
    target = f"sm_{name}" if kind == "elf" else f"compute_{name}"
    return Entry(target, f"{target} of PTX {isa}", out.read_bytes()[HEADER.size :])


def make_entries(work):
    """For each target of this toolkit: a cubin, PTX, and PTX that no driver reads."""
    (work / "future.ptx").write_text(".version 99.9\n.target sm_80\n")
    isa = re.search(r"current version is '(.+)'", tool("ptxas", work / "future.ptx"))[1]
    recipes = [
        (kind, name, version, packing)
        for name in sorted(set(re.findall(r"'sm_(\d+[af]?)'", tool("ptxas", "--help"))))
        for kind, version in [("elf", isa), ("ptx", isa), ("ptx", FUTURE_PTX)]
        for packing in PACKINGS
    ]
    return [make_entry(work, number, *recipe) for number, recipe in enumerate(recipes)]


def container(entries):
    data = b"".join(entry.data for entry in entries)
    return HEADER.pack(0xBA55ED50, 1, HEADER.size, len(data)) + data


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Each entry alone, and then mixtures, of which every second has no entry for a later GPU."""
    entries = make_entries(tmp_path_factory.mktemp("entries"))
    cc = int(ask("machine")["gpus"][0]["cc"].replace(".", ""))
    near = [entry for entry in entries if int(re.search(r"\d+", entry.target)[0]) <= cc]
    generator = random.Random(SEED)
    mixtures = [[entry] for entry in entries] + [
        generator.sample(near if index % 2 else entries, generator.randint(2, 5))
        for index in range(CONTAINERS)
    ]
    folder = tmp_path_factory.mktemp("containers")
    for index, mixture in enumerate(mixtures):
        (folder / f"{index:05}.fatbin").write_bytes(container(mixture))
    return folder, entries, mixtures


def by_rules(folder, variables):
    parsed = ask("check", folder, **variables)
    errors = {
        path: finding["error"]
        for finding in parsed["findings"]
        for path in [finding["path"], *finding["other_paths"]]
    }
    return [file["results"][0]["loads"] or errors[file["path"]] for file in parsed["files"]]


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_driver_takes_the_entry_or_gives_the_error_that_the_rules_name(samples, setting):
    folder, entries, mixtures = samples
    variables = SETTINGS[setting]
    launched = run(sys.executable, Path(__file__).with_name("launcher.py"), folder, **variables)
    theirs = [error or entries[number].target for error, number in json.loads(launched.stdout)]
    print(setting, dict(collections.Counter(theirs)))
    wrong = [
        f"{[entry.label for entry in mixture]}: the rules say {ours}, the driver {real}"
        for mixture, ours, real in zip(mixtures, by_rules(folder, variables), theirs, strict=True)
        if ours != real
    ]
    assert not wrong, "\n".join([f"{len(wrong)} differ", *sorted(wrong, key=len)[:60]])
