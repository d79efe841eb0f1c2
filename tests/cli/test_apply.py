"""`cuwhy fix` with real pip, offline: resolve, apply, back out, undo, and a kill at each step."""

import json
import os
import platform
import pty
import shutil
import subprocess

import pytest
from fixing import CUDA_13, FITS, MACHINE, Shop, make_template
from harness import CUWHY, cuwhy, lay_out

APPLY = ("--apply", "--yes")
# For Shop.sabotage: pip's real runs, and not its dry ones.
INSTALLING = "'install' in sys.argv and '--dry-run' not in sys.argv"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return make_template(tmp_path_factory.mktemp("template") / "env")


@pytest.fixture
def shop(template, tmp_path):
    return Shop(template, tmp_path)


def broken(shop, requires=(), **old):
    """demo 2.0 is built with CUDA 13, and 1.0 fits."""
    shop.place(shop.publish("demo", "2.0", CUDA_13, **old))
    shop.publish("demo", "1.0", FITS, requires, more={"demo/only_in_1.py": "pass\n"})
    return shop.files()


def with_siblings(shop):
    """The cure removes a -cu13 package, and installs its twin into the same folder."""
    shop.place(
        shop.publish("demo", "2.0", CUDA_13, ["lib-cu13==1"], pins="lib-cu13==1"),
        shop.publish("lib-cu13", "1", CUDA_13, module="lib"),
    )
    more = {"demo/only_in_1.py": "pass\n"}
    shop.publish("demo", "1.0", FITS, ["lib-cu12==1"], more, pins="lib-cu12==1")
    shop.publish("lib-cu12", "1", FITS, module="lib")
    lay_out(shop.site, {"demo/mine.txt": "a user's own file"})
    return shop.files()


def assert_refused(shop, first, words, *arguments, **variables):
    answer = shop.fix(*(arguments or APPLY), **variables)
    assert (answer["outcome"], answer["status"]) == ("refused", 1), answer["log"]
    assert words in answer["message"] and "Nothing was changed" in answer["message"]
    assert shop.files() == first and not (shop.env / ".cuwhy").exists()
    return answer


def test_a_plan_alone_runs_nothing(shop):
    broken(shop)
    answer = shop.fix()
    assert (answer["outcome"], answer["status"], answer["log"]) == ("planned", 1, "")
    assert (answer["plan"]["requirements"], answer["plan"]["resolved"]) == (["demo==1.0"], None)
    assert shop.fix("--keep", "Demo", *APPLY)["outcome"] == "unchanged"
    assert "no such package" in shop.fix("--keep", "dmeo")["error"]
    assert shop.run("--undo", "--apply").returncode == shop.run("--yes").returncode == 2


def test_apply_cures_a_second_run_changes_nothing_and_undo_goes_back(shop):
    first = with_siblings(shop)
    snapshot = cuwhy("machine", *MACHINE, "--json").stdout
    arguments = ["fix", "--env", shop.env, "--machine", "-", "--json", *APPLY]
    result = cuwhy(*arguments, env=shop.environment(), input=snapshot)
    answer = json.loads(result.stdout)
    assert (answer["outcome"], answer["before"], answer["verdict"]) == ("applied", "fails", "runs")
    assert result.returncode == 0 and answer["plan"]["resolved"] is True
    assert "Successfully installed" in result.stderr and f" {shop.wheels}\n" in result.stderr
    assert shop.packages() == ["demo-1.0", "lib_cu12-1"]

    record = json.loads((shop.env / ".cuwhy/applied.json").read_text())
    changed = {each["name"]: each["version"] for each in record["packages"] if each["changed"]}
    assert (record["format"], changed) == (1, {"demo": "2.0", "lib-cu13": "1"})
    assert record["added"] == [{"name": "lib-cu12", "kind": "python"}]

    again = shop.fix(*APPLY)
    assert (again["outcome"], again["status"], again["log"]) == ("unchanged", 0, "")

    cured = shop.files()
    offline = shop.fix("--undo", PIP_FIND_LINKS=shop.folder)
    assert offline["status"] == 2 and "Nothing was changed" in offline["error"]
    assert shop.files() == cured

    shop.place(shop.publish("later", "1"))
    undone = shop.fix("--undo")
    assert (undone["outcome"], undone["status"]) == ("undone", 0)
    assert shop.packages() == ["demo-2.0", "later-1", "lib_cu13-1"]
    assert first.items() <= shop.files().items() and not (shop.env / ".cuwhy").exists()
    assert shop.fix("--undo")["outcome"] == "unchanged"


