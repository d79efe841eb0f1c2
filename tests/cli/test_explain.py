"""`cuwhy explain` on logs and reports."""

import json
import re

import pytest
from harness import FIXTURES, ROOT, cuwhy, nvcc, report, standin, words
from stories import NEW_PTX, NO_IMAGE, STORIES, TORCH_209, smi


def explain(text, *more, **options):
    return report("explain", *more, input=text, **options)


def answer(parsed):
    first = parsed["findings"][0]
    facts = [parsed["verdict"], *(first[key] for key in ("cause", "error", "cc", "driver"))]
    return " ".join("-" if fact is None else str(fact) for fact in facts)


def story(name):
    return STORIES[name][1]


@pytest.mark.parametrize("name", STORIES)
def test_each_form(name):
    assert answer(explain(story(name))) == STORIES[name][0]


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(True)).encode()


PASTES = {
    "one line": lambda text: " ".join(text.split()).encode(),
    "quoted": prefixed("> > "),
    "fenced": lambda text: f"```shell\n{text}\n```".encode(),
    "crlf and a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "powershell, cut in a character": lambda text: (
        f"\ud83d\n{text}\n".encode("utf-16", "surrogatepass") + b"\n"
    ),
    "code page": lambda text: b"Ger\xe4t\n" + text.encode("gbk").replace(b" ", b"\xa0"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "json": lambda text: json.dumps({"body": text}, ensure_ascii=False).encode(),
    "colour": prefixed("\x1b[0;36m(EngineCore_DP0 pid=7)\x1b[0m ERROR 07-02 10:21:37 [a.py:1] "),
    "colour as text": prefixed("[1;31m"),
    "compose": prefixed("web-1    | "),
    "journal": prefixed("Mar 03 10:00:01 box unit[77]: "),
    "docker build": prefixed("#12 3.456 "),
    "pytest": prefixed("E           "),
}


@pytest.mark.parametrize("paste", PASTES)
def test_a_messy_paste_gives_the_clean_answer(paste, tmp_path):
    for name, (expected, text) in STORIES.items():
        # Without line breaks, or behind a bare letter, CSV has no rows.
        if name != "csv" or paste not in ("one line", "pytest"):
            (tmp_path / "log").write_bytes(PASTES[paste](text))
            assert answer(report("explain", tmp_path / "log")) == expected, name


def test_it_blames_the_package_on_the_failing_machine_and_quotes_its_lines():
    parsed = explain(story("mamba"))
    first = parsed["findings"][0]
    assert first["package"] == {"name": "mamba-ssm", "version": "1.1.4"}
    assert [gpu["name"] for gpu in parsed["machines"][0]["gpus"]] == ["Tesla P100-PCIE-16GB"]
    assert "code=sm_60' MAMBA_FORCE_BUILD=TRUE" in first["fixes"][0]["command"]
    assert "from cuwhy's tables" in first["notes"][0]
    flat = " ".join(story("mamba").split())
    assert len(first["evidence"]) == 4 and all(line in flat for line in first["evidence"])


def test_error_222_bounds_a_driver_that_is_not_named():
    first = explain(story("no-driver-named"))["findings"][0]
    assert (first["toolkit"], first["driver"], first["lowest_driver"]) == ("12.4", None, "550")
    assert "older than 550" in first["summary"]
    assert "-DLLAMA_CUBLAS=ON -DCMAKE_CUDA_ARCHITECTURES=native" in first["fixes"][0]["command"]
    assert first["missing"] == ["the driver", "the GPU"]


def test_with_too_few_facts_it_asks_and_takes_none_from_this_machine(tmp_path):
    here = {**standin(["7.5 Tesla T4"]), "PATH": nvcc(tmp_path, "12.4")}
    parsed = explain(story("error-alone"), env=here)
    assert parsed == explain(story("error-alone"))
    first = parsed["findings"][0]
    assert "the GPU" in first["missing"] and first["next_command"].startswith("cuwhy doctor")


def test_what_others_reply_is_not_the_reporters_machine():
    thread = f"Title\n\n[first]\n\n{TORCH_209}\ntorch==2.9.0\n\n[second]\n\nMine is a GTX 1060.\n"
    assert answer(explain(thread)) == "fails missing-facts 209 - -"
    with_gpu = thread.replace("torch==", "GPU: Tesla T4\ntorch==") + smi(
        "Tesla P4", "470.1", "11.4"
    )
    assert answer(explain(with_gpu)) == "fails gpu-not-in-build 209 7.5 -"


def test_a_python_package_in_the_traceback_is_not_blamed_for_torchs_kernel():
    text = f'File "/site-packages/myapp/net.py", line 3\n{TORCH_209}\nGPU: Tesla T4\n'
    first = explain(text)["findings"][0]
    assert first["package"] is None and "rebuild" not in first["fixes"][0]["summary"]


