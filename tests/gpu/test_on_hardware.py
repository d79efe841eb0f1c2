"""Holds the rules, the verdicts on the fixtures and their repairs against the real driver."""

import subprocess

import pytest
from harness import CUWHY, FIXTURES
from here import ask, needs_gpu

# The two left out are objects that cuwhy declines to read.
NAMES = [path.name for path in sorted(FIXTURES.glob("1*")) if not path.match("12.4-52-*.o")]

pytestmark = needs_gpu


def test_selftest():
    assert subprocess.run([CUWHY, "selftest"]).returncode == 0


@pytest.mark.parametrize("name", NAMES)
def test_the_verdict(name):
    live = ask("check", FIXTURES / name, "--live")
    assert not [
        result for file in live["files"] for result in file["results"] if result["disagrees"]
    ]
    by_rules = ask("check", FIXTURES / name)
    if by_rules["verdict"] != "unknown":
        assert live["verdict"] == by_rules["verdict"]
        assert [each["error"] for each in live["findings"]] == [
            each["error"] for each in by_rules["findings"]
        ]


@pytest.mark.parametrize("name", NAMES)
def test_the_repair(name, tmp_path):
    repair = ["repair", FIXTURES / name, "-o", tmp_path / name, "--allow-lower", "--force"]
    by_rules = ask(*repair)
    if by_rules.get("outcome") != "repaired":
        pytest.skip(by_rules.get("reason") or "it needs no repair here")
    assert ask(*repair, "--live")["outcome"] == "repaired"
