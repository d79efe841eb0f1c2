"""Members, layers and folders are read side by side, and the output never shows it."""

import gzip
import io
import json
import random
import resource
import signal
import tarfile
import zipfile

import pytest
from harness import FIXTURES, cuwhy, distribution, lay_out, venv
from test_archives import NEW, OLD, header_of, multiplied, tarred, zipped
from test_images import Layout

NOISE = random.Random(2).randbytes(100_000)


def padded(library, times):
    """Large enough to be read apart from its archive. The larger ones are taken first."""
    return library.read_bytes() + NOISE * times


def libraries(count):
    sizes = [1, 0, 22, 2, 0, 11]
    return {f"p/{i}.so": padded([NEW, OLD][i % 2], sizes[i % 6]) for i in range(count)}


def alike(command, path, *more, **options):
    """The result for any number of threads."""
    results = [cuwhy(command, path, *more, "--json", f"--jobs={n}", **options) for n in (1, 4, 2)]
    assert len({(each.returncode, each.stdout, each.stderr) for each in results}) == 1
    return results[0]


def test_the_number_may_follow_the_short_option_at_once():
    assert cuwhy("list", NEW, "-j1").stdout == cuwhy("list", NEW, "-j", "1").stdout != ""
    assert "a number from 1 up" in cuwhy("list", NEW, "-j0").stderr
    assert "unknown option -json" in cuwhy("list", NEW, "-json").stderr


def judged(root, name, content):
    path = lay_out(root, {name: content}) / name
    report = json.loads(alike("check", path, "--gpu=6.1").stdout)
    return [(file["path"].split("!/", 1)[-1], file["verdict"]) for file in report["files"]]


def verdicts(files):
    return [(name, "runs" if i % 2 else "fails") for i, name in enumerate(files)]


class Pipe(io.BytesIO):
    """Into this, zipfile writes each member's sizes after its data."""

    def tell(self):
        raise OSError


def streamed(files, method):
    out = Pipe()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            with archive.open(name, "w", force_zip64=name.endswith("2.so")) as member:
                member.write(content)
    return out.getvalue()


PACKERS = {
    "deflated": zipped,
    "stored": lambda files: zipped(files, zipfile.ZIP_STORED),
    "bzip2": lambda files: zipped(files, zipfile.ZIP_BZIP2),
    "streamed": lambda files: streamed(files, zipfile.ZIP_DEFLATED),
    "streamed and stored": lambda files: streamed(files, zipfile.ZIP_STORED),
    "tar": tarred,
    "tar.gz": lambda files: gzip.compress(tarred(files), 1),
}


@pytest.mark.parametrize("packer", PACKERS)
def test_jobs_keep_the_members_in_order(packer, tmp_path):
    files = libraries(7)
    assert judged(tmp_path, "a.zip", PACKERS[packer](files)) == verdicts(files)


def test_jobs_share_archives_inside_archives(tmp_path):
    files = libraries(4)
    outer = {"a.zip": zipped(files), "b.tar": tarred({"c.tar": tarred(files)})}
    assert judged(tmp_path, "all.tar", tarred(outer)) == [
        (f"{archive}!/{name}", verdict)
        for archive in ("a.zip", "b.tar!/c.tar")
        for name, verdict in verdicts(files)
    ]


@pytest.mark.parametrize("packer", ["deflated", "stored", "streamed"])
def test_jobs_lose_only_the_damaged_members(packer, tmp_path):
    files = libraries(7)
    content = bytearray(PACKERS[packer](files))
    expected = verdicts(files)
    for index in 2, 3:
        member = zipfile.ZipFile(io.BytesIO(content)).infolist()[index]
        content[member.header_offset + member.compress_size - 500] ^= 0xFF
        expected[index] = (member.filename, "unknown")
    assert judged(tmp_path, "a.zip", bytes(content)) == expected


def test_jobs_on_a_tar_file_that_ends_inside_a_member(tmp_path):
    files = libraries(6)
    found = judged(tmp_path, "a.tar", tarred(files)[:-500_000])
    assert found[:6] == [*verdicts(files)[:5], ("p/5.so", "unknown")]