def test_without_a_terminal_it_shows_the_plan_and_stops(shop):
    answer = assert_refused(shop, broken(shop), "--yes", "--apply")
    assert answer["plan"]["resolved"] is True


@pytest.mark.parametrize(("reply", "status", "version"), [("", 1, "2.0"), ("y", 0, "1.0")])
def test_on_a_terminal_it_asks(shop, reply, status, version):
    broken(shop)
    ours, theirs = pty.openpty()
    os.write(ours, f"{reply}\n".encode())
    command = [CUWHY, "fix", "--env", shop.env, *MACHINE, "--apply"]
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE}
    result = subprocess.run(command, env=shop.environment(), **streams)
    os.close(theirs)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    assert shown.index("demo 2.0 -> 1.0") < shown.index("Apply this plan?")
    assert (result.returncode, shop.packages()) == (status, [f"demo-{version}"])


def test_resolve_takes_along_a_package_that_the_installer_would_strand(shop):
    shop.place(shop.publish("helper", "2"), shop.publish("app", "2", requires=["helper>=2"]))
    shop.publish("helper", "1")
    shop.publish("app", "1", requires=["helper>=1"])
    first = broken(shop, ["helper<2"])
    plan = shop.fix("--resolve")["plan"]
    assert (plan["resolved"], plan["requirements"]) == (True, ["demo==1.0", "app"])
    moves = {change["name"]: (change["old"], change["new"]) for change in plan["changes"]}
    assert moves == {"demo": ("2.0", "1.0"), "helper": ("2", "1"), "app": ("2", "1")}
    kept = assert_refused(shop, first, "app 2 needs helper>=2 (not 1)", "--resolve", "--keep=app")
    assert (kept["plan"]["resolved"], kept["plan"]["requirements"]) == (False, ["demo==1.0"])


def test_resolve_removes_what_only_the_old_release_needed_and_the_new_one_would_break(shop):
    shop.place(shop.publish("helper", "2"), shop.publish("extra", "2", requires=["helper>=2"]))
    shop.publish("helper", "1")
    shop.place(shop.publish("demo", "2.0", CUDA_13, ["extra"]))
    shop.publish("demo", "1.0", FITS, ["helper<2"])
    plan = shop.fix("--resolve")["plan"]
    assert plan["resolved"] and plan["steps"][0]["requirements"] == ["extra"]
    assert plan["steps"][0]["action"] == "uninstall"


def test_resolve_judges_what_the_installer_picks_by_itself(shop):
    shop.publish("drifter", "9", CUDA_13)
    assert_refused(shop, broken(shop, ["drifter"]), "drifter 9, which would fail", "--resolve")


INDEX = "https://wheels.invalid/cu124"


def with_an_index_out_of_reach(shop):
    """The best cure is another build of demo 2.0, which the installer cannot get."""
    shop.place(shop.publish("demo", "2.0", CUDA_13))
    shop.publish("demo", "2.0+cu124", FITS, index=INDEX).unlink()
    return shop.files()


def test_it_turns_to_the_users_own_index_where_another_is_out_of_reach(shop):
    first = with_an_index_out_of_reach(shop)
    shop.publish("demo", "1.0", FITS)
    assert shop.fix()["plan"]["requirements"] == ["demo==2.0+cu124"]
    unasked = assert_refused(shop, first, "--yes", "--apply")
    assert (unasked["plan"]["requirements"], unasked["plan"]["resolved"]) == (["demo==1.0"], True)

    answer = shop.fix(*APPLY)
    assert (answer["outcome"], answer["status"], shop.packages()) == ("applied", 0, ["demo-1.0"])
    assert [step["index"] for step in answer["plan"]["steps"]] == [None]
    given_up = answer["first_plan"]
    assert (given_up["requirements"], given_up["resolved"]) == (["demo==2.0+cu124"], False)
    (note,) = answer["plan"]["notes"]
    assert f"{INDEX}, does not resolve: pip failed" in note and note in answer["log"]
    assert shop.fix("--undo")["outcome"] == "undone" and shop.files() == first


def test_without_a_second_plan_that_resolves_it_reports_the_first(shop):
    first = with_an_index_out_of_reach(shop)
    assert_refused(shop, first, f"needs {INDEX}, and I know of no cure without")
    shop.publish("demo", "1.0", FITS).unlink()
    answer = assert_refused(shop, first, f"Nor does one without {INDEX}")
    assert (answer["plan"]["requirements"], answer["first_plan"]) == (["demo==2.0+cu124"], None)


