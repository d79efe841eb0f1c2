"""Wheels, conda packages, tar files and images."""

import gzip
import hashlib
import io
import json
import os
import pty
import random
import resource
import signal
import struct
import subprocess
import tarfile
import zipfile

import pytest
from caps import capped
from harness import (
    BASE_ENV,
    CUWHY,
    FIXTURES,
    SITE,
    as_bytes,
    blamed,
    check,
    cuwhy,
    distribution,
    lay_out,
    listing,
    outcome,
)

OLD = FIXTURES / "12.4-50_60_70_80_90_p90.so"
NEW = FIXTURES / "12.4-70_80.so"
WHEEL = distribution("my-kernels", "1.0", {'kernels/é, "x".so': NEW, "kernels/__init__.py": ""})
LARGE = NEW.read_bytes() + random.Random(1).randbytes(200_000) * 6


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return out.getvalue()


def tarred(files, compression=""):
    """A tuple of a link type and a target makes a link."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                member.type, member.linkname = content
                archive.addfile(member)
            else:
                member.size = len(as_bytes(content))
                archive.addfile(member, io.BytesIO(as_bytes(content)))
    return out.getvalue()


def zstd(data):
    """A frame of raw blocks, since Python has no zstd of its own."""
    blocks = [data[at : at + 1024] for at in range(0, len(data), 1024)]
    frame = b"\x28\xb5\x2f\xfd\x00\x00"
    for index, block in enumerate(blocks):
        frame += struct.pack("<I", len(block) << 3 | (index == len(blocks) - 1))[:3] + block
    return frame


def saved(tmp_path, content, name="download"):
    return lay_out(tmp_path, {name: content}) / name


def inner_paths(files):
    return [file["path"].split("!/", 1)[1] for file in files]


@pytest.mark.parametrize(
    "pack",
    [
        zipped,
        lambda files: zipped(files, zipfile.ZIP_STORED),
        tarred,
        lambda files: tarred(files, "gz"),
        lambda files: tarred(files, "bz2"),
        lambda files: tarred(files, "xz"),
        lambda files: zstd(tarred(files)),
        lambda files: tarred({"dist/x.whl": zipped(files)}, "gz"),
        lambda files: zipped({"a.tar.gz": tarred({"b.zip": zipped(files)}, "gz")}),
    ],
)
def test_a_package_is_judged_before_it_is_installed(pack, tmp_path):
    path = saved(tmp_path, pack(WHEEL))
    parsed = check(path, "6.1")
    assert outcome(parsed) == ("fails", 209, "gpu-older-than-build")
    finding = parsed["findings"][0]
    assert finding["package"] == {"name": "my-kernels", "version": "1.0"}
    assert finding["path"].startswith(f"{path}!/") and finding["path"].endswith(
        '!/kernels/é, "x".so'
    )
    assert check(path, "8.0")["verdict"] == "runs"
    assert os.listdir(tmp_path) == [path.name]


def test_a_windows_wheel(tmp_path):
    files = distribution("win", "2", {"win\\k.pyd": ""})
    wheel = zipped({**files, "win\\k.pyd": "", "win/k.pyd": FIXTURES / "12.4-70_p70-windows.dll"})
    assert "win" in blamed(check(saved(tmp_path, wheel), "6.1"))


def test_conda_packages(tmp_path):
    info = {"info/index.json": json.dumps({"name": "faiss-gpu", "version": "1.8"})}
    payload = {"lib/libfaiss.so": NEW}
    parts = {
        "pkg-f-1.8-0.tar.zst": zstd(tarred(payload)),
        "info-f-1.8-0.tar.zst": zstd(tarred(info)),
    }
    for package in (zipped(parts, zipfile.ZIP_STORED), tarred({**payload, **info}, "bz2")):
        parsed = check(saved(tmp_path, package), "6.1")
        assert (blamed(parsed), inner_paths(parsed["files"])) == (
            ["faiss-gpu"],
            ["lib/libfaiss.so"],
        )


def test_a_debian_package_is_not_a_static_library(tmp_path):
    members = {"debian-binary": b"2.0\n", "data.tar": tarred({"./usr/lib/libx.so": NEW})}
    parts = [
        f"{name:<16}{0:<12}{0:<6}{0:<6}{644:<8}{len(data):<10}`\n".encode() + data
        for name, data in members.items()
    ]
    assert inner_paths(listing(saved(tmp_path, b"!<arch>\n" + b"".join(parts)))) == [
        "usr/lib/libx.so"
    ]


def test_a_lone_compressed_file(tmp_path):
    assert check(saved(tmp_path, gzip.compress(NEW.read_bytes())), "6.1")["verdict"] == "fails"
    assert cuwhy("list", saved(tmp_path, gzip.compress(b"a log\n"))).returncode == 2


def test_a_large_member(tmp_path):
    assert check(saved(tmp_path, zipped({"x.so": LARGE})), "8.0")["verdict"] == "runs"


@pytest.mark.parametrize("content", [NEW.read_bytes(), LARGE], ids=["small", "large"])
def test_one_damaged_member_is_unknown_and_the_scan_goes_on(content, tmp_path):
    wheel = bytearray(zipped({"a.so": content, "b.so": NEW}))
    wheel[len(zipped({"a.so": content})) * 3 // 4] ^= 0xFF
    parsed = check(saved(tmp_path, bytes(wheel)), "8.0")
    assert [file["verdict"] for file in parsed["files"]] == ["unknown", "runs"]
    assert outcome(parsed) == ("unknown", None, "unreadable-input")


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: tarred(files, "gz")])
@pytest.mark.parametrize("last", ["x.so", "data.bin"])
def test_a_truncated_download_says_so(pack, last, tmp_path):
    whole = pack({"ok.so": NEW, last: LARGE if last == "x.so" else LARGE[20000:]})
    result = cuwhy("check", saved(tmp_path, whole[: len(whole) // 2]), "--gpu", "8.0")
    assert result.returncode == 2 and "truncated" in result.stderr


def test_nesting_has_a_limit(tmp_path):
    content = zipped({"x.so": NEW})
    for _ in range(6):
        content = zipped({"inner": content})
    assert check(saved(tmp_path, content), "8.0")["verdict"] == "runs"
    for _ in range(2):
        content = zipped({"inner.zip": content})
    parsed = check(saved(tmp_path, content), "8.0", preexec_fn=capped)
    assert "limit of 8" in parsed["findings"][0]["summary"]


def multiplied(content, levels):
    for _ in range(levels):
        content = zipped({f"{index}.zip": content for index in range(16)})
    return content


def header_of(size):
    member = tarfile.TarInfo("x.bin")
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT)


BOMBS = {
    "binaries and archives": lambda: multiplied((FIXTURES / "12.4-70.fatbin").read_bytes(), 6),
    "members": lambda: multiplied(zipped(dict.fromkeys(map(str, range(2000)), "")), 3),
    "MiB": lambda: multiplied(header_of(15 << 30) + bytes(512), 1),
}


@pytest.mark.parametrize("limit", BOMBS)
def test_archives_that_multiply_are_refused_by_a_limit(limit, tmp_path):
    result = cuwhy("check", saved(tmp_path, BOMBS[limit]()), "--gpu", "7.0", preexec_fn=capped)
    assert result.returncode == 2 and f"{limit} in the nested archives" in result.stderr
    (finding,) = check(tmp_path, "7.0")["findings"]
    assert finding["verdict"] == "unknown" and "over the limit" in finding["summary"]


def test_a_dense_image_is_within_the_limits(tmp_path):
    kernel = (FIXTURES / "12.4-70.fatbin").read_bytes()
    layer = {f"k/{index}.fatbin": kernel for index in range(5000)}
    assert len(listing(saved(tmp_path, tarred(oci_image([layer]))))) == 5000


def test_no_image_of_many_is_left_out_unsaid(tmp_path):
    def images(count):
        manifest = [{"Layers": ["9/layer.tar"]}] * count + [{"Layers": ["8/layer.tar"]}]
        files = docker_image([{"x.so": OLD}, {"x.so": NEW}])
        return saved(tmp_path, tarred({**files, "manifest.json": json.dumps(manifest)}))

    assert check(images(255), "6.1", preexec_fn=capped)["verdict"] == "fails"
    result = cuwhy("check", images(256), "--gpu", "6.1", preexec_fn=capped)
    assert "limit of 256 images" in result.stderr


def test_a_list_of_files_past_the_limit_is_named(tmp_path):
    files = {**WHEEL, "my_kernels-1.0.dist-info/RECORD": "x" * (65 << 20)}
    parsed = check(saved(tmp_path, zipped(files)), "8.0", preexec_fn=capped)
    assert "limit of 64 MiB" in parsed["findings"][0]["summary"]
    parsed = check(lay_out(tmp_path / "site", files), "8.0", preexec_fn=capped)
    assert "limit of 64 MiB" in parsed["not_checked"][0]


def test_a_member_over_the_limit_is_refused_by_its_header(tmp_path):
    member = tarfile.TarInfo("huge.so")
    member.size = 17 << 30
    path = saved(tmp_path, member.tobuf(tarfile.GNU_FORMAT) + LARGE)
    assert "limit of 16 GiB" in cuwhy("list", path, "--json", preexec_fn=capped).stdout


def test_no_room_for_a_temporary_file(tmp_path):
    wheel = saved(tmp_path, zipped({"x.so": LARGE}))
    assert "TMPDIR" in check(wheel, "8.0", env={"TMPDIR": "/no/such"})["findings"][0]["summary"]

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert check(wheel, "8.0", preexec_fn=small_disk)["verdict"] == "unknown"


def test_archives_in_folders(tmp_path):
    files = {
        "dist/x.whl": zipped(WHEEL),
        "notes.gz": b"\x1f\x8b\x08junk",
        f"{SITE}/t/bad.zip": b"PK\3\4",
    }
    assert check(lay_out(tmp_path, files), "8.0")["verdict"] == "runs"
    assert check(lay_out(tmp_path, {"dist/y.whl": b"PK\3\4"}), "8.0")["verdict"] == "unknown"


def docker_image(layers):
    names = [f"{9 - index}/layer.tar" for index in range(len(layers))]
    blobs = dict(sorted(zip(names, map(tarred, layers))))
    return {**blobs, "manifest.json": json.dumps([{"Config": "c.json", "Layers": names}])}


def oci_image(layers):
    files = {"oci-layout": '{"imageLayoutVersion": "1.0.0"}'}

    def blob(content, **more):
        digest = hashlib.sha256(as_bytes(content)).hexdigest()
        files[f"blobs/sha256/{digest}"] = content
        return {"digest": f"sha256:{digest}", **more}

    image = blob(json.dumps({"layers": [blob(tarred(layer, "gz")) for layer in layers]}))
    attestation = blob(json.dumps({"layers": [blob('{"a": 1}')]}), platform={"os": "unknown"})
    index = blob(json.dumps({"manifests": [image, attestation, {"digest": "sha256:absent"}]}))
    return {**files, "index.json": json.dumps({"manifests": [index]})}


IMAGE_FORMS = [
    lambda root, layers: saved(root, tarred(docker_image(layers))),
    lambda root, layers: saved(root, tarred(docker_image(layers), "gz")),
    lambda root, layers: saved(root, tarred(oci_image(layers))),
    lambda root, layers: lay_out(root, oci_image(layers)),
]


@pytest.mark.parametrize("form", IMAGE_FORMS)
def test_later_layers_replace_and_delete(form, tmp_path):
    base = dict.fromkeys(["kept.so", "new.so", "text.so", "gone.so", "dir/a.so", "opq/b.so"], NEW)
    base |= {"first.so": NEW, "linked.so": (tarfile.LNKTYPE, "first.so")}
    top = {"./new.so": OLD, "text.so": "INPUT(x)", "opq/c.so": OLD}
    top |= dict.fromkeys([".wh.gone.so", ".wh.dir", "opq/.wh..wh..opq", ".wh.first.so"], "")
    files = listing(form(tmp_path, [base, {}, top]))
    assert inner_paths(files) == ["kept.so", "linked.so", "new.so", "opq/c.so"]
    assert "sm_50" in [row["target"] for row in files[2]["code"]]


@pytest.mark.parametrize("form", IMAGE_FORMS)
def test_the_packages_inside_an_image(form, tmp_path):
    def installed(version, library):
        files = distribution("ext", version, {"ext/_C.so": library})
        return {f"opt/{SITE}/{name}": content for name, content in files.items()}

    upgrade = {**installed("2.0", NEW), f"opt/{SITE}/.wh.ext-1.0.dist-info": ""}
    (finding,) = check(form(tmp_path, [installed("1.0", OLD), upgrade]), "6.1")["findings"]
    assert finding["package"] == {"name": "ext", "version": "2.0"}
    assert finding["path"].endswith(f"!/opt/{SITE}/ext/_C.so")


def test_a_repeated_layer_stored_as_a_link(tmp_path):
    image = docker_image([{"x.so": NEW}, {".wh.x.so": ""}, {}])
    image["7/layer.tar"] = (tarfile.SYMTYPE, "../9/layer.tar")
    assert inner_paths(listing(saved(tmp_path, tarred(image)))) == ["x.so"]


@pytest.mark.parametrize("damage", [None, b"junk" * 500])
def test_an_image_that_lacks_a_layer_cannot_pass(damage, tmp_path):
    image = {**docker_image([{"x.so": NEW}, {"y": ""}]), "8/layer.tar": damage}
    image = {name: content for name, content in image.items() if content}
    assert outcome(check(saved(tmp_path, tarred(image)), "8.0"))[2] == "unreadable-input"


def test_the_output_does_not_depend_on_jobs():
    outputs = {
        cuwhy("check", FIXTURES, "--gpu=6.1", "--json", f"--jobs={n}").stdout for n in (1, 2, 7)
    }
    assert len(outputs) == 1 and len(json.loads(outputs.pop())["files"]) > 40


def test_progress_on_a_terminal_and_nothing_left_after_ctrl_c(tmp_path):
    # Gzip streams can be joined, which makes minutes of work out of a small file.
    member = tarfile.TarInfo("x.so")
    member.size = 20 << 20
    one = gzip.compress(member.tobuf() + NEW.read_bytes().ljust(member.size, b"\0"))
    slow = saved(tmp_path, one * 2000)
    (tmp_path / "tmp").mkdir()
    terminal, other_end = pty.openpty()
    env = {**BASE_ENV, "TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen([CUWHY, "list", slow], env=env, stderr=other_end) as process:
        os.close(other_end)
        first_words = os.read(terminal, 100)
        process.send_signal(signal.SIGINT)
    os.close(terminal)
    assert first_words.startswith(b"\rreading: ") and process.returncode == -signal.SIGINT
    assert os.listdir(tmp_path / "tmp") == []
