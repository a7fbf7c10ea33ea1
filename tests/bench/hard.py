"""One solution or none, on hard problems, beside CaDiCaL, HiGHS, CP-SAT and Knuth's programs.

Each run has one core, and is timed in CPU seconds, those of child processes included. Ours is all
of `solve`. A library's leaves out the building of its model. Knuth's is the whole of `ssxcc-wtd`,
or `ssmcc` under bounds, from the folder PEERS. A peer is stopped once it is behind the best so far,
unless --every-peer is given; ">" marks a run that was stopped. Peers' times are kept in --folder.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean

import psutil

import dancing
from dancing.kernels.task import root_path
from dancing.methods.outside.instance import Instance, grouped
from dancing.planning.plan import KERNELS
from dancing.runtime.loading import compile_all
from tests.bench import hard_problems
from tests.search.samples import queens, stats_of

OUR_PATIENCE, PEERS_PATIENCE = 20, 10
# By the peer that is tried first, as the likeliest to win.
ROWS = {
    "highs": "roster-10 roster-30 noroster-10 mutilated-14 langford-21",
    "cadical": "qwh-35 qwh-40 sudoku-25 sudoku-36 edges-7 colour-900 nocolour-500",
    "knuth": "hexominoes-35 partridge-8 mols-8 graceful-50 sts-45 queens-200",
}
FAVOURITES = {name: peer for peer, names in ROWS.items() for name in names.split()}
PEERS = ("cp-sat", "cadical", "knuth", "highs")


def ours(problem):
    """Start-up is left out, as a peer's is; but not that of our children, or their libraries."""
    import_module("dancing.parallel.child")
    for kernel in KERNELS:
        dancing.solve(queens(4), kernel=kernel)
    return lambda: stats_of(dancing.solve, problem).kernel


def cadical(problem):
    from pysat.solvers import Cadical195

    from dancing.methods.outside.clauses import Encoder

    return Cadical195(bootstrap_with=Encoder(remainder_of(problem)).clauses()).solve


def highs(problem):
    from dancing.methods.outside import linear

    return linear.model(linear.all_rows(remainder_of(problem)), whole=True).run


def cp_sat(problem):
    from ortools.sat.python import cp_model

    left, model, solver = remainder_of(problem), cp_model.CpModel(), cp_model.CpSolver()
    variables = [model.new_bool_var("") for _ in range(left.size + len(left.painted))]
    users = grouped(left.items, left.owners, len(left.lower))
    for paint, item in enumerate(left.painted.tolist(), left.size):
        users[item].append(paint)
    for some, least, most in zip(users, left.lower.tolist(), left.upper.tolist(), strict=True):
        model.add_linear_constraint(
            cp_model.LinearExpr.sum([variables[k] for k in some]), least, most
        )
    for option, paint in zip(left.painters.tolist(), left.paints.tolist(), strict=True):
        model.add_implication(variables[option], variables[left.size + paint])
    solver.parameters.num_workers = 1
    return lambda: solver.solve(model)


def remainder_of(problem):
    return Instance(problem._matrix, root_path(problem))


def cpu_seconds(process):
    """With its children, dead or alive."""
    total = 0.0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            total += sum(each.cpu_times()[:4])
    return total


def run_here(solver, file):
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

    def spent():
        return sum(sum(getrusage(who)[:2]) for who in (RUSAGE_SELF, RUSAGE_CHILDREN))

    prepare = {"ours": ours, "cadical": cadical, "highs": highs, "cp-sat": cp_sat}[solver]
    search = prepare(dancing.read(file))
    print("ready", flush=True)
    began = spent()
    said = search()
    print(spent() - began, said if solver == "ours" else solver)


def run(solver, file, patience):
    """{"seconds", "by"}, where "by" is None if it gave no answer in that time."""
    command = [sys.executable, "-m", __spec__.name, "--here", solver, file]
    if solver == "knuth":
        bounded = re.search(r"\d\|", file.read_text().partition("\n")[0])
        command = [Path(os.environ["PEERS"], "ssmcc" if bounded else "ssxcc-wtd"), "t1"]
    with file.open() as source, tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=errors)
        if hasattr(process, "cpu_affinity"):
            with suppress(psutil.Error):
                process.cpu_affinity([process.cpu_num()])
        began = cpu_seconds(process) if solver != "knuth" and process.stdout.readline() else 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if cpu_seconds(process) - began > patience + 0.02:
                process.kill()
            time.sleep(0.2)  # listing its children is dear
        errors.seek(0)
        if solver == "knuth":
            answer = [sum(ended[2][:2]), solver] if "Altogether" in errors.read() else []
        else:
            answer = process.stdout.read().decode().split()
    seconds, by = answer or (patience, None)
    return {
        "seconds": min(float(seconds), patience),
        "by": by if float(seconds) <= patience else None,
    }


def peers_on(name, file, peers, every):
    kept = file.with_suffix(".json")
    runs = json.loads(kept.read_text()) if kept.exists() else {}
    for peer in sorted(peers, key=lambda peer: peer != FAVOURITES.get(name)):
        patience = PEERS_PATIENCE if every else best_of(runs) or PEERS_PATIENCE
        known = peer in runs and (runs[peer]["by"] or runs[peer]["seconds"] >= patience)
        if not known and (peer != "knuth" or "PEERS" in os.environ):
            runs[peer] = run(peer, file, patience)
            kept.write_text(json.dumps(runs))
    return runs


def best_of(runs):
    return min((each["seconds"] for each in runs.values() if each["by"]), default=None)


def shown(result):
    return f"{'' if result['by'] else '>'}{result['seconds']:.2f}" if result else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(FAVOURITES), help="such as qwh-35")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--only", choices=["ours", "peers"], help="measure no others")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--every-peer", action="store_true", help="give each its whole time")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "dancing-hard"))
    parser.add_argument("--here", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        run_here(*arguments.here)
        return
    compile_all(compilers=1)
    arguments.folder.mkdir(exist_ok=True)
    print(f"{'':18}{'ours':>7} {'by':9}", *(f"{peer:>8}" for peer in PEERS), "   ratio")
    ratios, missed, answered = {}, [], 0
    for name, seed in ((name, seed) for name in arguments.names for seed in arguments.seeds):
        file, row = arguments.folder / f"{name}-{seed}.dlx", f"{name} {seed}"
        if not file.exists():
            file.write_text(hard_problems.text(name, seed))
        kept = file.with_suffix(".json")
        peers = json.loads(kept.read_text()) if kept.exists() else {}
        if arguments.only != "ours":
            peers = peers_on(name, file, arguments.peers, arguments.every_peer)
        mine = {} if arguments.only == "peers" else run("ours", file, OUR_PATIENCE)
        answered += bool(mine.get("by"))
        if mine and (best := best_of(peers)):
            ratios[row] = mine["seconds"] / best
            missed += [] if mine["by"] else [row]
        times = (f"{shown(peers.get(peer)):>8}" for peer in PEERS)
        ratio = f"{ratios[row]:8.2f}" if row in ratios else ""
        print(f"{row:18}{shown(mine):>7} {mine.get('by') or '':9}", *times, ratio, flush=True)
    if ratios:
        worst = max(ratios, key=ratios.get)
        print(f"We answer {answered}, and the peers together {len(ratios)}; we miss {missed}.")
        print(f"Geometric mean of the ratios: {geometric_mean(ratios.values()):.2f}")
        print(f"Worst: {ratios[worst]:.1f}, on {worst}")


if __name__ == "__main__":
    main()
