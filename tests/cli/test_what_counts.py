"""Links, the folders above, a described machine and lost files."""

import os
import platform
import tarfile

import pytest
from harness import FIXTURES, SITE, blamed, check, distribution, lay_out, outcome, report, venv
from test_archives import tarred, zipped
from test_dependencies import FITS, KERNELS, RUNPATH, UNFIT, here, needing

CUDNN = "nvidia/cudnn/lib/libcudnn.so.9"


@pytest.mark.parametrize("spare", [".cache/uv/k.so", "a/cuwhy-backup.k_so.orig", "conda/pkgs/k.so"])
def test_a_hard_link_counts_under_the_name_in_use(spare, tmp_path):
    root = lay_out(tmp_path / "root", {spare: UNFIT, "p/ok.so": FITS})
    assert check(root, "6.1")["verdict"] == "runs"
    os.link(root / spare, root / "p/k.so")
    assert [each["path"] for each in check(root, "6.1")["findings"]] == [str(root / "p/k.so")]
    files = {spare: UNFIT, "p/ok.so": FITS, "p/k.so": (tarfile.LNKTYPE, spare)}
    assert check(lay_out(tmp_path, {"a.tar": tarred(files)}) / "a.tar", "6.1")["verdict"] == "fails"


@pytest.mark.parametrize(
    ("above", "name", "content"),
    [("go/src", "k.whl", zipped({"k.so": UNFIT})), ("miniconda3/pkgs", "k.so", UNFIT)],
    ids=["data", "cache"],
)
def test_only_folders_below_the_given_one_count(above, name, content, tmp_path):
    lay_out(tmp_path, {f"{above}/dist/{name}": content, "other/ok.so": FITS})
    assert check(tmp_path, "6.1")["verdict"] == "runs"
    given = [tmp_path / above / "dist", tmp_path / "other"]
    assert report("check", *given, "--gpu", "6.1")["verdict"] == "fails"


def test_a_secondary_folder_is_not_condas(tmp_path):
    lay_out(tmp_path, {"secondary/pkgs/k.so": UNFIT, "ok.so": FITS})
    assert check(tmp_path, "6.1")["verdict"] == "fails"


def test_a_build_folder_counts_if_python_imports_from_it(tmp_path):
    env = venv(tmp_path / "env")
    project = lay_out(tmp_path / "project", {"build/ext.so": UNFIT, "ok.so": FITS})

    def doctor(path):
        return report("doctor", "--gpu", "6.1", env={"VIRTUAL_ENV": env, "PYTHONPATH": path})

    assert doctor(project)["verdict"] == "runs"
    assert doctor(project / "build")["verdict"] == "fails"
    assert doctor(f"{project}:{project}/build")["verdict"] == "fails"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has such folders")
def test_glibc_hwcaps(tmp_path):
    lay_out(tmp_path, {"lib/libk.so": UNFIT, "lib/glibc-hwcaps/other/libk.so": FITS})
    user = needing(tmp_path / "a.so", "libk.so", RUNPATH + "$ORIGIN/lib")
    assert here("check", user)["verdict"] == "fails"
    lay_out(tmp_path, {"lib/glibc-hwcaps/x86-64-v2/libk.so": FITS})
    assert here("check", user)["verdict"] == "runs"


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_a_library_that_its_package_has_lost(installer, tmp_path):
    user = needing(tmp_path / "k.so", "libcudnn.so.9", KERNELS)
    cudnn = distribution("nvidia-cudnn-cu12", "9.1.0", {CUDNN: FITS}, installer)
    env = venv(tmp_path / "env", distribution("ext", "1", {"k.so": user}, installer), cudnn)
    assert report("--env", env, "--gpu", "8.0")["verdict"] == "runs"
    (env / SITE / CUDNN).unlink()
    for parsed in (
        report("--env", env, "--gpu", "8.0"),
        check(env, "8.0"),
        here("--env", env, gpu="8.0 A100"),
    ):
        assert outcome(parsed) == ("fails", None, "toolkit-library")
        assert blamed(parsed) == ["nvidia-cudnn-cu12"]
        command = parsed["findings"][0]["fixes"][0]["command"]
        assert "reinstall --no-deps" in command and "nvidia-cudnn-cu12==9.1.0" in command


@pytest.mark.parametrize(
    ("name", "index"),
    [("torchvision", "https://download.pytorch.org/whl/cu121"), ("torch-scatter", None)],
)
def test_a_label_names_torchs_index_only_for_its_own_packages(name, index, tmp_path):
    user = needing(tmp_path / "k.so", "libcudnn.so.9", KERNELS)
    owner = distribution(name, "1.0+cu121", {CUDNN: FITS})
    env = venv(tmp_path / "env", distribution("ext", "1", {"k.so": user}), owner)
    (env / SITE / CUDNN).unlink()
    fix = report("--env", env, "--gpu", "8.0")["findings"][0]["fixes"][0]
    assert (fix["requirements"], fix["index"]) == ([f"{name}==1.0+cu121"], index)


def test_a_lost_library_that_nothing_needs(tmp_path):
    cudnn = distribution("nvidia-cudnn-cu12", "9.1.0", {CUDNN: FITS})
    env = venv(tmp_path, distribution("ext", "1", {"k.so": FITS}), cudnn)
    (env / SITE / CUDNN).unlink()
    assert report("--env", env, "--gpu", "8.0")["verdict"] == "runs"


@pytest.mark.parametrize("last", ["cu12", "cu13"])
def test_a_shared_path_belongs_to_the_package_whose_size_it_has(last, tmp_path):
    env = venv(tmp_path)
    for major in ("cu12", "cu13"):
        files = distribution(f"kernels-{major}", "1", {"k.so": UNFIT})
        size = UNFIT.stat().st_size + (major != last)
        files[f"kernels_{major}-1.dist-info/RECORD"] = f"k.so,sha256=x,{size}\r\n"
        lay_out(env / SITE, files)
    assert blamed(report("--env", env, "--gpu", "6.1")) == [f"kernels-{last}"]


@pytest.mark.parametrize(("name", "verdict"), [("ptxas", "no-cuda"), ("my-ptxas", "fails")])
def test_the_code_in_a_compiler_is_not_judged(name, verdict, tmp_path):
    folder = lay_out(tmp_path, {name: FIXTURES / "carries-fatbin"})
    assert check(folder, "5.0")["verdict"] == verdict


def test_doctor_skips_the_folders_of_headers_and_check_reads_them(tmp_path):
    env = venv(tmp_path, distribution("a", "1", {"a/ok.so": FITS, "a/include/k.so": UNFIT}))
    assert len(report("doctor", "--env", env, "--gpu", "6.1")["files"]) == 1
    assert len(check(env, "6.1")["files"]) == 2
