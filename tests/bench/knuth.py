"""Knuth's own benchmark: counts, as whole commands on one core. Every count is checked.

The default runs first. Each forced kernel, and each of his programs in the folder PEERS, is then
stopped once it has taken as long, or sooner with `--lead`.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tests.bench import peers, problems
from tests.bench.speed import FORCED, lines_of, ours
from tests.support import FIELD

PROGRAMS = ("ssxcc", "ssxcc-wtd")
UNDER_BOUNDS = ("ssmcc", "ssmcc-wtd", "dlx3-sharp")


def row(file, options):
    if not (run := ours(file, f"--timeout={options.patience}")):
        return f"| over {options.patience} |"
    patience = max((run.whole - 1) / options.lead, 1) if options.lead > 1 else run.whole
    results = {}
    for kernel in FORCED:
        forced = ours(file, "--exhaustive", f"--kernel={kernel}", f"--timeout={patience}")
        results[kernel] = forced and (forced.whole, forced.solutions)
    programs = PROGRAMS if peers.can_solve("ssxcc", file.read_text()) else UNDER_BOUNDS
    for name in programs if "PEERS" in os.environ and not options.shuffle else ():
        results[name] = peers.run([Path(os.environ["PEERS"], name)], file, run.whole)
    if any(result[1] != run.solutions for result in results.values() if result):
        sys.exit(f"the counts disagree: {run}, {results}")
    cells = [f"`{name}` {result[0]:.1f}" for name, result in results.items() if result]
    return f"| {run.solutions:,} | {run.whole:.1f} | {run.kernel} | {', '.join(cells) or 'none'} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], help="files whose names begin so")
    parser.add_argument("--shuffle", type=int, metavar="SEED", help="shuffle items and options")
    parser.add_argument("--patience", type=int, default=1200)
    parser.add_argument("--lead", type=float, default=1, help="stop kernels not so much quicker")
    options = parser.parse_args()
    print("| File | Solutions | Default (s) | Kernel | Those that were not stopped |")
    print("|---|--:|--:|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for given in sorted(FIELD.glob("knuth/*.dlx")):
            if given.name.startswith(tuple(options.names)):
                lines, file = lines_of(given), Path(folder, "problem.dlx")
                lines = problems.shuffled(lines, options.shuffle) if options.shuffle else lines
                file.write_text(problems.as_text(lines))
                print(f"| `{given.stem}` {row(file, options)}", flush=True)


if __name__ == "__main__":
    main()
