import gzip

import pytest
from caps import capped
from harness import FIXTURES, check, cuwhy, listing, outcome


def counts(rows):
    return {row["target"]: row["count"] for row in rows}


@pytest.mark.parametrize(
    ("fixture", "kind", "toolkit", "code"),
    [
        ("12.0-70_80_90.so", "elf", "12.0", {"sm_52": 1, "sm_70": 1, "sm_80": 1, "sm_90": 1}),
        ("13.2-80.so", "elf", "13.2", {"sm_75": 1, "sm_80": 1}),
        ("12.4-80-arm.so", "elf", "12.4", {"sm_80": 1}),
        ("12.4-80_p80-rdc.o", "elf", "12.4", {"sm_80": 1, "compute_80": 1}),
        ("12.4-70_p70+70_p70-rdc.so", "elf", "12.4", {"sm_70": 1}),
        ("12.4-80+80.a", "archive", "12.4", {"sm_80": 2}),
        ("12.4-70_p70-windows.dll", "pe", "12.4", {"sm_70": 1, "compute_70": 1}),
        ("12.4-70_p70-windows.obj", "coff", "12.4", {"sm_70": 1, "compute_70": 1}),
        ("12.9-100f.fatbin", "fatbin", "12.9", {"sm_100f": 1}),
        ("12.4-lto80.fatbin", "fatbin", None, {"lto_80": 1}),
        ("12.4-86.cubin", "cubin", "12.4", {"sm_86": 1}),
        ("12.4-90a.cubin", "cubin", "12.4", {"sm_90a": 1}),
        ("12.9-120a.cubin", "cubin", "12.9", {"sm_120a": 1}),
        ("13.2-120a.cubin", "cubin", "13.2", {"sm_120a": 1}),
        ("13.2-86.cubin", "cubin", "13.2", {"sm_86": 1}),
        ("12.4-p89.ptx", "ptx", "12.4", {"compute_89": 1}),
    ],
)
def test_files_are_known_by_content(fixture, kind, toolkit, code, tmp_path):
    disguised = tmp_path / "notes.txt"
    disguised.write_bytes((FIXTURES / fixture).read_bytes())
    (file,) = listing(disguised)
    assert (file["format"], file["toolkit"], counts(file["code"])) == (kind, toolkit, code)
    assert "verdict" not in file


def test_ptx_version_compression_and_sizes():
    rows = {row["target"]: row for row in listing("13.2-80_p80.so")[0]["code"]}
    assert (rows["compute_80"]["isa"], rows["compute_80"]["compression"]) == ("9.2", ["zstd"])
    assert 0 < rows["compute_80"]["bytes"] < rows["compute_80"]["unpacked_bytes"]
    assert rows["sm_80"]["compression"] == ["none"]
    (cubin,) = listing("12.4-86.cubin")[0]["code"]
    assert cubin["bytes"] == (FIXTURES / "12.4-86.cubin").stat().st_size


@pytest.mark.parametrize(
    "fixture",
    ["12.4-80_p80-packed.so", "12.8-70_80-zstd.so", "13.2-86.cubin", "12.4-p52.so", "carries-ptx"],
)
def test_kernel_names_are_demangled(fixture):
    assert listing(fixture, "--kernels")[0]["kernels"] == ["void scale<float>(float*, float)"]


def test_code_that_cuobjdump_does_not_list():
    assert counts(listing("12.4-p70+p70-rdc.so")[0]["link_inputs"]) == {"compute_70": 2}
    assert counts(listing("carries-ptx")[0]["loose_code"]) == {"compute_89": 2}
    assert counts(listing("carries-pool")[0]["loose_code"]) == {"sm_70": 1, "sm_80": 1, "sm_90a": 1}
    outer, first, second = listing("carries-programs")
    assert outer["code"] == outer["loose_code"] == []
    assert "carries-programs!/elf@0x" in first["path"]
    assert (first["toolkit"], second["toolkit"]) == ("12.2", "12.4")


