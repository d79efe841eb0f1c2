"""The build's check of data/, run on damaged copies."""

import re
import shutil
import subprocess

import pytest
from harness import ROOT


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(ROOT / "data", tmp_path / "data")


def rows_of(folder, table):
    return [line.split("\t") for line in (folder / f"{table}.tsv").read_text().splitlines()]


def save(folder, table, rows):
    (folder / f"{table}.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))


def put(folder, table, line, **cells):
    rows = rows_of(folder, table)
    for column, cell in cells.items():
        rows[line - 1][rows[0].index(column)] = cell
    save(folder, table, rows)


def generate(data):
    places = [f"-DDATA={data}", f"-DOUT={data.parent}"]
    command = ["cmake", *places, "-P", ROOT / "cmake/tables.cmake"]
    return subprocess.run(command, capture_output=True, text=True)


def complaint(data):
    done = generate(data)
    assert done.returncode != 0 and not (data.parent / "tables.c").exists()
    return done.stderr.splitlines()[0].removeprefix(f"{data}/")


def compiled(data, *more):
    assert generate(data).returncode == 0
    includes = [f"-I{ROOT}/src", f"-I{data.parent}"]
    command = ["cc", "-std=c11", *includes, data.parent / "tables.c", *more]
    return subprocess.run(command, cwd=data.parent, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("table", "column", "cell", "word"),
    [
        ("modules", "role", "optinal", "optinal"),
        ("modules", "gpus", "80..999", "80..999"),
        ("symptoms", "question", "no", "no"),
        ("symptoms", "rank", "9x", "9x"),
        ("symptoms", "summary", "of {verison}; [sic", "{verison}"),
        ("features", "feature", "zsdt", "zsdt"),
        ("drivers", "cuda", "12,4", "12,4"),
        ("drivers", "source", "measured hearsay", "hearsay"),
        ("families", "also_called", "one Two three", "Two"),
        ("families", "also_called", "one  two", ""),
        ("ties", "name", "troch", "troch"),
        ("families", "swappable", "0", "0"),
        ("errors", "symptom", "no-imgae", "no-imgae"),
        ("gpus", "cc", "2.0|21", "21"),
        ("gpus", "cc", "2.0|", ""),
        ("gpus", "market", "a;b[\\", "a;b[\\"),
        ("recipes", "command", "{pip} {origin", "{origin"),
        ("recipes", "source", "-", "-"),
        ("phrases", "patterns", "fine|Not lower", "Not lower"),
    ],
)
def test_an_unknown_word_is_named_with_its_place(table, column, cell, word, data):
    put(data, table, 4, **{column: cell})
    assert complaint(data).startswith(f'{table}.tsv:4: error: column {column}: "{word}" is none of')


@pytest.mark.parametrize(("fact", "value"), [("symptom", "wsl"), ("sign", "no-image")])
def test_a_value_must_suit_its_fact(fact, value, data):
    put(data, "phrases", 9, fact=fact, value=value)
    assert complaint(data).startswith(f'phrases.tsv:9: error: column value: "{value}"')


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (["GX100", "9.0"], "the header has 3 columns, and this row 2"),
        (["GX100", "9.0", "assumed", "more"], "the header has 3 columns, and this row 4"),
        ([], "the header has 3 columns, and this row 0"),
        (["GX100", "9.0", ""], "column source is empty"),
        (["GF100", "9.0", "assumed"], 'column chip: "GF100" is in an earlier row too'),
    ],
)
def test_a_malformed_row(row, problem, data):
    rows = rows_of(data, "chips")
    save(data, "chips", [*rows[:5], row, *rows[5:]])
    assert complaint(data) == f"chips.tsv:6: error: {problem}"


def test_rows_out_of_order(data):
    put(data, "toolkits", 2, toolkit="9.10")
    assert complaint(data) == 'toolkits.tsv:3: error: column toolkit: "9.1" must stand before 9.10'


def test_a_column_needs_a_form(data):
    save(data, "chips", [[*row, "maker"] for row in rows_of(data, "chips")])
    assert complaint(data) == "chips.tsv:1: error: column maker has no row in schema/columns.tsv"


@pytest.mark.parametrize(
    "cells",
    [{"allows": "<nubmer>"}, {"allows": "<chips.cs>"}, {"shape": "two"}, {"column": "ms"}],
)
def test_the_schema_is_checked_too(cells, data):
    put(data, "schema/columns", 2, **cells)
    assert complaint(data).startswith("schema/columns.tsv:2: error: ")


def test_a_word_that_the_c_lacks_does_not_compile(data):
    forms = data / "schema/forms.tsv"
    forms.write_text(forms.read_text().replace("ROLE_\t", "ROLE_\thalf-used ", 1))
    done = compiled(data, "-fsyntax-only")
    assert done.returncode != 0 and "ROLE_HALF_USED" in done.stderr


def test_any_text_reaches_the_c_unchanged(data):
    text = r'"a"; [b \; ??/ ${c} @d@ \n é ] \\'
    put(data, "modules", 2, why=text, role="by-torch")
    (data.parent / "main.c").write_text(
        '#include "tables.h"\n#include <stdio.h>\n'
        "int main(void) { puts(MODULES.items->why); return MODULES.items->role != ROLE_BY_TORCH; }"
    )
    assert compiled(data, "main.c").returncode == 0
    assert subprocess.check_output(data.parent / "a.out", encoding="utf-8") == text + "\n"


@pytest.mark.parametrize(
    ("function", "table"),
    [
        ("catalog_feature", "features"),
        ("catalog_symptom", "symptoms"),
        ("catalog_project", "projects"),
    ],
)
def test_the_c_asks_only_for_rows_that_exist(function, table):
    source = "".join(path.read_text() for path in ROOT.glob("src/*/*.c"))
    calls = " ".join(re.findall(rf"\b{function}\(([^)]*)\)", source))
    asked = set(re.findall(r'"([^"]*)"', calls))
    assert asked and asked <= {row[0] for row in rows_of(ROOT / "data", table)}


def test_no_pattern_of_a_module_is_cut():
    source = (ROOT / "src/catalog/modules.c").read_text()
    longest = int(re.search(r"#define LONGEST_PATTERN (\d+)", source)[1])
    rows = [*rows_of(ROOT / "data", "modules"), *rows_of(ROOT / "data", "opens")]
    patterns = [word for row in rows for word in row[0].split()]
    assert patterns and [word for word in patterns if len(word) > longest] == []
