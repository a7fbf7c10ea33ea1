"""Set covering files and linear programs mean what their own arithmetic says."""

import gzip
import io
import random
from collections import Counter
from decimal import Decimal
from itertools import product

import pytest

import dancing
from tests.cli.running import run
from tests.support import FIELD, brute_force, needs_field

LP = """\\ A van
Maximize
 value: 3 tea + 2 rice + 0.5 salt + 7
Subject To
 load: tea + 2 rice <= 4
Bounds
 tea <= 3
General
 tea
Binary
 rice salt
End
"""
MPS = """NAME van
ROWS
 N value
 L load
COLUMNS
 M 'MARKER' 'INTORG'
 tea value 3 load 1
 rice value 2 load 2
 M 'MARKER' 'INTEND'
RHS
 rhs load 4
BOUNDS
 UP bound tea 3
ENDATA
"""


def read(text, **keywords):
    return dancing.read(io.BytesIO(text.encode()), **keywords)


def answers(problem):
    """By brute force: the cost of each solution, which is given as its sorted labels."""
    solutions = (dancing.Solution(problem, options) for options in brute_force(problem))
    return {tuple(sorted(solution.labels)): solution.cost for solution in solutions}


def spaced(*parts):
    return " ".join(map(str, parts))


@pytest.mark.parametrize("seed", range(40))
def test_a_covering_file_has_every_cover(seed):
    rng = random.Random(seed)
    rows, count = range(1, rng.randint(2, 5)), rng.randint(1, 6)
    columns = {k: rng.sample(rows, rng.randint(0, len(rows))) for k in range(1, count + 1)}
    costs = {k: rng.choice([1, 20, -3, Decimal("2.5")]) for k in columns}
    holders = [[k for k in columns if row in columns[k]] for row in rows]
    files = {
        "rail": [spaced(costs[k], len(own), *own) for k, own in columns.items()],
        "scp": [spaced(*costs.values()), *(spaced(len(own), *own) for own in holders)],
    }
    choices = ([k for k in columns if mask >> k - 1 & 1] for mask in range(2**count))
    covers = [chosen for chosen in choices if all({*chosen} & {*own} for own in holders)]
    for format, lines in files.items():
        problem = read("\n".join([spaced(len(rows), count), *lines]), format=format)
        assert answers(problem) == {(*cover,): sum(map(costs.get, cover)) for cover in covers}


def test_scp_is_told_by_its_arithmetic():
    assert read("3 2\n5 7\n1 1\n2 1 2\n1 2\n").format == "scp"
    with pytest.raises(dancing.InputError, match=r"line 6: expected an option from 1 to 2.*scp"):
        read("4 2\n5 7\n1 1\n2 1 2\n1 2\n1 3\n")
    with pytest.raises(dancing.InputError, match=r"--format scp.*--format orlib"):
        read("2 2\n1 1 1\n1 1 1\n")


def test_no_partition_brings_rail_to_mind():
    text = "3 2\n5 2 1 2\n7 2 2 3\n"
    assert "--format rail" in run("solve", stdin=text).err
    assert run("solve --format rail", stdin=text).out.startswith("cost 12\n1: 1 2 |5\n2: 2 3 |7\n")


def random_program(rng):
    most = {f"x{k}": rng.choice([0, 1, 1, 1, 2, 3]) for k in range(rng.randint(1, 4))}
    rows = {}
    for k in range(rng.randint(0, 3)):
        sign, names = rng.choice([1, 1, -1]), rng.sample(list(most), rng.randint(1, len(most)))
        terms = {name: sign * rng.choice([1, 1, 1, 2, 5]) for name in names}
        rows[f"r{k}"] = terms, rng.choice("LLGE"), sign * rng.choice([-1, 0, 1, 1, 1, 2, 2.5, 6])
    costs = {name: rng.choice([0, 4, -2, Decimal("0.1")]) for name in most}
    return most, rows, costs, rng.choice([0, 9, Decimal("-0.25")]), rng.choice(["MIN", "MAX"])


def as_lp(most, rows, costs, constant, sense):
    def added(terms):
        return spaced(*(f"{value:+} {name}" for name, value in terms.items()))

    signs = {"L": "<=", "G": ">=", "E": "="}
    lines = [f"{row}: {added(terms)} {signs[kind]} {n}" for row, (terms, kind, n) in rows.items()]
    bounds = [f"{name} <= {n}" for name, n in most.items()]
    objective = f"{added(costs)} {constant:+}"
    return "\n".join([sense, objective, "st", *lines, "bounds", *bounds, "general", *most, "end"])


def as_mps(most, rows, costs, constant, sense):
    lines = ["NAME", "OBJSENSE", f" {sense}", "ROWS", " N cost"]
    lines += [*(f" {kind} {row}" for row, (_, kind, _) in rows.items()), "COLUMNS"]
    for name in most:
        lines.append(f" {name} cost {costs[name]}")
        lines += [f" {name} {row} {own[name]}" for row, (own, _, _) in rows.items() if name in own]
    lines += ["RHS", f" b cost {-constant}", *(f" b {row} {n}" for row, (_, _, n) in rows.items())]
    return "\n".join([*lines, "BOUNDS", *(f" UI b {k} {n}" for k, n in most.items()), "ENDATA"])