def test_options_supply_what_the_text_lacks():
    parsed = explain(f"{TORCH_209}\ntorch==2.8.0+cu128", "--gpu", "GTX 1080", "--driver", "550")
    assert answer(parsed) == "fails gpu-older-than-build 209 6.1 550"
    assert "whl/cu126" in parsed["findings"][0]["fixes"][0]["command"]


def test_the_reply_keeps_the_reports_words_as_text():
    text = f"<img src=x> @all \x07 CUDA error: {NO_IMAGE}\nDevice 0: <b>x, compute capability 6.1"
    text += "\nDevice 1: a<b>*x*, compute capability 6.1"
    reply = cuwhy("explain", "--format", "markdown", input=text).stdout
    outside = re.sub(r"```.*?```", "", reply, flags=re.S)
    assert "<" not in outside and "@" not in outside and "\x07" not in reply
    assert "<img src=x>" in reply and "Please post the output of" in reply


def test_every_error_and_cause_has_its_long_explanation():
    rows = (ROOT / "data/explanations.tsv").read_text().splitlines()[1:]
    documented = re.findall(r"`([a-z]+(?:-[a-z]+)+)`", (ROOT / "docs/commands.md").read_text())
    names = [row.split("\t")[0] for row in rows]
    assert {name for name in names if not name.isdigit()} <= set(documented)
    for name in names:
        assert json.loads(cuwhy("explain", name, "--json").stdout)["causes"], name
    result = cuwhy("explain", "222")
    assert result.returncode == 0 and "newer than the driver" in words(result)
    assert cuwhy("explain", "CUDA_ERROR_UNSUPPORTED_PTX_VERSION").stdout == result.stdout


@pytest.mark.parametrize(
    ("argument", "complaint"),
    [
        (FIXTURES / "12.4-70_80.so", "not text"),
        ("-", "empty"),
        ("4711", "not in my tables"),
        ("driver-libary", 'Did you mean "driver-library"'),
        ("/no/such.log", "no such file"),
    ],
)
def test_bad_input(argument, complaint):
    result = cuwhy("explain", argument, input=" \n")
    assert result.returncode == 2 and complaint in result.stderr


def test_an_error_at_the_end_of_one_long_line_is_found():
    text = "cuda error at gpu 0 device 1: torch arch= " * 100_000 + story("old-ggml")
    assert explain(text.replace("\n", " "))["findings"][0]["error"] == 209


def test_machine_takes_the_same_pastes(tmp_path):
    (tmp_path / "smi").write_bytes(PASTES["colour"](story("new-banner")))
    parsed = json.loads(cuwhy("machine", "--json", "--machine", tmp_path / "smi").stdout)
    assert (parsed["driver_cuda"], parsed["gpus"][0]["cc"]) == ("13.3", "8.9")


def test_what_another_package_logged_before_the_traceback_is_not_blamed():
    text = (
        "I tensorflow/stream_executor/gpu.cc:1] started\nTraceback (most recent call last):\n"
        f'  File "train.py", line 3\n{TORCH_209}\nGPU 0: GTX 1060\ntorch==2.8.0+cu128\n'
    )
    assert explain(text)["findings"][0]["package"]["name"] == "torch"


def test_zeros_that_a_crash_left_in_a_log():
    text = story("mamba")
    assert answer(explain(text[:300] + "\0" * 500 + text[300:])) == STORIES["mamba"][0]


def test_a_target_that_a_makefile_comments_out_is_not_built():
    text = "# ARCH= -gencode arch=compute_70,code=sm_70\n" + story("makefile")
    assert answer(explain(text)) == STORIES["makefile"][0]


def test_an_old_nvcc_is_not_trusted_to_read_its_variable():
    def fix(release):
        text = f"{story('makefile')}Cuda compilation tools, release {release}, V{release}.1\n"
        return explain(text, "--driver", "470")["findings"][0]["fixes"][0]

    assert "NVCC_APPEND_FLAGS" in fix("11.2")["command"]
    assert fix("10.2")["command"] is None and "code=sm_70" in fix("10.2")["summary"]


def test_a_driver_older_than_the_table_of_toolkits_still_gets_a_rebuild():
    text = "ptxas application ptx input, line 9; fatal : Unsupported .version 6.0; current version"
    first = explain(f"{text} is '5.0'\nGPU: Tesla P100\nDriver: 375.66")["findings"][0]
    assert any("with CUDA 8.0" in fix["summary"] for fix in first["fixes"])


def test_a_guess_that_the_driver_is_out_of_sight_is_called_one():
    assert "most likely" in explain(story("pod"))["findings"][0]["summary"]


