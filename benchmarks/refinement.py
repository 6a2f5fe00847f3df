#!/usr/bin/env python3
"""Experiments on the refinement engine: what each axis is worth, and whether sharing pays.

An ablation runs each of its configurations with one worker on all tasks, and prints one table for
each operand. Ratios are geometric means against its first row, over the tasks that both solve.

`sharing` runs 8 workers with and without --no-share, on the tasks that need over 0.5 s without
sharing. To find those cheaply, it first drops the tasks that one worker solves in that time.

Time is the winning search's processor time, which stands for the wall time on a machine with a core
for each worker. Limits are on processor time too, so a small or busy machine will do.
"""

import argparse
import functools
import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

Axes = dict[str, str]

USUAL: Axes = {
    "order": "loop-lockstep",
    "commute": "conditional",
    "sleep": "membrane",
    "predicates": "guess",
    "guards": "kept",
}
STRATIFIED = USUAL | {"commute": "stratified"}


def vary(axis: str, values: list[str], others: Axes) -> dict[str, Axes]:
    return {value: others | {axis: value} for value in values}


ABLATIONS: dict[str, dict[str, Axes]] = {
    "commutativity": {
        "none": USUAL | {"commute": "none", "sleep": "none"},
        **vary("commute", ["syntactic", "semantic", "conditional"], USUAL),
    },
    "orders": {
        "portfolio": {axis: value for axis, value in STRATIFIED.items() if axis != "order"},
        **vary("order", ["seq", "lockstep", "loop-lockstep", "random:1"], STRATIFIED),
    },
    "abstraction": vary("commute", ["conditional", "abstract", "stratified"], USUAL),
    "sleep": vary("sleep", ["sets", "revisit", "membrane"], USUAL),
}
ABLATION_LIMIT_S = 0.3
SHARING_LIMIT_S = 1.5
HARD_S = 0.5


@dataclass(frozen=True)
class Setting:
    facet: Path
    property: str
    workers: int
    limit_s: float  # of processor time, for each worker


@dataclass(frozen=True)
class Run:
    seconds: float
    memory: float
    rounds: float
    states: float


def figures_of(result_file: Path) -> Run:
    result = json.loads(result_file.read_text())
    winner = result["winner"] or {}
    deciders = [
        search
        for worker in result["workers"]
        for search in worker["searches"]
        if search["strategy"] == winner.get("strategy")
        and search["ending"] in ("proved", "found a counterexample")
    ]
    counters = max(deciders, key=lambda search: search["cpu_s"])["counters"] if deciders else {}
    return Run(
        max(winner.get("cpu_s", 0), 0.001),
        result["peak_memory_bytes"],
        max(counters.get("rounds", 0), 1),
        max(counters.get("states", 0), 1),
    )


@functools.cache
def run(setting: Setting, task: Path, *options: str) -> Run | None:
    """The figures of one run, or None if it gave no verdict. Ablations have rows in common."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "result.json"
        command = [str(setting.facet), "verify", "--property", setting.property, *options]
        command += ["--workers", str(setting.workers)]
        command += ["--cpu-limit", str(setting.limit_s * setting.workers)]
        command += ["--json", str(output), str(task)]
        process = subprocess.run(command, capture_output=True, check=False, text=True)
        if process.returncode not in (0, 10, 20):
            raise SystemExit(f"{task}: {process.stderr}")
        return None if process.returncode == 20 else figures_of(output)


def strategy(axes: Axes) -> str:
    return "--strategy=engine=refine" + "".join(f",{axis}={value}" for axis, value in axes.items())


def mean_text(ratios: Iterable[float]) -> str:
    values = list(ratios)
    return f"{statistics.geometric_mean(values):.2f}" if values else "-"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def ablate(setting: Setting, names: list[str], tasks: list[Path]) -> None:
    print_head("Experiment", "Configuration", "Solved", "Time", "Memory", "Rounds", "States")
    for name in names:
        base: list[Run | None] = []
        for row, axes in ABLATIONS[name].items():
            runs = [run(setting, task, strategy(axes)) for task in tasks]
            base = base or runs
            pairs = [(a, b) for a, b in zip(runs, base, strict=True) if a and b]
            ratios = [
                mean_text(getattr(a, field) / getattr(b, field) for a, b in pairs)
                for field in ("seconds", "memory", "rounds", "states")
            ]
            print_row(name, row, sum(one is not None for one in runs), *ratios)


def compare_sharing(setting: Setting, tasks: list[Path]) -> None:
    screen = Setting(setting.facet, setting.property, 1, HARD_S)
    pairs: list[tuple[Run | None, Run | None]] = []
    print_head("Task", "With `--no-share`", "With sharing")
    for task in tasks:
        if run(screen, task, strategy({})):
            continue
        alone = run(setting, task, strategy({}), "--no-share")
        if alone and alone.seconds <= HARD_S:
            continue
        pairs.append((alone, run(setting, task, strategy({}))))
        print_row(task.stem, *(f"{one.seconds:.2f} s" if one else "open" for one in pairs[-1]))
    print_row("Solved", *(sum(pair[side] is not None for pair in pairs) for side in (0, 1)))
    both = mean_text(alone.seconds / shared.seconds for alone, shared in pairs if alone and shared)
    either = mean_text(
        (alone.seconds if alone else setting.limit_s)
        / (shared.seconds if shared else setting.limit_s)
        for alone, shared in pairs
        if alone or shared
    )
    print(f"\nSharing is {both} times as fast on the tasks that both solve,")
    print(f"and {either} times on those that either solves, if an open one counts as the limit.")


def tasks_in(path: Path, wanted_property: str) -> list[Path]:
    definitions = sorted(path.rglob("*.yml")) if path.is_dir() else [path]
    return [task for task in definitions if wanted_property in task.read_text()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("experiment", choices=[*ABLATIONS, "ablations", "sharing"])
    parser.add_argument("tasks", nargs="+", type=Path, help=".yml files, or folders of them")
    parser.add_argument("--property", default="unreach-call")
    parser.add_argument(
        "--limit",
        type=float,
        help=f"seconds for each worker (default: {ABLATION_LIMIT_S}; sharing: {SHARING_LIMIT_S})",
    )
    parser.add_argument("--workers", type=int, default=8, help="for sharing (default: 8)")
    parser.add_argument("--facet", type=Path, default=Path(__file__).parents[1] / "build/facet")
    options = parser.parse_args()
    groups = {path: tasks_in(path, options.property) for path in options.tasks}
    if options.experiment == "sharing":
        limit_s = options.limit or SHARING_LIMIT_S
        compare_sharing(
            Setting(options.facet, options.property, options.workers, limit_s),
            [task for tasks in groups.values() for task in tasks],
        )
        return
    setting = Setting(options.facet, options.property, 1, options.limit or ABLATION_LIMIT_S)
    names = list(ABLATIONS) if options.experiment == "ablations" else [options.experiment]
    for path, tasks in groups.items():
        print(f"\n{path.name}: {len(tasks)} tasks\n")
        ablate(setting, names, tasks)


if __name__ == "__main__":
    main()
