"""Published counts by merging and symmetry, beside Knuth's programs in the folder PEERS.

Our seconds are those of the command's summary: planning, tables and search, without start-up.
Knuth's are the process's user CPU time, which leaves out the second that `dlx6` spends waiting for
memory from the system. Memory is the peak of our whole process.
"""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import dancing
from tests.cli.running import run, start
from tests.methods.counting.boards import DOMINO, tiling

DOMINOES = "tiling --pieces dominoes --copies any --board"
DOMINOES_14 = 112202208776036178000000
DOMINOES_20 = 1269984011256235834242602753102293934298576249856
Y = "tiling --pieces Y:any --board 15x15"

CASES = [  # a command, its answer, and a peer
    (f"{DOMINOES} 14x14", DOMINOES_14, "dlx6"),
    ("solve {shuffled}", DOMINOES_14, None),
    (f"{DOMINOES} 16x16", 2444888770250892795802079170816, None),
    (f"{DOMINOES} 20x20", DOMINOES_20, None),
    (f"{DOMINOES} 20x20 -j 2", DOMINOES_20, None),
    (f"{DOMINOES} 20x20 --checkpoint {{checkpoint}}", DOMINOES_20, None),
    ("tiling --pieces tetrominoes --copies any --board 8x8", 19077209438, None),
    ("pentominoes --board 6x10", 9356, "ssxcc"),
    ("pentominoes --distinct", 65, None),
    ("pentominoes --board 3x20 --distinct", 2, None),
    ("pentominoes --board 6x10 --distinct", 2339, None),
    ("pentominoes --board 3x4x5 --distinct", 3940, None),
    ("tiling --pieces soma --board 3x3x3 --distinct", 240, None),
    ("tiling --pieces L4:4 --board 4x4 --distinct", 3, None),
    (f"{Y} --distinct", 212, None),
    ("queens -n 14 --distinct", 45752, None),
    ("queens -n 16", 14772512, None),
]


def ours(command, answer, checkpoint):
    """The summary of one run, and its peak memory in megabytes."""
    checkpoint.unlink(missing_ok=True)
    process, peak = start(command, "--json", *["-j0"] * ("-j" not in command)), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
        time.sleep(0.01)
    out, err = process.communicate()
    assert process.returncode == 0, err
    summary = json.loads(out.splitlines()[-1])
    assert (summary["solutions"], summary["complete"]) == (answer, True), (command, summary)
    return summary["seconds"], peak / 1e6, summary["kernel"]


def theirs(program, file, answer):
    before = os.times().children_user
    done = subprocess.run([program], input=file.read_bytes(), capture_output=True, check=True)
    seconds = os.times().children_user - before
    assert int(re.search(rb"Altogether (\d+) solution", done.stderr)[1]) == answer % 2**64
    return seconds


def main():
    print("| Command | Count | Kernel | Seconds | MB | Peer | Its seconds | Ratio |")
    print("|---|--:|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder) / name for name in ("shuffled", "checkpoint", "exported")}
        shuffled = tiling(14, 14, DOMINO, shuffled=True)
        dancing.write(shuffled, files["shuffled"])
        for template, answer, peer in CASES:
            command = template.format_map({name: file.as_posix() for name, file in files.items()})
            runs = [ours(command, answer, files["checkpoint"]) for _ in range(3)]
            seconds, peak, kernel = sorted(runs)[1]
            rival = " | |"
            program = Path(os.environ.get("PEERS", "")) / (peer or "")
            if peer and program.is_file():
                assert run(command, "--export", files["exported"]).status == 0
                times = [theirs(program.absolute(), files["exported"], answer) for _ in range(3)]
                median = statistics.median(times)
                rival = f"`{peer}` | {median:.2f} | {median / seconds:.0f}"
            count = f"{answer:,}" if answer < 10**12 else f"{answer:.3e}"
            name = template.format_map({name: name.upper() for name in files})
            print(f"| `{name}` | {count} | {kernel} | {seconds:.3f} | {peak:.0f} | {rival} |")


if __name__ == "__main__":
    main()
