"""What a container runtime makes of an image: its platform, its demands and its libraries."""

import hashlib
import json
import tarfile

import pytest
from caps import capped
from harness import FIXTURES, SITE, as_bytes, check, cuwhy, lay_out, outcome, report, words
from test_archives import tarred
from test_dependencies import FITS, KERNELS, RUNPATH, UNFIT, needing

CUDA_13 = FIXTURES / "13.2-80.so"
LINK = tarfile.SYMTYPE
COMPAT = {
    "usr/local/cuda": (LINK, "/etc/alternatives/cuda"),
    "etc/alternatives/cuda": (LINK, "../../usr/local/cuda-13.0"),
    "usr/local/cuda-13.0/compat/libcuda.so.580.65.06": "x",
}


def demanding(cuda):
    brands = ["tesla", "nvidia", "quadro", "quadrortx", "nvidiartx"]
    older = " ".join(f"brand={brand},driver>=535,driver<536" for brand in brands)
    return f"NVIDIA_REQUIRE_CUDA=cuda>={cuda} {older}"


class Layout(dict):
    def blob(self, content, **more):
        content = json.dumps(content) if isinstance(content, dict) else content
        digest = hashlib.sha256(as_bytes(content)).hexdigest()
        self[f"blobs/sha256/{digest}"] = content
        return {"digest": f"sha256:{digest}", **more}

    def image(self, layers, *variables, processor="amd64", **labels):
        config = self.blob({"config": {"Env": variables, "Labels": labels}})
        manifest = {"config": config, "layers": [self.blob(tarred(layer)) for layer in layers]}
        return self.blob(manifest, platform={"os": "linux", "architecture": processor})

    def save(self, root, *entries):
        index = json.dumps({"manifests": [self.blob({"manifests": entries})]})
        files = {**self, "oci-layout": "{}", "index.json": index}
        return lay_out(root, {"image.tar": tarred(files)}) / "image.tar"


def image(root, layers, *variables, **labels):
    layout = Layout()
    return layout.save(root, layout.image(layers, *variables, **labels))


@pytest.mark.parametrize(
    ("variables", "gpu", "driver", "verdict"),
    [
        ([demanding("12.6")], "RTX 3090", "550", "fails"),
        ([demanding("12.6")], "RTX 3090", "560", "runs"),
        ([demanding("12.6")], "RTX 3090", "535", "fails"),
        ([demanding("12.6")], "A100", "535.183.01", "runs"),
        ([demanding("12.6")], "A100", "545", "fails"),
        ([demanding("12.6")], "8.6", "535", "unknown"),
        ([demanding("12.6"), "NVIDIA_DISABLE_REQUIRE=true"], "RTX 3090", "550", "runs"),
        ([demanding("12.6"), "NVIDIA_DISABLE_REQUIRE=0"], "RTX 3090", "550", "fails"),
        (["CUDA_VERSION=12.6.3"], "RTX 3090", "550", "fails"),
        (["CUDA_VERSION=12.6.3", demanding("12.4")], "RTX 3090", "550", "runs"),
        (["NVIDIA_REQUIRE_ARCH=arch>=8.6"], "A100", "550", "fails"),
        (["NVIDIA_REQUIRE_ARCH=arch>=8.6"], "RTX 3090", "550", "runs"),
        (["NVIDIA_REQUIRE_DRIVER=driver>=550.90"], "A100", "550", "unknown"),
        (["NVIDIA_REQUIRE_DRIVER=driver>=550.90"], "A100", "550.127.05", "runs"),
        (["NVIDIA_REQUIRE_CUDA=cuda=>twelve"], "A100", "550", "unknown"),
        (["NVIDIA_REQUIRE_JETPACK=csv-mounts=all"], "A100", "550", "runs"),
    ],
)
def test_what_an_image_demands(variables, gpu, driver, verdict, tmp_path):
    assert check(image(tmp_path, [{"k.so": FITS}], *variables), gpu, driver)["verdict"] == verdict


def test_the_check_is_turned_off_only_where_the_code_fits(tmp_path):
    def advice(files):
        path = image(tmp_path, [files], demanding("13.0"))
        return words(cuwhy("check", path, "--gpu", "RTX 3090", "--driver", "550"))

    assert "NVIDIA_DISABLE_REQUIRE=1 YOUR_IMAGE" in advice({"k.so": FITS})
    assert "--tmpfs /usr/local/cuda/compat" in advice({"k.so": FITS, **COMPAT})
    assert "NVIDIA_DISABLE_REQUIRE" not in advice({"k.so": CUDA_13})


def test_the_lowest_driver_is_one_that_starts_the_image(tmp_path):
    path = image(tmp_path, [{"k.so": FITS}], demanding("12.6"))
    assert "560 or newer" in words(cuwhy("check", path, "--gpu", "RTX 3090"))


def test_gpus_of_one_capability_and_two_brands(tmp_path):
    path = image(tmp_path, [{"k.so": FITS}], demanding("12.6"))
    rows = "name, compute_cap, driver_version\n{}, 8.6, 535.183.01\n"
    lay_out(tmp_path, {"a.csv": rows.format("NVIDIA A10"), "b.csv": rows.format("RTX 3090")})
    machines = ["--machine", tmp_path / "a.csv", "--machine", tmp_path / "b.csv"]
    (finding,) = report("check", path, *machines)["findings"]
    assert len(finding["machines"]) == 1 and "3090" in json.dumps(finding["gpu"])