def test_jobs_read_a_sparse_member_with_its_holes(tmp_path):
    """The library's padding is left out of the tar file, and another library comes after it."""
    library, hole = OLD.read_bytes(), 1 << 20
    first = tarfile.TarInfo("sparse.so")
    first.size = len(library) + 1
    first.pax_headers = {
        "GNU.sparse.size": str(len(library) + hole + 1),
        "GNU.sparse.numblocks": "2",
        "GNU.sparse.map": f"0,{len(library)},{len(library) + hole},1",
    }
    data = (library + b"x").ljust(-(-first.size // 512) * 512, b"\0")
    rest = tarred({"next.a": (FIXTURES / "12.4-70.fatbin").read_bytes(), "x.dat": NOISE * 20})
    path = lay_out(tmp_path, {"a.tar": first.tobuf() + data + rest}) / "a.tar"
    sparse = json.loads(alike("list", path, "--deep").stdout)["files"][0]
    assert sparse["code"] == json.loads(alike("list", OLD, "--deep").stdout)["files"][0]["code"]


@pytest.mark.parametrize("is_folder", [False, True])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_jobs_stack_layers_in_order(compress, is_folder, tmp_path):
    layers = [
        {"kept.so": padded(NEW, 1), "new.so": padded(NEW, 2), "gone.so": padded(NEW, 1)},
        {"small.so": OLD},
        {"new.so": padded(OLD, 20), ".wh.gone.so": ""},
        {"last.so": padded(OLD, 3)},
    ]
    layout = Layout()
    blobs = [layout.blob(compress(tarred(layer))) for layer in layers]
    path = layout.save(tmp_path, layout.blob({"layers": blobs}))
    if is_folder:
        with tarfile.open(path) as archive:
            files = {each.name: archive.extractfile(each).read() for each in archive}
        path = lay_out(tmp_path / "image", files)
    report = json.loads(alike("check", path, "--gpu=6.1").stdout)
    assert [(file["path"].split("!/")[-1], file["verdict"]) for file in report["files"]] == [
        ("kept.so", "fails"),
        ("small.so", "runs"),
        ("new.so", "runs"),
        ("last.so", "runs"),
    ]


def test_jobs_name_the_same_of_two_limits(tmp_path):
    """The first thread to pass a limit would not be that of the larger member."""
    slow = multiplied((FIXTURES / "12.4-70.fatbin").read_bytes(), 5)
    quick = multiplied(header_of(15 << 30) + bytes(512), 1)
    files = {"slow.tar": tarred({"a.zip": slow, "x": bytes(300_000)})}
    files["quick.tar"] = tarred({"a.zip": quick, "x": bytes(70_000)})
    result = alike("check", lay_out(tmp_path, {"a.zip": zipped(files)}) / "a.zip", "--gpu=7.0")
    assert result.returncode == 2 and "in the nested archives" in result.stderr


def test_jobs_share_one_limit(tmp_path):
    """Each inner archive is within it."""
    inner = tarred({"x.zip": zipped({"y": header_of(700 << 20) + bytes(512)}), "x": bytes(70_000)})
    for count, is_refused in (1, False), (3, True):
        content = zipped({f"{i}.tar": inner for i in range(count)})
        result = alike("check", lay_out(tmp_path, {"a.zip": content}) / "a.zip", "--gpu=7.0")
        assert ("MiB in the nested archives" in result.stderr) == is_refused


def test_jobs_on_members_that_the_temporary_folder_cannot_take(tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    files = libraries(6)
    path = lay_out(tmp_path, {"a.zip": zipped(files)}) / "a.zip"
    report = json.loads(alike("check", path, "--gpu=6.1", preexec_fn=limit).stdout)
    lost = [each["path"] for each in report["findings"] if "TMPDIR" in each["summary"]]
    assert lost == [f"{path}!/p/2.so"] and len(report["files"]) == 6


def test_jobs_on_an_environment(tmp_path):
    """Only the end of a wide chain of imports shows that the library which does not fit is used."""
    files = {f"ext/m{i}/__init__.py": f"from ext.m{i} import inner" for i in range(40)}
    files |= {f"ext/m{i}/inner.py": "import os" for i in range(40)}
    files |= {f"ext/m{i}/deep/er/k.abi3.so": OLD for i in range(0, 40, 4)}
    files["ext/__init__.py"] = "".join(f"import ext.m{i}\n" for i in range(40))
    files["ext/unfit.abi3.so"] = NEW
    for last_import, verdict in ("import os", "partial"), ("import ext.unfit", "fails"):
        files["ext/m39/inner.py"] = last_import
        root = venv(tmp_path / verdict, distribution("ext", "1", files))
        report = json.loads(alike("doctor", f"--env={root}", "--gpu=6.1").stdout)
        paths = [file["path"] for file in report["files"]]
        assert report["verdict"] == verdict and len(paths) == 11 and paths == sorted(paths)


def test_jobs_name_a_file_alike_whichever_folder_is_read_first(tmp_path):
    lay_out(tmp_path, {f"d{i:02}/inner/k.so": OLD for i in range(0, 30, 3)})
    for i in range(30):
        (tmp_path / f"d{i:02}/inner").mkdir(parents=True, exist_ok=True)
        (tmp_path / f"d{i:02}/inner/loop").symlink_to("../../d00")
        if i % 3:
            (tmp_path / f"d{i:02}/inner/k.so").hardlink_to(tmp_path / f"d{i - 1:02}/inner/k.so")
    report = json.loads(alike("check", tmp_path, "--gpu=6.1").stdout)
    paths = [file["path"] for file in report["files"]]
    assert paths == [f"{tmp_path}/d{i:02}/inner/k.so" for i in range(0, 30, 3)]
