#!/usr/bin/env python3
"""Plants bugs in C tasks, and sets the engines against each other on the mutants.

A FALSE has been replayed, so a TRUE from another engine beside it is a fault. Each mutant gets one
line: its number, the verdicts, and what was changed. A fault of the front end would fool all
engines alike, so read some of the lines with TRUE as well. The exit status is 1 after a fault.
"""

import argparse
import collections
import dataclasses
import pathlib
import random
import re
import subprocess
import sys
import tempfile

ENGINES = ["explore", "modular", "refine"]
RACE, REACH, MEMORY, OVERFLOW = "no-data-race", "unreach-call", "valid-memsafety", "no-overflow"

ARGUMENTS = r"\((?:[^();]|\((?:[^();]|\([^();]*\))*\))*\)"
LOCK = r"\b(?:\w+_(?:rd|wr)?lock|lock|\w*acquire\w*)\s*" + ARGUMENTS
UNLOCK = r"\b(?:\w*unlock|\w*release\w*)\s*" + ARGUMENTS
HEAD = re.compile(rf"\b(\w+)\s*{ARGUMENTS}\s*$")
NOTHING = "(void)0"


@dataclasses.dataclass(frozen=True)
class Mutation:
    """Replaces one match of `pattern` by one of `templates`, which may break `properties`."""

    name: str
    pattern: str
    templates: list[str]
    properties: list[str]


# A lock that is dropped alone leaves an unlock of a free mutex, so the pair is dropped as well.
MUTATIONS = [
    Mutation("drop-lock", LOCK + r"(?=\s*;)", [NOTHING], [RACE, REACH]),
    Mutation("drop-unlock", UNLOCK + r"(?=\s*;)", [NOTHING], [RACE, REACH]),
    Mutation("drop-critical-section", LOCK + r"\s*;(.{,600}?)" + UNLOCK, [r";\1" + NOTHING],
             [RACE, RACE, REACH]),
    Mutation("unlock-early", f"({LOCK}\\s*;)([^{{}}]{{,300}}?)({UNLOCK}\\s*;)", [r"\1\3\2"],
             [RACE, REACH]),
    Mutation("drop-atomic-section",
             r"__VERIFIER_atomic_begin\s*\(\)(.*?)__VERIFIER_atomic_end\s*\(\)",
             [NOTHING + r"\1" + NOTHING], [RACE, REACH]),
    Mutation("drop-join", r"\bpthread_join\s*" + ARGUMENTS, ["0"], [RACE, REACH, MEMORY]),
    Mutation("raise-bound", r"(?<![<>])<(?![<=])", ["<="], [RACE, REACH, MEMORY, OVERFLOW]),
    Mutation("lower-bound", r"(?<![<>-])>(?![>=])", [">="], [RACE, REACH, MEMORY, OVERFLOW]),
    Mutation("tighten-bound", r"(?<![<>])([<>])=", [r"\1"], [RACE, REACH]),
    Mutation("shift-index", r"(?<=\w)\[([a-z_]\w*)\]", [r"[\1 + 1]", r"[\1 - 1]", r"[\1 / 2]"],
             [RACE, REACH, MEMORY]),
    Mutation("shrink-allocation", rf"\bmalloc\s*({ARGUMENTS})",
             [r"malloc(\1 - 1)", r"malloc(\1 / 2)"], [MEMORY]),
    Mutation("free-early", rf"([\w.>-]+)\s*=[^;=]*\b[mc]alloc\s*{ARGUMENTS}\s*;",
             [r"\g<0> __builtin_free(\1);"], [MEMORY]),
    Mutation("drop-free", r"\bfree\s*" + ARGUMENTS, [NOTHING], [MEMORY]),
    Mutation("change-constant", r"(?<=[=+<>-] )(\d+)\b(?!\.)", [r"(\1 + 1)", r"(\1 - 1)"],
             [RACE, REACH, REACH, MEMORY]),
    Mutation("large-constant", r"(?<=[^=!<>][=+-] )\d+\b(?!\.)", ["2147483647", "2147483646"],
             [OVERFLOW]),
    Mutation("large-step", r"(?<=\w)(\+|-)\1(?=\s*[;)])", [r" \1= 1073741824"], [OVERFLOW]),
    Mutation("drop-assumption", r"\b(?:\w*assume\w*)\s*" + ARGUMENTS, [NOTHING],
             [RACE, REACH, MEMORY, OVERFLOW]),
    Mutation("weaken-condition", "&&", ["||"], [RACE, REACH, MEMORY, OVERFLOW]),
]  # fmt: skip


@dataclasses.dataclass(frozen=True)
class Mutant:
    """A changed program, with the property to ask of it."""

    text: str
    data_model: str
    asked: str
    description: str


