#!/usr/bin/env python3
"""Sets engine=modular against engine=explore on random C programs with heaps, locks and arrays.

A TRUE from the first beside a replayed FALSE from the second is a fault; its program is printed.
"""

import argparse
import collections
import pathlib
import random
import subprocess
import sys
import tempfile

PROPERTIES = ["unreach-call", "no-data-race", "valid-memsafety", "no-overflow"]

FRAME = """#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
_Bool __VERIFIER_nondet_bool(void);
struct node {{ int value; struct node *next; }} *head, *spare, *slots[2];
pthread_mutex_t mutex, cell_locks[2];
int cells[200], count = 2147483644;
void *work(void *argument) {{
    struct node *own = argument, *p = NULL;
    int i = __VERIFIER_nondet_bool();
    {work}
    return NULL;
}}
int main(void) {{
    pthread_t ids[3];
    struct node *own = NULL, *p = NULL;
    int i = 0, threads = 2 + ({more} && __VERIFIER_nondet_bool());
    {before}
    for (int k = 0; k < threads; k++) {{ {each} pthread_create(&ids[k], NULL, work, own); {given} }}
    {during}
    for (int k = {first}; k < threads; k++) {{ pthread_join(ids[k], NULL); }}
    {after}
}}
"""


class Writer:
    """Writes idioms, each of which has a slip now and then."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        idioms = [self.push, self.push, self.walk, self.walk, self.pop, self.replace,
                  self.bracket, self.cell, self.lookup, self.use_own]  # fmt: skip
        self.idioms = self.random.sample(idioms, 3)

    def usually(self, right: str, *slips: str) -> str:
        return self.random.choice(slips) if self.random.random() < 0.12 else right

    def locked(self, body: str, lock: str = "mutex") -> str:
        return self.usually(
            f"pthread_mutex_lock(&{lock}); {body} pthread_mutex_unlock(&{lock});", body
        )

    def allocate(self, name: str) -> str:
        value = self.usually(f"{name}->value = 0;", "", f"if (i) {{ {name}->value = 0; }}")
        link = self.usually(f"{name}->next = NULL;", "", f"{name}->next = {name};")
        return f"{name} = malloc(sizeof *{name}); {value} {link}"

    def root(self) -> str:
        return self.random.choice(["head", "head", "slots[i]"])

    def push(self) -> str:
        root = self.root()
        link = self.usually(f"p->next = {root};", "", "p->next = spare;")
        steps = self.random.choice(
            [f"{link} {root} = p;", f"{{ struct node *t = {root}; {root} = p; p->next = t; }}"]
        )
        return self.allocate("p") + self.locked(steps) + self.usually("", "p->value = 1;")

    def walk(self) -> str:
        body = self.random.choice(["assert(p->value == 0);", "p->value++; p->value--;"])
        body = self.usually(body, "p->value++;", "p->next = NULL;")
        test = self.usually("p != NULL", "1")
        return self.locked(f"for (p = {self.root()}; {test}; p = p->next) {{ {body} }}")

    def pop(self) -> str:
        root = self.root()
        keep = self.usually("p->next = spare; spare = p;", "", "spare = p;", "free(p);")
        return self.locked(f"p = {root}; if (p != NULL) {{ {root} = p->next; {keep} }}")

    def replace(self) -> str:
        release = self.usually("free(spare);", "")
        return self.allocate("p") + self.locked(f"{release} spare = p;")

    def bracket(self) -> str:
        return self.locked("count++;") + self.locked(self.usually("count--;", "", "count++;"))

    def cell(self) -> str:
        last = self.usually("i", "0", "1 - i")
        return self.locked(f"assert(cells[i] == 0); cells[i]++; cells[{last}]--;", "cell_locks[i]")

    def lookup(self) -> str:
        index = self.random.choice(["2 + i", "199 - i", "100"])
        return f"assert(cells[{index}] == {self.usually('5', '0')});"

    def use_own(self) -> str:
        release = self.usually("free(own); own = NULL;", "free(own);", "")
        return f"if (own != NULL) {{ assert(own->value == 0); own->value++; {release} }}"

    def some(self, least: int, most: int) -> str:
        count = self.random.randint(least, most)
        return "\n    ".join(self.random.choice(self.idioms)() for _ in range(count))

    def program(self) -> str:
        bounds = self.usually("2; k < 200", "3; k < 200", "2; k < 199")
        fill = f"for (int k = {bounds}; k++) {{ cells[k] = 5; }}"
        hands_over = self.use_own in self.idioms
        return FRAME.format(
            work=self.some(1, 2),
            more=self.random.randint(0, 1),
            before=(fill if self.lookup in self.idioms else "") + self.some(0, 1),
            each=self.allocate("own") if hands_over else "",
            given=self.usually("own = NULL;", ""),
            during=self.some(0, 1),
            first=self.usually("0", "1"),
            after=self.some(0, 1),
        )


class CellWriter(Writer):
    """Writes programs whose lists are built before any thread starts."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.idioms = [self.visit, self.visit, self.relink, self.bracket]

    def visit(self) -> str:
        body = self.random.choice(["p->value++;", "p->value++; p->value--;", "assert(p->value);"])
        loop = f"for (p = slots[i]; {self.usually('p != NULL', '1')}; p = p->next) {{ {body} }}"
        stray = self.usually("", "pthread_mutex_unlock(&cell_locks[0]);")
        return self.locked(loop, self.usually("cell_locks[i]", "cell_locks[0]")) + stray

    def relink(self) -> str:
        target = self.usually("slots[i]->next", "NULL", "slots[1 - i]", "slots[i]")
        release = self.usually("", "free(slots[i]->next);")
        return self.locked(f"spare = {target}; slots[i]->next = spare; {release}", "cell_locks[i]")

    def program(self) -> str:
        value = self.random.choice(["1", "k", "2147483640", "2147483645", "2147483646"])
        link = self.usually("slots[k % 2]", "slots[0]", "k == 3 ? NULL : slots[k % 2]")
        build = (
            "for (int k = 0; k < 4; k++) { p = malloc(sizeof *p);"
            f" p->value = {value}; p->next = {link}; slots[k % 2] = p; }}"
        )
        return FRAME.format(work=self.some(1, 2), more=0, before=build, each="", given="",
                            during=self.some(0, 1), first=0, after=self.some(0, 1))  # fmt: skip


