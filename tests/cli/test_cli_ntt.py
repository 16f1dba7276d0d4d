"""`signet ntt`, and the examples in its page of the manual."""

import json
import re
import shlex
from pathlib import Path

import pytest

from signet.cli import parser
from signet.flow import sources
from signet.flow.toolchain import VERILATOR
from signet.measure import ntt_bench as bench
from signet.ntt import Build, Core, Ring
from signet.spec.ntt_design import BUTTERFLIES
from tests.bus.test_integration import fusesoc
from tests.command_line import refuse, run, succeed

CHECKOUT = Path(__file__).parents[2]
PAGE = (CHECKOUT / "docs" / "ntt.md").read_text(encoding="utf-8")
Q = 8380417
RAMP = [*range(-128, 128)]


def block(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


def numbers(path):
    return [*map(int, path.read_text().split())]


def rows(heading, row, values=RAMP):
    return "\n".join([heading, *(row.format(i=i, c=c) for i, c in enumerate(values))])


@pytest.fixture
def folder(tmp_path):
    Core(Ring(Q)).close()  # A first use would say that it compiles.
    (tmp_path / "a").write_text("\n".join(map(str, RAMP)))
    (tmp_path / "x").write_text("0 1" + " 0" * 254)
    return tmp_path


def test_each_operation(folder):
    succeed(folder, f"ntt multiply a x --modulus {Q} --out shifted")
    assert numbers(folder / "shifted") == [c % Q for c in (-127, *RAMP[:-1])]
    for words in ("forward a --out ta", "forward x --out tx", "pointwise ta tx --out t"):
        succeed(folder, f"ntt {words} --modulus {Q}")
    succeed(folder, f"ntt inverse t --modulus {Q} --out product")
    assert numbers(folder / "product") == numbers(folder / "shifted")


@pytest.mark.parametrize(
    "text",
    [
        str(RAMP),
        "\ufeff" + "\r\n".join(map(str, RAMP)) + "\r\n\r\n",
        "".join(f"{c:+},\t" for c in RAMP),
        "\n".join(",".join(map(str, RAMP[at : at + 8])) for at in range(0, 256, 8)),
        "\n".join(f"{a}, {b}" for a, b in zip(RAMP[::2], RAMP[1::2], strict=True)),
        rows("index,value", "{i},{c}"),
        rows("Saved 2025-03-01\n\nValue;Index;\n;;", '"{c},0";{i};'),
        rows("value,remarks", "{c},fine"),
        rows(",a", "{i},{c}.0"),
        rows("i value", "{i}  {c}"),
        rows("#\tthe value", "{i}\t{c}"),
        rows("The coefficient", '"{c}"'),
        rows("# from NumPy", "{c:.18e}"),
        ";".join(map(str, RAMP)),
    ],
    ids=range(14),
)
def test_a_polynomial_as_people_save_it(folder, text):
    (folder / "saved").write_bytes(text.encode())
    for name in ("a", "saved"):
        succeed(folder, f"ntt forward {name} --modulus {Q} --out {name}.out")
    assert numbers(folder / "saved.out") == numbers(folder / "a.out")


@pytest.mark.parametrize(
    ("content", "words", "cause"),
    [
        (b"", "forward b", "b has 0 coefficients, not 128, 256"),
        (b"0x10 " * 256, "forward b", "b, line 1: '0x10' is not a decimal integer"),
        ("1 ".encode("utf-16") * 256, "forward b", "is not UTF-8 text"),
        (b"1 " * 40_000, "forward b", "over 65,536 bytes"),
        (b"1 " * 512, "multiply a b", "b: a polynomial has 256 coefficients, not 512"),
        (b"0 8380417" + b" 0" * 254, "multiply a b", "b: coefficient 1 is not smaller"),
        (b"", "multiply a a --incomplete", "leaves pairs"),
        (b"", "forward missing", "cannot read missing"),
        (b"", "forward a --width 22", "does not fit the core's 22 bits"),
        (b"", "forward a --root 2", "2 is not a root of unity"),
        (b"kept", "forward a --out b", "already exists"),
        (b"", "forward a --out a --force", "same file"),
        (b"", "constants --degree 300 --out new", "degree must be"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(folder, content, words, cause):
    (folder / "b").write_bytes(content)
    refuse(folder, f"ntt {words} --modulus {Q}", cause=cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows("", "{i},{c}"), "line 2: '0,-128' seems to hold an index"),
        (rows("", "{c} {i:.4e}"), "--column 2"),
        (rows("", "{c:,}", [1007] * 128), "line 2: '1,007' may be one number or several"),
        (rows("", "{c:,}", [5] * 254 + [1234]), "line 256: '1,234' may be one number"),
        (rows("", "{c},5", [12] * 128), "'12,5' may be one number"),
        (rows("", "{c} 234", [1] * 128), "'1 234' may be one number"),
        ("1,234 " * 128, "line 1: '1,234' may be one number"),
        ("5," * 254 + "1,007", "line 1: '1,007' may be one number"),
        (rows("value", "{c:,}", [1007] * 128), "line 2: '1,007' may have a thousands separator"),
        (rows("", "1.000"), "'1.000' may have a thousands separator"),
        (
            rows("i,value", "{i},{c:,}", [1007] * 128),
            "line 2: '0,1,007' has more cells than line 1",
        ),
        (rows("i;value", "{i};{c},5"), "'-128,5' is not a whole number"),
        (rows("", "8.38E+06"), "not a whole number with all its digits"),
        (rows("a,b", "{c},{c}"), "line 1: 'a,b' has several columns: give --column"),
        (rows("index", "{i}"), "has no column of values"),
        (rows("position,value", "{i},"), "has no column of values"),
        (rows("", "{c};{c}"), "has several columns"),
        (rows("index,value", "{c},{i}", range(255, -1, -1)), "line 2: '255' is not index 0"),
        (f"{[*range(256)]}\n{RAMP}", "seems to be a row of indices"),
        (f"a = {RAMP[:128]}\n{RAMP[128:]}", "keep only the numbers"),
    ],
    ids=lambda value: "" if len(value) > 99 else value,
)
def test_what_could_be_misread_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "b").write_text(text)
    refuse(tmp_path, f"ntt forward b --modulus {Q}", cause=cause)


@pytest.mark.parametrize(("heading", "column"), [("i,a,B", "b"), ("i,a,b", "3"), ("", "3")])
def test_column_chooses_among_several(folder, heading, column):
    (folder / "table").write_text(rows(heading, "{i},7,{c}"))
    succeed(folder, f"ntt forward table --column {column} --modulus {Q} --out t")
    succeed(folder, f"ntt forward a --modulus {Q} --out a.out")
    assert numbers(folder / "t") == numbers(folder / "a.out")
    refuse(folder, f"ntt forward table --column c --modulus {Q}", cause="no single column 'c'")


def test_manual_has_malals_inverse_transform_and_we_are_within_it():
    report = bench.Report(None, {count: {"bram": 0} for count in BUTTERFLIES})
    assert [each["limits"]["bram"] for each in report.json()["builds"]] == [4, 8, 16, 32]
    table = [line.split("|") for line in PAGE.splitlines() if line.count("|") == 12]
    bram = {
        name: [int(row[10]) for row in table if name in row[1]]
        for name in ("Malal", "limit", "butterflies")
    }
    assert bram["Malal"] == bram["limit"] == [4, 8, 16, 32]
    assert all(map(int.__le__, bram["butterflies"], bram["Malal"]))


def test_console_example_prints_what_is_shown(folder):
    (folder / "a.txt").write_text("".join(f"{n}\n" for n in range(1, 257)))
    examples = re.findall(r"^\$ signet (.*)\n(.*\n)", block("console"), re.MULTILINE)
    assert examples
    for words, shown in examples:
        result = run(folder, words)
        assert result.out + result.err == shown


def test_python_example():
    exec(block("python"), {})


def test_every_option_is_in_the_manual():
    command = next(action.choices for action in parser.build()._actions if action.choices)["ntt"]
    for name, action in next(each.choices for each in command._actions if each.choices).items():
        assert name in PAGE
        for option in set(re.findall(r"--[a-z-]+", action.format_usage())) - {"--force", "--json"}:
            assert option in PAGE


def test_bench_gives_the_manuals_cycles(tmp_path):
    report = json.loads(succeed(tmp_path, "ntt bench --butterflies 4 --json").out)
    cells = [
        report["builds"][0][key] for key in ("forward", "inverse", "pointwise", "load", "read")
    ]
    assert re.search(r"4 butterflies" + "".join(rf" +\| +{cell}" for cell in cells), PAGE)


@pytest.mark.extended
def test_rtl_example_runs_through_fusesoc(tmp_path):
    constants, simulate = (shlex.split(line)[1:] for line in block("sh").splitlines())
    succeed(tmp_path, "", *constants)
    simulate[-1] = tmp_path / simulate[-1]
    assert "The product is right." in fusesoc(CHECKOUT, shlex.join(map(str, simulate)), tmp_path)


@pytest.mark.parametrize("name", Build().parameters)
def test_rtl_refuses_an_illegal_parameter(name):
    illegal = {"Butterflies": 32, "Width": 32, "MaxDegree": 4096}[name]
    arguments = ["--lint-only", f"-G{name}={illegal}", "-f", sources.NTT_FILE_LIST]
    with pytest.raises(Exception, match=f"{name} must be"):
        VERILATOR.run("verilator_bin", arguments, sources.RTL)