def reachable_bodies(text: str) -> list[tuple[int, int]]:
    """The spans of the functions that main mentions, directly or not; headers define many more."""
    bodies: dict[str, tuple[int, int]] = {}
    depth = start = 0
    for brace in re.finditer(r"[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if brace[0] == "{" and depth == 1:
            start = brace.start()
        elif depth == 0 and (head := HEAD.search(text, max(0, start - 300), start)):
            bodies[head[1]] = (start, brace.end())
    spans = []
    wanted = ["main"]
    while wanted:
        if span := bodies.pop(wanted.pop(), None):
            spans.append(span)
            wanted += re.findall(r"\w+", text[span[0] : span[1]])
    return spans


def mutate(task: pathlib.Path, asked: str, chance: random.Random) -> Mutant | None:
    """One mutant of the task that may break the property, if any mutation applies."""
    definition = task.read_text()
    name = re.search(r"input_files:\s*['\"]?([^'\"\s]+\.[ci])\b", definition)
    if not name:
        return None
    text = (task.parent / name[1]).read_text(errors="replace")
    spans = reachable_bodies(text)
    fitting = [each for each in MUTATIONS for wanted in each.properties if wanted == asked]
    for mutation in chance.sample(fitting, len(fitting)):
        pattern = re.compile(mutation.pattern, re.DOTALL)
        if matches := [match for span in spans for match in pattern.finditer(text, *span)]:
            match = chance.choice(matches)
            new = match.expand(chance.choice(mutation.templates))
            line = text.count("\n", 0, match.start()) + 1
            change = " ".join(f"{match[0][:60]} => {new[:60]}".split())
            return Mutant(
                text[: match.start()] + new + text[match.end() :],
                "LP64" if "LP64" in definition else "ILP32",
                asked,
                f"{asked} {mutation.name} {task.parent.name}/{name[1]}:{line}: {change}",
            )
    return None


def draw(folders: list[list[pathlib.Path]], number: int) -> Mutant | None:
    """The mutant with this number. A large folder is chosen more often, but only up to a point."""
    chance = random.Random(number)
    tasks = chance.choices(folders, [min(len(tasks), 50) for tasks in folders])[0]
    return mutate(chance.choice(tasks), chance.choice([RACE, REACH, MEMORY, OVERFLOW]), chance)


def verify(options: argparse.Namespace, path: pathlib.Path, mutant: Mutant, engine: str) -> str:
    """What one engine says: TRUE, FALSE, UNKNOWN, INVALID (it does not compile) or CRASH."""
    command = [options.facet, "verify", "--workers", "1", "--memory-model", "sc"]
    command += ["--strategy", f"engine={engine}", "--cpu-limit", options.cpu, "--timeout", "20"]
    command += ["--property", mutant.asked, "--data-model", mutant.data_model, str(path)]
    run = subprocess.run(command, capture_output=True, check=False)
    return {0: "TRUE", 10: "FALSE", 20: "UNKNOWN", 2: "INVALID"}.get(run.returncode, "CRASH")


def judge(options: argparse.Namespace, number: int, mutant: Mutant) -> dict[str, str]:
    """The verdicts by engine. The others follow the first chiefly where it has found a bug."""
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(options.keep or folder) / f"mutant-{number}.c"
        path.write_text(mutant.text)
        first, *others = options.engines.split(",")
        verdicts = {first: verify(options, path, mutant, first)}
        if verdicts[first] == "FALSE" or number % options.all_every == 0:
            verdicts |= {engine: verify(options, path, mutant, engine) for engine in others}
        return verdicts


def parse_options() -> argparse.Namespace:
    """The command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=pathlib.Path, help="a folder with task definitions below it")
    parser.add_argument("--facet", default="build/facet")
    parser.add_argument("--first", type=int, default=0, help="the first seed; each makes a mutant")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--cpu", default="1", help="seconds for each run")
    parser.add_argument("--engines", default=",".join(ENGINES))
    parser.add_argument(
        "--all-every",
        type=int,
        default=1,
        metavar="N",
        help="run all engines on every N-th mutant that the first does not refute",
    )
    parser.add_argument("--keep", help="an existing folder in which to leave the mutants")
    return parser.parse_args()


def main() -> int:
    """Judges the mutants, and prints the counts."""
    options = parse_options()
    folders = collections.defaultdict(list)
    for task in sorted(options.tasks.rglob("*.yml")):
        folders[task.parent].append(task)
    if not folders:
        sys.exit(f"{options.tasks}: no task definitions")
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    seen = set()
    for number in range(options.first, options.first + options.count):
        mutant = draw(list(folders.values()), number)
        if not mutant or mutant.description in seen:
            continue
        seen.add(mutant.description)
        verdicts = judge(options, number, mutant)
        if "FALSE" in verdicts.values():
            verdicts = {engine: said.replace("TRUE", "FAULT") for engine, said in verdicts.items()}
        for engine, said in verdicts.items():
            counts[engine][said] += 1
        print(number, ",".join(verdicts.values()), mutant.description, flush=True)
    print(len(seen), "mutants")
    for engine, count in counts.items():
        print(engine, dict(sorted(count.items())))
    return int(any(count["FAULT"] or count["CRASH"] for count in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
