#!/usr/bin/env python3
"""Experiments on the refinement engine: what each axis is worth, and whether sharing pays.

Each configuration runs on the same tasks. Ratios are geometric means against the experiment's first
configuration, over the tasks that both solve. Time is the winning search's processor time, which
stands for the wall time on a machine with a core for each worker.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


def strategy(axes: str) -> list[str]:
    return ["--strategy", "engine=refine" + (f",{axes}" if axes else "")]


def vary(axis: str, values: list[str], fixed: str) -> dict[str, list[str]]:
    return {value: strategy(f"{axis}={value},{fixed}") for value in values}


ONE_SOURCE = "predicates=guess,guards=kept"
LOCKSTEP = f"order=loop-lockstep,{ONE_SOURCE}"
EXPERIMENTS: dict[str, dict[str, list[str]]] = {
    "commutativity": {
        "none": strategy(f"commute=none,sleep=none,{LOCKSTEP}"),
        **vary("commute", ["syntactic", "semantic", "conditional"], f"sleep=membrane,{LOCKSTEP}"),
    },
    "orders": {
        "portfolio": strategy(f"commute=stratified,{ONE_SOURCE}"),
        **vary(
            "order",
            ["seq", "lockstep", "loop-lockstep", "random:1"],
            f"commute=stratified,sleep=membrane,{ONE_SOURCE}",
        ),
    },
    "abstraction": vary(
        "commute", ["conditional", "abstract", "stratified"], f"sleep=membrane,{LOCKSTEP}"
    ),
    "sleep": vary("sleep", ["sets", "revisit", "membrane"], f"commute=conditional,{LOCKSTEP}"),
    "sharing": {"alone": [*strategy(""), "--no-share"], "sharing": strategy("")},
}


@dataclass
class Run:
    seconds: float
    memory: float
    rounds: float
    states: float


def run(arguments: argparse.Namespace, task: Path, options: list[str]) -> Run | None:
    """The figures of one run, or None if it gave no verdict."""
    workers = arguments.workers or (8 if arguments.experiment == "sharing" else 1)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "result.json"
        command = [str(arguments.facet), "verify", "--property", arguments.property, *options]
        command += ["--workers", str(workers), "--timeout", str(arguments.timeout)]
        command += ["--json", str(output), str(task)]
        if subprocess.run(command, capture_output=True, check=False).returncode not in (0, 10):
            return None
        result = json.loads(output.read_text())
    winner = result["winner"] or {}
    counters: dict[str, int] = next(
        (
            search.get("counters", {})
            for worker in result["workers"]
            for search in worker["searches"]
            if search["strategy"] == winner.get("strategy")
        ),
        {},
    )
    return Run(
        max(winner.get("cpu_s", 0), 0.001),
        result["peak_memory_bytes"],
        counters.get("rounds", 1),
        counters.get("states", 1),
    )


def print_row(name: str, runs: list[Run | None], base: list[Run | None], least: float) -> None:
    pairs = [
        (a, b)
        for a, b in zip(runs, base, strict=True)
        if a and b and max(a.seconds, b.seconds) >= least
    ]
    ratios = [
        f"{statistics.geometric_mean(getattr(a, field) / getattr(b, field) for a, b in pairs):.2f}"
        if pairs
        else "-"
        for field in ("seconds", "memory", "rounds", "states")
    ]
    solved = sum(one is not None for one in runs)
    print(f"| {name} | {solved} of {len(runs)} | {len(pairs)} | {' | '.join(ratios)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("tasks", nargs="+", type=Path, help=".yml files, or folders of them")
    parser.add_argument("--property", default="unreach-call")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each run")
    parser.add_argument("--workers", type=int, help="default: 8 for sharing, else 1")
    parser.add_argument(
        "--least", type=float, default=0, help="compare only tasks that need this many seconds"
    )
    parser.add_argument("--facet", type=Path, default=Path(__file__).parents[1] / "build/facet")
    arguments = parser.parse_args()
    tasks = [
        task
        for path in arguments.tasks
        for task in (sorted(path.rglob("*.yml")) if path.is_dir() else [path])
        if arguments.property in task.read_text()
    ]
    print("| Configuration | Solved | Compared | Time | Memory | Rounds | States |")
    print("|---|---|---|---|---|---|---|")
    base: list[Run | None] = []
    for name, options in EXPERIMENTS[arguments.experiment].items():
        runs = [run(arguments, task, options) for task in tasks]
        base = base or runs
        print_row(name, runs, base, arguments.least)


if __name__ == "__main__":
    main()
