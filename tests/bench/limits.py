"""Input just past each limit in docs/formats.md, as whole commands under a cap of 2 GB.

Arguments choose the cases whose names hold them.
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import chain, repeat
from pathlib import Path

CAP = 2 * 10**9
MILLION = 10**6


def times(piece, count):
    """Text in parts, since a child starts with its parent's peak of memory."""
    return chain(repeat(piece * 1000, count // 1000), [piece * (count % 1000)])


def items(count):
    return (" ".join(map(str, range(k, min(k + 1000, count)))) + " " for k in range(0, count, 1000))


def packed(byte, count):
    """Members of a gzip file, which unpack to at least so many bytes."""
    return [gzip.compress(byte * MILLION)] * (count // MILLION + 1)


def symbols(lines, each):
    return "".join(" ".join(f"s{r}_{k}" for k in range(each)) + "\n" for r in range(lines)) + "%%\n"


LETTERS = " ".join("abcdefghijklmnopqrst") + "\n"
ORLIB_OPTION = "1 20 " + " ".join(map(str, range(1, 21))) + "\n"
LP = "min\n {cost} x\nst\n r: {weight} x >= {bound}\nbinary\n x\nend\n"
DOUBLING = {f"0:1|x{k}": f"x{k} |{2**k}\n" for k in range(24)}  # every subset has its own cost
ENTRIES = 10 * MILLION + 1  # options of 20
CASES = {  # name: the command, and the parts of its file or else its size
    "file": ("solve", 2**30 + 1),
    "items, DLX": ("solve", ["x ", items(10 * MILLION), "\nx\n"]),
    "items, matrix": ("solve", [times("1,", 10 * MILLION), "1\n"]),
    "items, OR-Library": ("solve", ["10000001 1\n1 1 1\n"]),
    "items only stated (solved)": ("solve", ["10000000 1\n1 1 1\n"]),
    "options, DLX": ("solve", ["a\n", times("a\n", 20 * MILLION + 1)]),
    "options, matrix": ("solve", [times("1,0\n", 20 * MILLION + 1)]),
    "options, OR-Library": ("solve", ["1 20000001\n1 1 1\n"]),
    "entries, DLX": ("solve", [LETTERS, times(LETTERS, ENTRIES)]),
    "entries, matrix": ("solve", [times("1," * 19 + "1\n", ENTRIES)]),
    "entries, OR-Library": ("solve", [f"20 {ENTRIES}\n", times(ORLIB_OPTION, ENTRIES)]),
    "bounds": ("solve", ["1000000001|a\na\n"]),
    "weight": ("solve", ["2|a\na*1000000001\n"]),
    "repeat": ("solve", ["2|a\na *1000000001\n"]),
    "weights with no upper bound": ("solve", ["1:|a\n", "a*600000000\n" * 2]),
    "copies": ("solve", ["1:|a\na *20000001\n"]),
    "different costs": ("solve --by-cost", [" ".join(DOUBLING), "\n", *DOUBLING.values()]),
    "draws": ("solve --sample 10000001", ["a\na\n"]),
    "file, unpacked": ("solve", packed(b" ", 2**30 + 1)),
    "items, scp": ("solve --format scp", ["10000001 1\n1\n1 1\n"]),
    "options, rail": ("solve --format rail", ["1 20000001\n1 1 1\n"]),
    "weight, LP": ("solve", [LP.format(cost=1, weight=10**9 + 1, bound=1)]),
    "bounds, LP": ("solve", [LP.format(cost=1, weight=1, bound=10**9 + 1)]),
    "cost, LP": ("solve", [LP.format(cost=10**11 + 1, weight=1, bound=1)]),
    "cost": ("solve", ["a\na |100000000001\n"]),
    "workers": ("solve -j 1025", ["a\na\n"]),
    "queens": ("queens", [times("." * 1001 + "\n", 1001)]),
    "sudoku line": ("sudoku", [times(".", 10_001), "\n"]),
    "logic lines": ("logic", [symbols(101, 2)]),
    "logic symbols": ("logic", [symbols(2, 101)]),
    "logic clues": ("logic", [symbols(2, 2), times("= s0_0 s1_0\n", 100_001)]),
    "logic entries": ("logic", [symbols(100, 100), times("< s1_0 s2_0\n", 5000)]),
    "kakuro": ("kakuro", [times("0," * 499 + "0\n", 501)]),
    "tiling dimensions": ("tiling --pieces dominoes --board 2x2x2x2x2", None),
    "tiling box": ("tiling --pieces dominoes --board 500x501", None),
    "tiling picture": ("tiling", [times("#" * 600 + "\n", 1001)]),
    "tiling pieces": ("tiling --board 300x300", [times("#" * 250 + "\n", 201)]),
    "tiling spaces": ("tiling", [times("#" + " " * 998 + "#\n", 2000)]),
    "tiling outlines": ("tiling --grid hex", [times("/" + "_" * 600 + "\\\n", 500)]),
    "BurrTools bytes": ("tiling", packed(b" ", 40 * MILLION + 1)),
    "BurrTools tags": ("tiling", ["<puzzle>", times("<a/>", 500_000), "</puzzle>"]),
    "book": ("book --pdf book.pdf", ['[[section]]\npuzzle = "sudoku"\ncount = 2001\n']),
    "tiling positions": ("tiling --pieces pentominoes --gaps --board 400x400", None),
}


def write(parts, path):
    with path.open("wb") as file:
        if isinstance(parts, int):
            file.truncate(parts)
            return
        for part in parts:
            for piece in [part] if isinstance(part, str | bytes) else part:
                file.write(piece.encode() if isinstance(piece, str) else piece)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def run(arguments, parts):
    """The cells of a row: status, wall time, CPU time, peak memory, and the last words."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, *arguments]
        if parts:
            write(parts, path := Path(folder, "input"))
            command.append(path)
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        began = time.perf_counter()
        with subprocess.Popen(command, preexec_fn=capped, **pipes) as process:
            message = process.stderr.read().strip().rpartition(folder)[2][-80:]
            _, status, usage = os.wait4(process.pid, 0)
    seconds = f"{time.perf_counter() - began:.1f} | {usage.ru_utime + usage.ru_stime:.1f}"
    return f"{os.waitstatus_to_exitcode(status)} | {seconds} | {usage.ru_maxrss >> 10} | {message}"


def main(wanted):
    print("| Limit | Status | Wall (s) | CPU (s) | Peak (MB) | Message |")
    print("|---|--:|--:|--:|--:|---|")
    for name, (line, parts) in CASES.items():
        if not wanted or any(word in name for word in wanted):
            print(f"| {name} | {run(['-m', 'dancing', *line.split()], parts)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