def verdict(facet: str, source: pathlib.Path, name: str, strategy: str) -> str:
    options = ["--property", name, "--strategy", strategy, "--workers", "1", "--timeout", "2"]
    command = [facet, "verify", str(source), *options, "--cpu-limit", "0.4"]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    return {0: "TRUE", 10: "FALSE", 20: "UNKNOWN"}.get(status, "ERROR")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facet", default="build/facet")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="how many programs")
    parser.add_argument("--effort", choices=["thorough", "cells"], default="thorough")
    arguments = parser.parse_args()
    writer = CellWriter if arguments.effort == "cells" else Writer
    strategy = f"engine=modular,effort={arguments.effort}"
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        source = pathlib.Path(folder, "random.c")
        for seed in range(arguments.first, arguments.first + arguments.count):
            name = PROPERTIES[seed % len(PROPERTIES)]
            source.write_text(writer(seed).program())
            result = verdict(arguments.facet, source, name, strategy)
            if result == "TRUE":
                result += ", then " + verdict(arguments.facet, source, name, "engine=explore")
            tally[result] += 1
            if "FALSE" in result or "ERROR" in result:
                print(f"seed {seed}, {name}: {result}\n{source.read_text()}", flush=True)
    print(*(f"{count} {result}" for result, count in sorted(tally.items())), sep="\n")
    return any("FALSE" in result or "ERROR" in result for result in tally)


if __name__ == "__main__":
    sys.exit(main())