def test_ctrl_c_during_the_first_plan_does_not_start_the_second(shop):
    first = with_an_index_out_of_reach(shop)
    shop.publish("demo", "1.0", FITS)
    interrupt = "os.kill(os.getppid(), 2); os._exit(1)"
    shop.sabotage(f"import os, sys\nif {INDEX!r} in sys.argv: {interrupt}")
    assert_refused(shop, first, "pip was interrupted")


def test_it_backs_out_of_a_result_that_is_no_better(shop):
    shop.place(shop.publish("demo", "2.0", CUDA_13))
    shop.publish("demo", "1.0", CUDA_13, ["helper"], listed=FITS)
    shop.publish("helper", "1")
    first = shop.files()
    result = shop.run(*APPLY)
    assert result.returncode == 1 and "Successfully installed demo-1.0" in result.stdout
    assert "no better" in result.stdout and "is as it was" in " ".join(result.stdout.split())
    assert shop.files() == first and not (shop.env / ".cuwhy").exists()


def test_a_package_that_loses_shared_files_is_installed_again(shop):
    shared = {"common/libshared.so": FITS}
    shop.place(shop.publish("neighbour", "1", more=shared))
    broken(shop, more=shared)
    assert shop.fix(*APPLY)["outcome"] == "applied"
    assert (shop.site / "common/libshared.so").exists()


def test_a_failed_download_leaves_it_one_undo_away(shop):
    first = with_siblings(shop)
    shop.sabotage(f"import os, sys\nif {INSTALLING}: os._exit(1)")
    answer = shop.fix(*APPLY)
    assert (answer["outcome"], answer["status"]) == ("unfinished", 2)
    assert "half changed" in answer["message"] and "fix --undo" in answer["undo_command"]
    shop.stop_sabotage()
    assert shop.fix(*APPLY)["outcome"] == "unfinished"
    assert shop.fix("--undo")["outcome"] == "undone" and shop.files() == first


def killer(condition, event, text):
    """Kills cuwhy, and so pip, when pip is about to do that to such a path."""
    return f"""import os, sys
def watch(event, arguments):
    if event == {event!r} and {text!r} in str(arguments[0]) and '/pip-' not in str(arguments[0]):
        if event != 'open' or arguments[2] & os.O_CREAT:
            os.kill(os.getppid(), 9)
            os.kill(os.getpid(), 9)
if {condition}: sys.addaudithook(watch)
"""


def kill(shop, script, *arguments):
    shop.sabotage(script)
    command = [CUWHY, "fix", "--env", shop.env, *MACHINE, *arguments]
    result = subprocess.run(command, env=shop.environment(), capture_output=True, text=True)
    shop.stop_sabotage()
    assert result.returncode == -9, result.stdout


MOMENTS = {
    "resolving": killer("'--dry-run' in sys.argv", "import", "pip._internal.cli"),
    "before the removal": killer("'uninstall' in sys.argv", "import", "pip._internal.cli"),
    "in the removal": killer("'uninstall' in sys.argv", "os.rename", "lib_cu13-1.dist-info"),
    "before the install": killer(INSTALLING, "import", "pip._internal.cli"),
    "with a new package half written": killer(INSTALLING, "open", "lib_cu12-1.dist-info/WHEEL"),
    "with the old files moved away": killer(INSTALLING, "open", "demo/__init__.py"),
    "with the new files half written": killer(INSTALLING, "open", "demo/_C.so"),
    "after the install": f"""import atexit, os, sys
if {INSTALLING}: atexit.register(os.kill, os.getppid(), 9)""",
}


@pytest.mark.parametrize("moment", MOMENTS)
def test_undo_after_a_kill(shop, moment):
    first = with_siblings(shop)
    kill(shop, MOMENTS[moment], *APPLY)
    answer = shop.fix("--undo")
    assert answer["outcome"] == ("unchanged" if moment == "resolving" else "undone"), answer["log"]
    assert shop.files() == first and not list(shop.site.glob("~*"))


def test_an_undo_can_be_killed_too(shop):
    first = with_siblings(shop)
    assert shop.fix(*APPLY)["outcome"] == "applied"
    kill(shop, MOMENTS["with the new files half written"], "--undo")
    assert shop.fix("--undo")["outcome"] == "undone" and shop.files() == first