def carrier(tmp_path, *streams):
    path = tmp_path / "program"
    path.write_bytes(bytes(8).join([(FIXTURES / "carries-nothing").read_bytes(), *streams, b""]))
    return path


def test_gzipped_ptx_among_other_gzipped_data(tmp_path):
    ptx = (FIXTURES / "12.4-p89.ptx").read_bytes()
    packed = gzip.compress(ptx)
    path = carrier(tmp_path, gzip.compress(b"a page of help"), packed[:40], packed, packed)
    (row,) = listing(path)[0]["loose_code"]
    assert (row["target"], row["count"], row["compression"]) == ("compute_89", 2, ["gzip"])
    assert (row["bytes"], row["unpacked_bytes"]) == (2 * len(packed), 2 * len(ptx))
    assert "1 kernel" in cuwhy("list", "--kernels", path).stdout
    assert outcome(check(path, "8.9", "535"))[:2] == ("fails", 222)
    assert outcome(check(path, "12.0", "580")) == ("jit", None, None)


def test_a_gzipped_text_that_never_ends_is_refused(tmp_path):
    endless = gzip.compress((FIXTURES / "12.4-p89.ptx").read_bytes())
    endless += gzip.compress(b" " * 2**24) * 1000
    result = cuwhy("list", carrier(tmp_path, endless), preexec_fn=capped)
    assert result.returncode == 2 and "limit of 256 MiB" in result.stderr


def test_gzipped_ptx_behind_thousands_of_other_streams(tmp_path):
    packed, other = gzip.compress((FIXTURES / "12.4-p89.ptx").read_bytes()), gzip.compress(b"x")
    (file,) = listing(carrier(tmp_path, *[other] * 5000, packed))
    assert counts(file["loose_code"]) == {"compute_89": 1}
    result = cuwhy("list", carrier(tmp_path, *[other] * 12000, packed), preexec_fn=capped)
    assert result.returncode == 2 and "gzip streams" in result.stderr


def test_a_long_kernel_name_is_whole(tmp_path):
    name = "k" * 20000
    path = tmp_path / "long.ptx"
    path.write_text(f".version 8.4\n.target sm_80\n.entry {name}() {{ ret; }}\n.entry b() {{}}\n")
    assert listing(path, "--kernels")[0]["kernels"] == ["b", name]


def test_deep_searches_beside_the_cuda_section(tmp_path):
    both = tmp_path / "both"
    parts = ["12.4-70_80.so", "12.4-86.cubin"]
    both.write_bytes(b"".join((FIXTURES / part).read_bytes() for part in parts))
    assert listing(both)[0]["loose_code"] == []
    assert counts(listing(both, "--deep")[0]["loose_code"]) == {"sm_86": 1}


@pytest.mark.parametrize("shift", range(-9, 3))
def test_code_is_found_across_the_boundary_of_two_reads(shift, tmp_path):
    program = tmp_path / "program"
    parts = [(FIXTURES / name).read_bytes() for name in ("carries-nothing", "12.4-80.fatbin")]
    program.write_bytes(bytes(128 * 1024 + shift).join(parts))
    assert counts(listing(program)[0]["loose_code"]) == {"sm_80": 1}


def test_a_file_without_section_headers_is_searched(tmp_path):
    data = bytearray((FIXTURES / "12.4-70_80.so").read_bytes())
    data[40:48] = bytes(8)
    (tmp_path / "stripped").write_bytes(data)
    assert counts(listing(tmp_path / "stripped")[0]["loose_code"])["sm_80"] == 1


def test_text():
    lines = cuwhy("list", "--kernels", FIXTURES / "12.4-70_p70.fatbin").stdout.splitlines()
    assert lines[0].endswith("12.4-70_p70.fatbin: built with CUDA 12.4")
    assert lines[4].split()[:3] == ["compute_70", "8.4", "1"] and lines[4].endswith("lz4")
    assert lines[-1].strip() == "void scale<float>(float*, float)"