@pytest.mark.parametrize(
    ("files", "variables", "gpu", "verdict"),
    [
        (COMPAT, [demanding("13.0")], "A100", "runs"),
        (COMPAT, [], "A100", "unknown"),
        (COMPAT, [], "RTX 3090", "fails"),
        (COMPAT, [demanding("13.0")], "Tesla T4", "fails"),
        ({}, [demanding("13.0")], "A100", "fails"),
        ({"usr/local/cuda/compat/libcuda.so.570.86.10": "x"}, [], "A100", "fails"),
    ],
)
def test_forward_compatibility(files, variables, gpu, verdict, tmp_path):
    path = image(tmp_path, [files, {"k.so": CUDA_13}], *variables)
    assert check(path, gpu, "535.183.01")["verdict"] == verdict


def test_one_platform_is_taken_and_named(tmp_path):
    layout = Layout()
    arm = layout.image([{"arm.so": UNFIT}], processor="arm64")
    absent = {"digest": "sha256:0", "platform": {"os": "linux", "architecture": "s390x"}}
    sbom = layout.blob({"artifactType": "application/spdx+json", "layers": [layout.blob({})]})
    path = layout.save(tmp_path, absent, layout.image([{"x86.so": FITS}]), arm, sbom)
    parsed = check(path, "GH200")
    assert [file["path"] for file in parsed["files"]] == [f"{path}!/arm.so"]
    assert "taken for linux/arm64" in parsed["not_checked"][0]
    assert "linux/amd64" in parsed["not_checked"][0]


def test_a_platform_that_was_left_out_is_not_taken(tmp_path):
    layout = Layout()
    gone = {"layers": [{"digest": "sha256:0"}]}
    arm = layout.blob(gone, platform={"os": "linux", "architecture": "arm64"})
    assert check(layout.save(tmp_path, arm), "GH200")["verdict"] == "unknown"
    path = layout.save(tmp_path, arm, layout.image([{"k.so": FITS}]))
    assert check(path, "GH200")["verdict"] == "runs"


def test_json_past_the_limit_is_refused_only_if_it_is_needed(tmp_path):
    path = image(tmp_path, [{"k.so": FITS}], long="x" * (5 << 20))
    assert "limit of 4 MiB" in cuwhy("check", path, "--gpu", "8.0", preexec_fn=capped).stderr
    layout = Layout()
    layout.blob({"sbom": "x" * (5 << 20)})
    assert check(layout.save(tmp_path, layout.image([{"k.so": FITS}])), "8.0")["verdict"] == "runs"


@pytest.mark.parametrize(
    ("more", "variables", "result"),
    [
        ([], [], "missing"),
        ([{"usr/lib/libcudart.so.12": "x"}], [], "found"),
        ([{"usr/lib/libcudart.so.12": "x"}, {"usr/lib/.wh.libcudart.so.12": ""}], [], "missing"),
        ([{"usr/lib/libcudart.so.12": (LINK, "libcudart.so.12.4")}], [], "missing"),
        ([{"usr/lib/libcudart.so.12": (LINK, "libcudart.so.12")}], [], "missing"),
        ([{"lib": (LINK, "x"), "x/libcudart.so.12": (LINK, "/c.so"), "c.so": "x"}], [], "found"),
        ([{"opt/libcudart.so.12": "x"}], [], "elsewhere"),
        ([{"opt/libcudart.so.12": "x"}], ["LD_LIBRARY_PATH=/no:/opt"], "found"),
        ([{"opt/libcudart.so.12": "x", "etc/ld.so.conf.d/c.conf": "# c\n/opt\n"}], [], "found"),
        ([{"app/lib/libcudart.so.12": "x"}], [], "found"),
        ([{f"v/{SITE}/nvidia/cuda_runtime/lib/libcudart.so.12": "x"}], [], "found"),
        ([{"opt/conda/pkgs/c/lib/libcudart.so.12": "x"}], [], "missing"),
    ],
)
def test_the_libraries_of_an_image(more, variables, result, tmp_path):
    user = needing(tmp_path / "k.so", "libcudart.so.12", KERNELS, RUNPATH + "$ORIGIN/../lib")
    parsed = check(image(tmp_path, [{"app/bin/k.so": user}, *more], *variables), "8.0")
    missing = ("fails", None, "toolkit-library")
    assert outcome(parsed) == (missing if result == "missing" else ("runs", None, None))
    assert ("libcudart" in str(parsed["not_checked"])) == (result == "elsewhere")


def test_the_driver_comes_from_the_host(tmp_path):
    user = needing(tmp_path / "k.so", "libcuda.so.1", KERNELS)
    parsed = check(image(tmp_path, [{"k.so": user}]), "8.0")
    assert (parsed["verdict"], parsed["not_checked"]) == ("runs", [])


@pytest.mark.parametrize("config", [f"{'5e' * 32}.json", f"sha256:{'5e' * 32}"])
def test_the_config_of_an_image_that_docker_or_crane_saved(config, tmp_path):
    files = {
        config: json.dumps({"config": {"Env": [demanding("12.6")]}}),
        "1/layer.tar": tarred({"k.so": FITS}),
        "manifest.json": json.dumps([{"Config": config, "Layers": ["1/layer.tar"]}]),
    }
    path = lay_out(tmp_path, {"image.tar": tarred(files)}) / "image.tar"
    assert check(path, "RTX 3090", "550")["verdict"] == "fails"
    assert check(path, "RTX 3090", "560")["not_checked"] == []