@pytest.mark.parametrize("seed", range(150))
def test_a_program_keeps_its_solutions_and_its_objective(seed):
    program = most, rows, costs, constant, sense = random_program(random.Random(seed))
    expected = {}
    for values in product(*(range(n + 1) for n in most.values())):
        chosen = [*Counter(dict(zip(most, values, strict=True))).elements()]
        gaps = [(sum(own.get(k, 0) for k in chosen) - n, kind) for own, kind, n in rows.values()]
        if all({"L": gap <= 0, "G": gap >= 0, "E": gap == 0}[kind] for gap, kind in gaps):
            expected[*chosen,] = constant + sum(map(costs.get, chosen))
    for problem in read(as_lp(*program)), read(as_mps(*program)):
        assert answers(problem) == expected
        dancing.write(problem, exported := io.StringIO())
        assert answers(again := read(exported.getvalue())) == expected
        assert again.maximize == problem.maximize
    if problem.costs is not None:
        ranked = sorted(expected.values(), reverse=sense == "MAX")
        assert [each.cost for each in dancing.cheapest(problem, 2)] == ranked[:2]


@pytest.mark.parametrize(
    "text",
    [
        "*SENSE:Maximize\n" + MPS,
        MPS.replace("ROWS", "OBJSENSE MAXIMIZE\nROWS"),
        MPS.replace("ROWS", "OBJSENSE\n    MAX\nROWS"),
        MPS.replace("ROWS", "OBJSENSE\tMAXIMIZE\nROWS"),
        MPS.replace("ROWS", " OBJSENSE MAXIMIZE\nROWS"),
        MPS.replace("ROWS", "OBJSENSE\n MAX\nOBJNAME\n value\nROWS"),
    ],
)
def test_every_way_to_maximize_in_mps(text):
    assert (read(text).maximize, read(MPS).maximize) == (True, False)


def test_the_answer_is_in_the_files_names_and_objective(tmp_path):
    (file := tmp_path / "van.gz").write_bytes(gzip.compress(LP.encode()))
    done = run("solve", file)
    assert done.out.split("\n")[0] == "cost 16.5"
    assert [line.split(":")[0] for line in done.out.split("\n")[1:5]] == [*["tea"] * 3, "salt"]
    assert "greatest" in done.err
    solution, summary = run("solve --json", file).records
    assert (solution["labels"], solution["cost"]) == ([*["tea"] * 3, "salt"], 16.5)
    assert summary["cost"] == 16.5


def test_a_row_that_cannot_hold_is_named_so():
    assert "load (which no whole sum" in dancing.explain(read(LP.replace("<= 4", "= 1.5")))


def test_keywords_may_be_the_items_of_dlx():
    assert read("max end\nmax\nend\n").format == "dlx"


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (LP, "tea + 2 rice <", "tea - 2 rice <", "line 5: row 'load' has coefficients of both"),
        (LP, "2 rice <", "2.5 rice <", "row 'load' has a coefficient that is not whole"),
        (LP, "2 rice <", "2e9 rice <", "row 'load' has a coefficient past the limit"),
        (LP, "<= 4", ">= 4e9", "row 'load' has a bound past the limit"),
        (LP, "rice salt", "rice", "line 3: column 'salt' is not a whole number"),
        (LP, "tea <= 3", "tea >= 0", "column 'tea' has no upper bound"),
        (LP, "tea <= 3", "1 <= tea <= 3", "column 'tea' does not start from 0"),
        (LP, "3 tea", "3e12 tea", "column 'tea' has a cost beyond the limit"),
        (LP, "+ 7", "+ [ tea ^ 2 ] / 2", "column 'tea' is in a quadratic objective"),
        (LP, "+ 7", "+ [ salt ^ 2 ] / 2", "column 'salt' is in a quadratic objective"),
        (LP, "+ 7", "+ [ rice * salt ] / 2", "column '(rice|salt)' is in a quadratic objective"),
        (LP, "<= 4", "+ 1 <= 4", "line 5: a constant on the left"),
        (LP, "Bounds", " load: tea <= 1\nBounds", "row 'load' has the name of another"),
        (LP, "End", "", "expected `end`"),
        (MPS, "2 load 2", "2 lode 2", '"lode" in COLUMNS section is not defined'),
        (MPS, "load 2", "load", "line 8: expected a value"),
        (MPS, "load 2", "load 2,5", r"coefficient \(2,5\)"),
        (MPS, "rhs load 4", "rhs value 4 load", "line 11: expected a value"),
        (MPS, "ROWS", "OBJSENSE\n MXA\nROWS", "line 3: expected one sense"),
        ("*SENSE:Maximize\n" + MPS, "ROWS", "OBJSENSE\n MIN\nROWS", "line 4: expected one sense"),
        (MPS, "ROWS\n N value", "OBJNAME\n other\nROWS\n N value\n N other", "first row of type N"),
        (MPS, "ENDATA", "", "BOUNDS section"),
    ],
)
def test_any_other_model_is_refused(text, old, new, message):
    with pytest.raises(dancing.InputError, match=message):
        read(text.replace(old, new))


@needs_field
def test_real_files():
    for name, least in ("scp41.txt", 429), ("p0033.mps.gz", 3089):
        assert dancing.cheapest(dancing.read(FIELD / "cover" / name))[0].cost == least
    with pytest.raises(dancing.InputError, match="row 'R1081' has coefficients of both signs"):
        dancing.read(FIELD / "cover" / "p0201.mps.gz")