def fixes(text):
    return explain(text)["findings"][0]["fixes"]


@pytest.mark.parametrize(
    ("text", "download"),
    [
        (f"ComfyUI on Windows 11, GTX 970\n{NO_IMAGE}", "portable_nvidia_cu126.7z"),
        (f"ollama 0.3.0 on Windows 11, RTX 5070\n{NO_IMAGE}", "OllamaSetup.exe"),
        (f"text-embeddings-inference on a Tesla T4\n{NO_IMAGE}", "inference:turing-"),
        (f"text-embeddings-inference on an RTX 4090\n{NO_IMAGE}", "inference:89-"),
        (f"LM Studio with a Tesla K40m\nggml-cuda.cu:1: {NO_IMAGE}", "release of lm-studio"),
    ],
)
def test_a_finished_app_gets_a_download_and_no_build(text, download):
    offered = fixes(text)
    assert any(download in f"{fix['summary']} {fix['command']}" for fix in offered)
    assert "rebuild" not in [fix["kind"] for fix in offered]


def test_an_installed_app_gets_its_download_too(tmp_path):
    library = tmp_path / "lib/ollama/cuda_v12/libggml-cuda.so"
    library.parent.mkdir(parents=True)
    library.write_bytes((FIXTURES / "12.4-70_80.so").read_bytes())
    parsed = report("check", library, "--gpu", "GTX 1060", "--driver", "580")
    offered = parsed["findings"][0]["fixes"]
    assert "ollama-linux-amd64" in offered[0]["summary"]
    assert "rebuild" not in [fix["kind"] for fix in offered]


def test_whoever_built_the_app_can_build_it_again():
    text = f"I built ollama from source for my GTX 970.\nggml-cuda.cu:1: {NO_IMAGE}"
    assert fixes(text)[0]["kind"] == "rebuild"


def test_an_app_gets_torch_in_its_own_python():
    text = (
        f'File "D:\\pat\\ComfyUI\\python_embeded\\Lib\\site-packages\\x.py"\n{TORCH_209}\nRTX 5090'
    )
    command = fixes(text)[0]["command"]
    assert "python_embeded" in command and "install torch==" in command and "pat" not in command


def test_what_pip_built_is_built_again_past_its_cache():
    text = f"/tmp/pip-install-a1b2/fast-sim_0123456789abcdef/k.cu:7: {NO_IMAGE}\nGPU: Tesla T4"
    command = fixes(text)[0]["command"]
    assert "--no-cache-dir" in command and command.endswith(" fast-sim") and "sm_75" in command


def test_a_ptx_file_needs_an_older_toolkit_and_no_more_targets():
    offered = fixes(f"Error in load module: {NEW_PTX}\n{smi('Tesla T4', '535.54.03', '12.2')}")
    assert offered[0]["kind"] == "toolkit" and "CUDA 12.2 or older" in offered[0]["summary"]
    assert "rebuild" not in [fix["kind"] for fix in offered]


def test_a_library_that_rust_uses_is_not_mended_by_pip():
    text = f"From Rust: Non-zero status code returned while running Add. {NO_IMAGE}\nRTX 5090"
    assert not any("pip" in (fix["command"] or "") for fix in fixes(text))


def test_two_readings_come_with_the_question_that_decides():
    assert "get_arch_list" in " ".join(explain(f"{TORCH_209}\nGPU: A100")["findings"][0]["notes"])
    first = explain("CUDA driver version is insufficient for CUDA runtime version")["findings"][0]
    assert "Does nvidia-smi work" in " ".join(first["notes"])


@pytest.mark.parametrize(
    ("text", "lowest"),
    [
        (
            'msg="NVIDIA driver too old" compute=6.1 driver=560 required_driver="570 or newer"',
            "570",
        ),
        ("nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.6", "560"),
    ],
)
def test_a_message_that_asks_for_a_driver_gets_that_one(text, lowest):
    first = explain(text)["findings"][0]
    assert first["lowest_driver"] == lowest and lowest in first["fixes"][0]["summary"]


def test_both_targets_that_torch_names_in_braces_are_read():
    text = f"{TORCH_209}\nGPU: Jetson AGX Thor\n- 11.0 which supports hardware CC {{10.1, 11.0}}\n"
    assert explain(text)["findings"][0]["package"] is None


def test_a_version_with_no_name_is_torchs_in_an_apps_template():
    first = explain(f"ComfyUI\n{NO_IMAGE}\n- GTX 1060\n- 2.9.0+cu128\n")["findings"][0]
    assert first["package"] == {"name": "torch", "version": "2.9.0+cu128"}


