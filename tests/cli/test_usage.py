import json
import re

import pytest
from harness import FIXTURES, cuwhy

FAILING = ["check", FIXTURES / "12.4-80.o", "--gpu", "7.5"]


def test_version():
    assert re.fullmatch(r"cuwhy \d+\.\d+\.\d+\n", cuwhy("--version").stdout)


def test_every_command_has_help_with_examples():
    commands = re.findall(r"^  (\w+) +\S.*\?$", cuwhy("--help").stdout, re.MULTILINE)
    assert {"check", "list", "machine"} <= set(commands)
    for command in commands:
        result = cuwhy(command, "--help")
        assert result.returncode == 0 and f"Examples:\n  cuwhy {command}" in result.stdout
        assert cuwhy("help", command).stdout == result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chekc", "x"], 'Did you mean "check"?'),
        (["lsit"], 'Did you mean "list"?'),
        ([FIXTURES / "12.4-80.o"], 'Did you mean "cuwhy check '),
        (["frobnicate"], "--help"),
        (["check", "x", "--gpus", "T4"], 'Did you mean "--gpu"?'),
        (["check", "x", "--gpu"], "--gpu needs a value"),
        (["check", "--gpu", "T4"], "at least one file"),
        (["list", "x", "--strict"], "does not apply"),
        (["machine", "x"], "unexpected argument"),
        (["check", "x", "--color=blue"], "always, never or auto"),
    ],
)
def test_bad_usage(arguments, message):
    result = cuwhy(*arguments)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
    as_json = json.loads(cuwhy(*arguments, "--json").stdout)
    assert as_json["schema"] == 1 and message in as_json["error"]


def test_colour_only_on_request_when_piped():
    assert "\x1b" not in cuwhy(*FAILING).stdout
    assert "\x1b[1;31mfails" in cuwhy(*FAILING, "--color").stdout
    assert "\x1b" not in cuwhy(*FAILING, "--color", "never").stdout


def test_verbose_shows_the_evidence():
    assert "decides" not in cuwhy(*FAILING).stdout
    assert "decides" in cuwhy(*FAILING, "-v").stdout
