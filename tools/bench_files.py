"""The benchmark's large libraries and wheels: against other tools, and against the bare minimum."""

import copy
import json
import struct
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tools import packages, static_libraries
from tools.bench_timing import (
    CUWHY,
    Command,
    columns,
    compare,
    heading,
    measure,
    measure_in_turns,
    row,
    run_metered,
)

WHEELS = [
    ("onnxruntime-gpu", "1.22.0", "onnxruntime/capi/libonnxruntime_providers_cuda.so"),
    ("torch", "2.7.1", "torch/lib/libtorch_cuda.so"),
]


@dataclass
class Library:
    title: str
    path: Path
    toolkit: str
    gpu: str
    driver: str
    verdict: str = "runs"

    def __str__(self) -> str:
        return f"{self.title} ({self.path.stat().st_size / 1e6:.0f} MB)"

    def check(self, path: Path, program: Path = CUWHY) -> Command:
        return [program, "check", path, "--gpu", self.gpu, "--driver", self.driver]


def large_libraries() -> list[Library]:
    cublas = next(path for path in packages.nvidia_libraries() if "cublasLt" in path.name)
    return [
        Library("libtorch_cuda 2.1.2", packages.torch_library(), "12.9", "8.6", "535"),
        Library("mamba-ssm 2.2.5", packages.mamba_library(), "13.2", "7.5", "535"),
        Library("cuBLASLt 13", cublas, "13.2", "8.6", "580"),
        Library("ollama's ggml", packages.large_ggml_library(), "12.9", "10.0", "580", "jit"),
    ]


def libraries() -> list[bool]:
    heading("cuobjdump -lelf -lptx")
    results = []
    for library in large_libraries():
        cuobjdump = packages.toolkit(library.toolkit) / "bin/cuobjdump"
        theirs = measure([cuobjdump, "-lelf", "-lptx", library.path], 3)
        check = library.check(library.path)
        listing, checking = measure_in_turns([[CUWHY, "list", library.path], check], 21)
        verdict = json.loads(subprocess.check_output([*check, "--json"]))["verdict"]
        results += [
            compare(f"list {library}", listing, theirs, 100),
            compare(f"check {library} on {library.gpu}: {verdict}", checking, theirs, 150),
            verdict == library.verdict,
        ]
    return results


def bare_program(folder: Path) -> Path:
    source = packages.ROOT / "tools/bare.c"
    subprocess.run(["cc", "-O2", source, "-lisal", "-o", folder / "bare"], check=True)
    return folder / "bare"


def fatbin_section(library: Path) -> list[str]:
    """Its offset and size."""
    words = subprocess.check_output(["readelf", "-SW", library], text=True).split()
    at = words.index(".nv_fatbin")
    return [str(int(word, 16)) for word in words[at + 3 : at + 5]]


def one_file_build() -> Path:
    """The same source with its libraries linked in, by the compiler and flags of `make dist`."""
    folder = CUWHY.parent / "one-file"
    variables = static_libraries.variables(static_libraries.build())
    steps: list[Command] = [
        ["cmake", "-S", packages.ROOT, "-B", folder],
        ["cmake", "--build", folder, "--target", "cuwhy", static_libraries.JOBS],
    ]
    for step in steps:
        subprocess.run(step, check=True, env=variables, stdout=subprocess.DEVNULL)
    return folder / "cuwhy"


def walking() -> list[bool]:
    """Each library apart from its package and its dependencies, of which the walk knows nothing.

    The goal is for the build that users download. One from source stands beside it: that takes
    longer to load the system's libarchive, with libxml2 and ICU, than to walk a few headers.
    """
    released = one_file_build()
    columns("Job", "With shared libraries", "One-file build", "Bare walk", "Times as long")
    results = []
    # In the cache, since a hard link cannot leave its file system.
    with tempfile.TemporaryDirectory(dir=packages.CACHE) as name:
        bare = bare_program(Path(name))
        for library in large_libraries():
            alone = library.path
            if alone.is_relative_to(packages.CACHE):
                alone = Path(name, alone.name)
                alone.hardlink_to(library.path)
            commands: list[Command] = [
                library.check(alone),
                library.check(alone, released),
                [bare, "walk", alone, *fatbin_section(alone)],
            ]
            shared, ours, walk = measure_in_turns(commands, 51)
            ratio = ours.seconds / walk.seconds
            cells = [f"check {library}", str(shared), str(ours), f"{walk.seconds * 1000:.1f} ms"]
            results.append(row([*cells, f"{ratio:.2f}"], 2, ratio <= 2, ours))
    return results


def check_wheel(wheel: Path) -> Command:
    return [CUWHY, "check", wheel, "--gpu", "8.6", "--driver", "550"]


def wheels() -> list[bool]:
    heading("unzip, then cuobjdump")
    results = []
    for name, version, library in WHEELS:
        wheel = packages.wheel(name, version)
        ours = measure(check_wheel(wheel), 3)
        cuobjdump = packages.toolkit("12.9") / "bin/cuobjdump"
        with tempfile.TemporaryDirectory() as folder:
            script = 'unzip -qo "$1" -d "$2" && "$3" -lelf -lptx "$2/$4"'
            theirs = run_metered(["sh", "-c", script, "sh", wheel, folder, cuobjdump, library])
        job = f"check {name} {version} wheel ({wheel.stat().st_size / 1e6:.0f} MB)"
        results.append(compare(job, ours, theirs, 3))
    return results


def data_offset(wheel: Path, member: zipfile.ZipInfo) -> int:
    with wheel.open("rb") as file:
        file.seek(member.header_offset + 26)
        lengths: tuple[int, int] = struct.unpack("<HH", file.read(4))
        return file.tell() + sum(lengths)


def with_copies(wheel: Path, library: str, count: int, path: Path) -> Path:
    """A wheel that has the library several times, just as it was deflated."""
    with zipfile.ZipFile(wheel) as archive, wheel.open("rb") as file:
        original = archive.getinfo(library)
        file.seek(data_offset(wheel, original))
        data = file.read(original.compress_size)
    with path.open("wb") as out, zipfile.ZipFile(out, "w") as archive:
        for index in range(count):
            member = copy.copy(original)
            member.filename, member.header_offset = f"p{index}/{library}", out.tell()
            member.flag_bits = 0
            out.writelines([member.FileHeader(), data])
            archive.filelist.append(member)
        archive.start_dir = out.tell()
    return path


def against_inflate(job: str, wheel: Path, bare: Path, goal: float) -> bool:
    """The bare program is spared all but the large libraries."""
    with zipfile.ZipFile(wheel) as archive:
        offsets = [str(data_offset(wheel, m)) for m in archive.infolist() if m.file_size > 10**8]
    ours, theirs = measure_in_turns([check_wheel(wheel), [bare, "inflate", wheel, *offsets]], 5)
    ratio = ours.seconds / theirs.seconds
    cells = [f"check {job}", str(ours), f"{theirs.seconds * 1000:.1f} ms", f"{ratio:.2f}"]
    return row(cells, goal, ratio <= goal, ours)


def inflating() -> list[bool]:
    columns("Job", "cuwhy", "Bare inflate on one core", "Times as long")
    name, version, library = WHEELS[0]
    wheel = packages.wheel(name, version)
    with tempfile.TemporaryDirectory() as folder:
        bare = bare_program(Path(folder))
        four = with_copies(wheel, library, 4, Path(folder, "four.whl"))
        return [
            against_inflate(f"{name} {version} wheel, with one large library", wheel, bare, 1.1),
            against_inflate("a wheel with four of that library", four, bare, 0.65),
        ]