def test_a_bare_number_beside_a_russian_word_for_a_card():
    assert explain(f"{NO_IMAGE}\nвидеокарта 2060\n")["findings"][0]["cc"] == "7.5"


def test_new_ptx_in_a_program_that_nobody_says_they_built_gets_the_driver_first():
    assert fixes(f"CUDA error: {NEW_PTX}")[0]["kind"] == "driver"
    assert fixes(f"I compiled it myself. CUDA error: {NEW_PTX}")[0]["kind"] == "rebuild"


@pytest.mark.parametrize(
    ("spelling", "cc"),
    [
        ("8xA100", "8.0"),
        ("8*A100 80G", "8.0"),
        ("A100x8", "8.0"),
        ("two H100s", "9.0"),
        ("2x3090", "8.6"),
        ("RTX3090/24G", "8.6"),
        ("RTX_3090", "8.6"),
        ("GPU-GTX1080Ti", "6.1"),
        ("g4dn.xlarge", "7.5"),
        ("DGX Spark", "12.1"),
        ("Blackwell (sm_120)", "12.0"),
        ("shapes 2x640 and 1x1080x1920", None),
        ("/data/a100/run", None),
    ],
)
def test_peoples_spellings_of_a_gpu(spelling, cc):
    assert explain(f"{NO_IMAGE}\n{spelling}\n")["findings"][0]["cc"] == cc


def test_the_nvrtc_of_torch_is_mended_by_another_torch():
    text = "Traceback of TorchScript\nnvrtc: error: invalid value for --gpu-architecture (-arch)\n"
    first = fixes(f"{text}RTX 4090, driver 535\ntorch==1.12.1+cu113")[0]
    assert first["requirements"][0].startswith("torch==2.")


def test_a_rebuild_comes_first_only_where_the_text_shows_code():
    assert fixes(f"{NO_IMAGE}\nRTX 5090")[0]["kind"] == "other-release"
    assert fixes(f"add.cu:12: {NO_IMAGE}\nRTX 5090")[0]["kind"] == "rebuild"


def test_a_compiler_that_is_too_old_for_an_earlier_gpu_must_go():
    text = "nvcc fatal : Unsupported gpu architecture 'compute_75'\nGPU: "
    assert fixes(text + "A100")[0]["kind"] == "toolkit"
    assert fixes(text + "GTX 1080")[0]["kind"] == "setting"


def test_one_sign_does_not_hide_another():
    text = f"{NO_IMAGE} CUDA kernel errors might be asynchronously reported\nRTX 5090"
    assert explain(text)["findings"][0]["package"]["name"] == "torch"


def test_whoever_built_a_wheel_only_package_can_build_it_again():
    assert fixes(f"I built tensorflow for an A100. {NO_IMAGE}")[0]["kind"] == "rebuild"


def test_beside_a_torch_that_fits_code_in_the_text_is_an_extension_to_rebuild():
    text = f"{TORCH_209}\nGPU: RTX 3090\ntorch==2.4.0+cu121\n"
    assert fixes(text)[0]["kind"] == "ask"
    assert "TORCH_CUDA_ARCH_LIST" in fixes(f"{text}at ops/src/warp.cu:41\n")[0]["command"]


def test_an_extension_that_reports_the_error_itself_is_rebuilt():
    assert fixes(f"pytorch\nCUDA kernel failed : {NO_IMAGE}\nGPU: A100")[0]["kind"] == "rebuild"


def test_a_rust_program_that_has_only_ptx_gets_no_more_targets():
    text = f'cargo run\nDriverError(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "{NEW_PTX}")'
    assert fixes(text)[0]["kind"] == "toolkit"


def test_an_unknown_program_on_a_jetson_is_rebuilt():
    assert fixes(f"{NO_IMAGE} on a Jetson Nano")[0]["kind"] == "rebuild"


@pytest.mark.parametrize(
    "library",
    ["libcublas.so.11", "cublas64_11.dll", "cudart64_110.dll"],
)
def test_a_missing_library_tells_its_cuda_major(library):
    text = f"RuntimeError: Library {library} is not found or cannot be loaded\ntorch 2.5.1+cu124\n"
    notes = explain(text)["findings"][0]["notes"]
    assert "It was built for CUDA 11, and your torch is for CUDA 12." in notes


@pytest.mark.parametrize(
    ("frame", "is_nvrtc"), [("cupy/a.py", True), ("triton/a.py", False), ("pycuda/a.py", False)]
)
def test_only_a_package_that_uses_nvrtc_is_said_to_have_an_old_one(frame, is_nvrtc):
    parsed = explain(f'File "{frame}", line 1\n{NO_IMAGE}\nGPU: RTX 5090\n')
    assert ("nvrtc" in parsed["findings"][0]["summary"]) == is_nvrtc