def test_two_runs_take_turns(shop):
    broken(shop)
    command = [CUWHY, "fix", "--env", shop.env, *MACHINE, *APPLY, "--json"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    runs = [subprocess.Popen(command, env=shop.environment(), **streams) for _ in range(2)]
    outcomes = sorted(json.loads(run.communicate()[0])["outcome"] for run in runs)
    assert outcomes == ["applied", "unchanged"]


@pytest.mark.parametrize(
    ("source", "words"), [({"editable": True}, "editable"), ({}, "did not come from an index")]
)
def test_it_refuses_a_package_from_a_folder_in_the_way(shop, source, words):
    shop.place(shop.publish("helper", "2"))
    shop.publish("helper", "1")
    project = lay_out(shop.folder / "project", {"setup.py": ""})
    direct = json.dumps({"url": project.as_uri(), "dir_info": source})
    lay_out(shop.site, {"helper-2.dist-info/direct_url.json": direct})
    assert_refused(shop, broken(shop, ["helper<2"]), words)


def test_it_refuses_to_replace_a_local_build_that_the_index_has_only_by_version(shop):
    built = shop.publish("helper", "2", tag=f"py3-none-linux_{platform.machine()}")
    shop.place(built)
    built.unlink()
    shop.publish("helper", "2")
    shop.publish("helper", "1")
    assert_refused(shop, broken(shop, ["helper<2"]), "helper 2 was built on this machine")


@pytest.mark.parametrize(("marks", "outcome"), [("-", "applied"), ("source", "refused")])
def test_a_published_wheel_may_be_tagged_inside_like_a_local_build(shop, marks, outcome):
    old = shop.publish(
        "demo", "2.0", CUDA_13, tag=f"py3-none-linux_{platform.machine()}", marks=marks
    )
    shop.place(old.rename(shop.wheels / "demo-2.0-py3-none-any.whl"))
    shop.publish("demo", "1.0", FITS)
    assert shop.fix(*APPLY)["outcome"] == outcome


def test_it_refuses_if_the_old_release_is_gone_or_nothing_can_be_fetched(shop):
    first = broken(shop)
    next(shop.wheels.glob("demo-2.0*")).unlink()
    assert_refused(shop, first, "demo==2.0 cannot be fetched again")
    assert_refused(shop, first, "does not resolve", PIP_FIND_LINKS=shop.folder)


def test_it_refuses_a_full_disk(shop):
    shop.place(shop.publish("demo", "2.0", CUDA_13))
    largest = 16 << 30
    pins = [f"lib{n}==1" for n in range(shutil.disk_usage(shop.env).free // (3 * largest) + 1)]
    for pin in pins:
        shop.publish(pin.removesuffix("==1"), "1", FITS, size=largest)
    shop.publish("demo", "1.0", FITS, pins, pins=" ".join(pins))
    assert_refused(shop, shop.files(), "more than is free")


def test_it_refuses_without_an_installer_and_a_system_python(shop):
    first = broken(shop)
    (shop.site / "pip/__main__.py").unlink()
    assert_refused(shop, first, "has no pip")
    (shop.env / "pyvenv.cfg").unlink()
    assert_refused(shop, first, "a system's Python")


def test_no_token_is_shown_or_recorded(shop):
    token = "s3cr3tT0k3nAbCdEf99"
    index = f"https://wheels.invalid/t/{token}/simple"
    shop.place(shop.publish("demo", "2.0+cu130", CUDA_13, index=f"{index}/cu130"))
    shop.publish("demo", "2.0+cu124", FITS, index=f"{index}/cu124")
    said = [
        index,
        f"https://me:{token}@x.invalid/a",
        f"url: /{token}/simple/ /simple/a/?key={token}",
    ]
    heard = shop.env / "arguments"
    shop.sabotage(
        f"import sys; print(*{said!r}); print(*sys.orig_argv, file=open({str(heard)!r}, 'a'))"
    )
    result = shop.run(*APPLY)
    record = (shop.env / ".cuwhy/applied.json").read_text()
    assert "wheels.invalid" in result.stdout and "https://wheels.invalid/simple/cu130" in record
    assert token not in result.stdout + result.stderr + record
    assert f"{index}/cu124" in heard.read_text().split()
    shop.publish("other", "1", FITS, index=f"https://me:{token}@wheels.invalid/simple")
    result = shop.run()
    assert result.returncode == 2 and "login" in result.stderr and token not in result.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not valid JSON"),
        ('{"format": 2}', "a newer cuwhy"),
        (
            '{"format": 1, "strays": [], "packages": [],'
            ' "added": [{"name": "-r", "kind": "python"}]}',
            "damaged",
        ),
    ],
)
def test_a_record_that_cannot_be_read_is_kept(shop, text, words):
    broken(shop)
    lay_out(shop.env, {".cuwhy/pending.json": text})
    answer = shop.fix("--undo")
    assert answer["status"] == 2 and words in answer["error"] and "pending.json" in answer["error"]
    assert (shop.env / ".cuwhy/pending.json").read_text() == text
