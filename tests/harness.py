"""Runs the real command, cut off from the settings of the machine that the tests run on."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CUWHY_BUILD", ROOT / "build"))
CUWHY = BUILD / "cuwhy"
FIXTURES = ROOT / "tests/fixtures"
STATUS = {"runs": 0, "jit": 0, "partial": 0, "no-cuda": 0, "fails": 1, "unknown": 3}
BASE_ENV = {
    "PATH": "/no/such/folder",
    "CUWHY_SYSROOT": "/no/such/root",
    # Apart from cuwhy's own statuses.
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99",
}


def cuwhy(*arguments, env=None, **options):
    variables = {key: str(value) for key, value in {**BASE_ENV, **(env or {})}.items()}
    options = {"stdout": subprocess.PIPE, "timeout": 120, **options}
    command = [CUWHY, *map(str, arguments)]
    result = subprocess.run(command, env=variables, stderr=subprocess.PIPE, text=True, **options)
    assert result.returncode in (0, 1, 2, 3), result.stderr
    return result


def report(*arguments, **options):
    """The JSON of a command that gives a verdict, which its exit status must match."""
    result = cuwhy(*arguments, "--json", **options)
    parsed = json.loads(result.stdout)
    assert result.returncode == STATUS[parsed["verdict"]], result.stderr
    return parsed


def check(path, gpu, driver=None, *more, **options):
    """`path` is a fixture's name or an absolute path."""
    driver_option = ["--driver", driver] if driver else []
    return report("check", FIXTURES / path, "--gpu", gpu, *driver_option, *more, **options)


def listing(path, *more):
    result = cuwhy("list", FIXTURES / path, "--json", *more)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["files"]


def outcome(parsed):
    """The verdict, with the error and cause of the first finding."""
    first = (parsed["findings"] or [{}])[0]
    return parsed["verdict"], first.get("error"), first.get("cause")


def words(result):
    """The text output with its wrapping undone."""
    return " ".join(result.stdout.split())


def standin(gpus, release="535.161.07", cuda=12020, variant="whole", **more):
    """Variables for a machine with the stand-in driver of tests/standins."""
    return {
        "LD_LIBRARY_PATH": BUILD / "standins" / variant,
        "STANDIN_GPUS": ";".join(gpus),
        "STANDIN_RELEASE": release,
        "STANDIN_CUDA": cuda,
        **more,
    }


def lay_out(root, files):
    """Writes files below `root`. A Path is copied, and text and bytes are the content."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = content.read_bytes() if isinstance(content, Path) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root
