"""Input at each limit gets an answer, and input past it a refusal that names the limit.

The limits of archives and images are tried beside their formats, under the same caps.
"""

import os
import shutil
import signal
import struct
import subprocess

import pytest
from caps import capped
from fleets import snapshot
from harness import BASE_ENV, CUWHY, FIXTURES, IS_SANITIZED, cuwhy, lay_out

LIBRARY = FIXTURES / "12.4-70_80.so"
PTX = b".version 8.4\n.target sm_70\n.entry k() { ret; }\n".ljust(48, b"\0")


def container(payload, flags=0x11, unpacked=0, minor=4):
    packed = len(payload) if unpacked else 0
    fields = (1, 0x101, 64, len(payload), packed, 0, minor, 8, 70, 0, 0, flags, 0, unpacked)
    entry = struct.pack("<HHIQIIHHIIIQQQ", *fields) + payload
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entry)) + entry


def with_entries(count):
    entries = container(PTX)[16:] * count
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


def with_targets(count):
    return b"".join(container(PTX, minor=i) for i in range(count))


def with_sections(count):
    content = bytearray(LIBRARY.read_bytes())
    struct.pack_into("<H", content, 60, 0)
    struct.pack_into("<I", content, struct.unpack_from("<Q", content, 40)[0] + 32, count)
    return content


def with_device_links(count):
    """An object whose section of wrappers is moved to its end, where there is room for more."""
    content = bytearray((FIXTURES / "12.4-80.o").read_bytes())
    start, sections, names = struct.unpack_from("<Q12xHH", content, 40)
    (names,) = struct.unpack_from("<Q", content, start + 64 * names + 24)
    for at in range(start, start + 64 * sections, 64):
        if content.startswith(b".nvFatBinS", names + struct.unpack_from("<I", content, at)[0]):
            struct.pack_into("<QQ", content, at + 24, len(content), 24 * count)
    return content + struct.pack("<IIQQ", 0x466243B1, 2, 8, 0) * count


def elf_needing(libraries, folders=1):
    strings = b"".join(b"lib%05d.so\0" % i for i in range(libraries))
    tags = [(5, 176), *((1, 12 * i) for i in range(libraries)), (29, len(strings)), (0, 0)]
    strings += b":".join(b"/no/%d" % i for i in range(folders)) + b"\0"
    dynamic = b"".join(struct.pack("<QQ", *tag) for tag in tags)
    at = 176 + len(strings)
    header = struct.pack("<16sHHI8xQ12x6H", b"\x7fELF\2\1\1", 3, 62, 1, 64, 64, 56, 2, 64, 0, 0)
    for kind, offset, size in (1, 0, at + len(dynamic)), (2, at, len(dynamic)):
        header += struct.pack("<II6Q", kind, 4, offset, offset, offset, size, size, 8)
    return header + strings + dynamic


def dll_needing(libraries, name=b"x.dll", empty_sections=0):
    """Its imports and its empty sections all have the one name."""
    start = 88 + 240 + 40 * (1 + empty_sections)
    data = name + b"\0" + struct.pack("<12xI4x", start) * libraries + bytes(20)
    header = struct.pack("<2s58xI4s", b"MZ", 64, b"PE")
    header += struct.pack("<HH4xI4xH2x", 0x8664, 1 + empty_sections, start, 240)
    header += struct.pack("<H118xI116x", 0x20B, start + len(name) + 1)
    header += struct.pack("<8s4I16x", b".rdata", len(data), start, len(data), start)
    return header + struct.pack("<8s32x", b"/0") * empty_sections + data


def slurm_node(kinds):
    return b"NODELIST GRES\nn1 " + b"gpu:t4:1," * (kinds - 1) + b"gpu:a100:1\n"


def with_drivers(count):
    return "".join(snapshot("n", driver=f"550.{i}") for i in range(count)).encode()


def with_nodes(count):
    return snapshot("n").encode() * count


def log_of(size):
    return b"CUDA error: no kernel image is available for execution on the device\n".rjust(size)


