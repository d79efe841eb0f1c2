"""data/torch.tsv against the wheels that PyPI serves. All of them take 14 GB of downloads, so by
default only those already in the corpus are read; CUWHY_ALL_TORCH=1 reads every one."""

import csv
import os
import subprocess
import sys

import pytest
from harness import ROOT, check, listing

from tools import packages

with open(ROOT / "data/torch.tsv") as table:
    ROWS = [row for row in csv.DictReader(table, delimiter="\t") if row["pypi"] == "yes"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["torch"])
def test_the_row_matches_the_wheel(row, tmp_path):
    installed = {"2.7": packages.torch_cuda12, "2.16": packages.torch_cuda13}
    if row["torch"] in installed:
        path = packages.site_packages(installed[row["torch"]]()) / "torch"
    elif os.environ.get("CUWHY_ALL_TORCH"):
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-cache-dir"]
        subprocess.run([*pip, "-d", tmp_path, f"torch=={row['torch']}.*"], check=True)
        path = next(tmp_path.glob("*.whl"))
    else:
        pytest.skip("set CUWHY_ALL_TORCH=1")
    library = max(listing(path), key=lambda file: file["containers"])
    main = [code["target"] for code in library["code"] if code["count"] > library["containers"] / 2]
    assert main == [f"sm_{arch}" for arch in row["cubins"].split()]
    assert "cu" + library["toolkit"].replace(".", "") == row["index"]
    others = [f"--gpu={target}" for target in main[1:]]
    # 1.13 links in kernels that only Ampere calls.
    expected = ["partial"] if row["torch"] == "1.13" else ["runs", "jit"]
    assert check(path, main[0], None, *others)["verdict"] in expected
    for wheel in tmp_path.glob("*.whl"):
        wheel.unlink()