AS_FILE = ["check", "--gpu", "8.6"]
AS_FLEET = ["check", LIBRARY, "--machine"]
# The command, what makes its input, the largest number that passes, and the words of the refusal.
LIMITS = [
    (AS_FILE, with_entries, 1_000_000, "1000000 fat binary entries"),
    (AS_FILE, with_targets, 1000, "1000 different targets"),
    (AS_FILE, with_device_links, 1024, "1024 device links"),
    (AS_FILE, elf_needing, 4096, "4096 needed libraries"),
    (AS_FILE, lambda folders: elf_needing(1000, folders), 1000, "1000000 pairs"),
    (AS_FILE, dll_needing, 4096, "4096 needed libraries"),
    (AS_FLEET, slurm_node, 64, "64 kinds of GPU"),
    (AS_FLEET, with_nodes, 100_000, "100000 nodes"),
    (AS_FLEET, with_drivers, 2000, "2000 different pairs"),
    (["explain"], log_of, 64 << 20, "64 MiB"),
]
REFUSALS = {
    "limit of 1 GiB": (AS_FILE, lambda: container(bytes(8), 0x8011, (1 << 30) + 1)),
    "sizes are impossible": (AS_FILE, lambda: container(bytes(8), 0x2011, 1 << 20)),
    "1000000 fat binaries": (AS_FILE, lambda: with_entries(0) * 1_000_001),
    "before the end of its section table": (AS_FILE, lambda: with_sections(50_000_000)),
    "128 MiB for a zstd window": (AS_FILE, lambda: b"\x28\xb5\x2f\xfd\0\xa8" + b"\x08\0\0a" * 300),
    "limit of 64 MiB": (AS_FLEET, lambda: b"a b\n" * (17 << 20)),
    "depth": (AS_FLEET, lambda: b'{"gpus":' + b"[" * 100000),
}


def given(content, command, folder):
    path = folder / "input"
    path.write_bytes(content)
    result = cuwhy(*command, path, preexec_fn=capped)
    path.unlink()
    return result


@pytest.mark.parametrize("command, make, most, words", LIMITS, ids=[row[3] for row in LIMITS])
def test_at_a_limit_and_past_it(command, make, most, words, tmp_path):
    assert given(make(most), command, tmp_path).returncode in (0, 1)
    result = given(make(most + 1), command, tmp_path)
    assert result.returncode == 2 and f"over the limit of {words}" in result.stderr


@pytest.mark.parametrize("words", REFUSALS)
def test_a_size_that_is_refused(words, tmp_path):
    command, make = REFUSALS[words]
    result = given(make(), command, tmp_path)
    assert result.returncode == 2 and words in result.stderr


def test_a_table_past_the_limit_in_a_file_that_holds_it(tmp_path):
    path = lay_out(tmp_path, {"k.so": with_sections((4 << 20) + 1)}) / "k.so"
    os.truncate(path, 300 << 20)
    result = cuwhy(*AS_FILE, path, preexec_fn=capped)
    assert result.returncode == 2 and "limit of 256 MiB" in result.stderr


def test_one_long_name_for_all_of_a_dlls_sections_and_imports(tmp_path):
    result = given(dll_needing(4096, b"x" * 120_000, empty_sections=60_000), AS_FILE, tmp_path)
    assert result.returncode == 0 and result.stdout.startswith("no-cuda")


def test_a_record_of_millions_of_lines(tmp_path):
    files = {"k.so": LIBRARY, "k-1.dist-info/RECORD": "k.so\n" + "a\n" * (31 << 20)}
    result = cuwhy(*AS_FILE, lay_out(tmp_path, files) / "k.so", "--json", preexec_fn=capped)
    assert result.returncode == 0 and "limit of 1000000 lines" in result.stdout


def peak_memory(*arguments):
    child = subprocess.Popen([CUWHY, *arguments], env=BASE_ENV, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in (0, 1)
    return usage.ru_maxrss


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer holds on to freed memory")
def test_matrix_and_diff_take_memory_as_check_does(tmp_path):
    for index in range(2000):
        shutil.copy(FIXTURES / "12.4-70.fatbin", tmp_path / f"{index}.fatbin")
    one = peak_memory("check", tmp_path, "--gpu", "8.6")
    assert peak_memory("matrix", tmp_path) < 1.5 * one
    assert peak_memory("matrix", tmp_path, "--json") < 2 * one
    assert peak_memory("diff", tmp_path, tmp_path) < 2.5 * one


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN])
@pytest.mark.parametrize("command", ["list", "matrix"])
def test_a_closed_pipe_is_not_a_success(command, handler):
    reading, writing = os.pipe()
    os.close(reading)
    options = {"env": BASE_ENV, "preexec_fn": lambda: signal.signal(signal.SIGPIPE, handler)}
    done = subprocess.run([CUWHY, command, LIBRARY], stdout=writing, **options)
    os.close(writing)
    assert done.returncode in (2, -signal.SIGPIPE)


@pytest.mark.parametrize("locale", ["de_DE.UTF-8", "tr_TR.ISO-8859-9", "C"])
def test_the_locale_changes_nothing(locale):
    arguments = ["matrix", LIBRARY, "--gpu", "TITAN V", "--format", "html"]
    assert cuwhy(*arguments, env={"LC_ALL": locale}).stdout == cuwhy(*arguments).stdout
