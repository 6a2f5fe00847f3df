#!/usr/bin/env python3
"""Writes an input of a given shape and size, correct or with one planted bug.

Prints the arguments with which facet verifies it, one a line.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

Lines = Iterator[str]

C_HEAD = """#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
int __VERIFIER_nondet_int(void);
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;"""


def run_workers(count: int | str, check: str = "1", argument: str = "NULL") -> str:
    return f"""int main(void) {{
    pthread_t threads[{count}];
    for (long i = 0; i < {count}; i++)
        pthread_create(&threads[i], NULL, work, {argument});
    for (int i = 0; i < {count}; i++)
        pthread_join(threads[i], NULL);
    assert({check});
    return 0;
}}"""


def worker(body: Iterable[str]) -> Lines:
    yield "void *work(void *argument) {"
    yield from (f"    {line}" for line in body)
    yield "    return NULL;\n}"


def locked(statement: str, lock: str = "mutex") -> str:
    return f"pthread_mutex_lock(&{lock}); {statement} pthread_mutex_unlock(&{lock});"


def counter(size: int, broken: bool) -> Lines:
    """Threads raise a counter. The bug: the last is not joined."""
    yield "int counter;"
    yield from worker([locked("counter++;")])
    yield f"""int main(void) {{
    pthread_t threads[{size}];
    for (int i = 0; i < {size}; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < {size - broken}; i++)
        pthread_join(threads[i], NULL);
    assert(counter == {size});
    return 0;
}}"""


def input_count(size: int, broken: bool) -> Lines:
    """An input says how many threads. The bug: one returns with the mutex."""
    yield "int counter;"
    yield from worker([locked(f"counter++; if ({broken:d} && counter == 3) return NULL;")])
    yield f"""int main(void) {{
    int count = __VERIFIER_nondet_int();
    if (count < 1 || count > {size})
        return 1;
    pthread_t *threads = malloc(count * sizeof *threads);
    if (threads == NULL)
        return 1;
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    assert(counter == count);
    free(threads);
    return 0;
}}"""


def arguments(size: int, broken: bool) -> Lines:
    """Each thread gets a structure. The bug: the last two get the same."""
    yield "struct job { int id, result; };"
    yield from worker(["struct job *job = argument;", "job->result = 2 * job->id;"])
    yield f"""int main(void) {{
    pthread_t threads[{size}];
    struct job jobs[{size}];
    for (int i = 0; i < {size}; i++) {{
        jobs[i].id = i;
        pthread_create(&threads[i], NULL, work, &jobs[i - ({broken:d} && i == {size - 1})]);
    }}
    for (int i = 0; i < {size}; i++)
        pthread_join(threads[i], NULL);
    return 0;
}}"""


def routines(size: int, broken: bool) -> Lines:
    """Each thread has a function of its own. The bug: the last forgets the mutex."""
    yield "int total;"
    for i in range(size):
        update = f"if (total < {i}) total = {i};"
        yield f"int done{i};\nvoid *work{i}(void *unused) {{"
        yield f"    {update if broken and i == size - 1 else locked(update)}"
        yield f"    done{i} = 1;\n    return NULL;\n}}"
    yield "int main(void) {"
    for i in range(size):
        yield f"    pthread_t t{i};\n    pthread_create(&t{i}, NULL, work{i}, NULL);"
    yield from (f"    pthread_join(t{i}, NULL);\n    assert(done{i});" for i in range(size))
    yield f"    assert(total < {size});\n}}"


def variables(size: int, broken: bool) -> Lines:
    """Shared variables under one mutex. The bug: the last is also raised outside it."""
    yield from (f"int v{i};" for i in range(size))
    yield from worker([locked(f"v{i}++;") for i in range(size)] + [f"v{size - 1}++;"] * broken)
    yield run_workers(4, f"v0 == 4 && v{size - 1} == 4")


def locks(size: int, broken: bool) -> Lines:
    """Shared variables with a mutex each. The bug: the last is also raised under the first's."""
    yield from (f"int v{i}; pthread_mutex_t m{i} = PTHREAD_MUTEX_INITIALIZER;" for i in range(size))
    extra = [locked(f"v{size - 1}++;", "m0")] * broken
    yield from worker([locked(f"v{i}++;", f"m{i}") for i in range(size)] + extra)
    yield run_workers(4, f"v0 == 4 && v{size - 1} == 4")


def slices(size: int, broken: bool) -> Lines:
    """100 threads fill an array. The bug: each slice begins one cell early."""
    yield f"#define SLICE {size // 100}\nint cells[{size}];"
    yield from worker(
        [
            "long begin = (long)argument * SLICE;",
            f"for (long i = begin - ({broken:d} && begin > 0); i < begin + SLICE; i++)",
            "    cells[i] = i;",
        ]
    )
    yield run_workers(100, argument="(void *)i")


def functions(size: int, broken: bool) -> Lines:
    """Functions of ten lines. The bug: the last lets its level pass the limit."""
    for i in range(size):
        limit = i % 50 + 1
        yield f"""static int level{i};
static int adjust{i}(int amount) {{
    pthread_mutex_lock(&mutex);
    if (amount > 0 && level{i} < {limit + (broken and i == size - 1)})
        level{i} += amount > {limit} ? {limit} - level{i} + {broken and i == size - 1:d} : 1;
    int now = level{i};
    pthread_mutex_unlock(&mutex);
    return now;
}}"""
    calls = (f"assert(adjust{i}(amount) <= {i % 50 + 1});" for i in range(size))
    yield from worker(["int amount = __VERIFIER_nondet_int();", *calls])
    yield run_workers(2)


def statements(size: int, broken: bool) -> Lines:
    """One function of many branches. The bug: the last gives too large a value."""
    yield "int result;"
    body = ["int a = __VERIFIER_nondet_int() & 255, b = 1;"]
    for i in range(size):
        body += [f"if (a > {i % 200})", f"    b = (b + a + {i}) % 251;", "else", "    a = b + 1;"]
    yield from worker([*body, locked(f"result = b + {251 * broken};")])
    yield run_workers(2, "result <= 250")


def live_locals(size: int, broken: bool) -> Lines:
    """Locals that are all live at once. The bug: the last may be too large."""
    yield "int main(void) {"
    yield from (f"    int x{i} = __VERIFIER_nondet_int() & 7;" for i in range(size))
    yield from (f"    assert(x{i} < {8 - (broken and i == size - 1)});" for i in range(size))
    yield "}"


def call_tree(size: int, broken: bool) -> Lines:
    """Each function calls the next twice, down to `size` leaves. The bug: a count is off by 1."""
    depth = size.bit_length() - 1
    yield "int leaves;\nstatic void level0(void) { leaves++; }"
    for i in range(depth):
        yield f"static void level{i + 1}(void) {{ level{i}(); level{i}(); }}"
    yield from worker([locked(f"level{depth}();")])
    yield run_workers(2, f"leaves == {2 * 2**depth + broken}")


def switch(size: int, broken: bool) -> Lines:
    """A state machine. The bug: the last state leads to none."""
    yield "int state;\nstatic int next(int state, int event) {\n    switch (state) {"
    for i in range(size):
        following = i + 1 if broken else (i + 1) % size
        yield f"    case {i}: return event ? {following} : {i // 2};"
    yield "    default: assert(0);\n    }\n}"
    step = locked("state = next(state, __VERIFIER_nondet_int());")
    yield from worker(["while (__VERIFIER_nondet_int()) {", f"    {step}", "}"])
    yield run_workers(2)


def table(size: int, broken: bool) -> Lines:
    """An initialised table of indexes into itself. The bug: one entry is out of range."""
    yield f"const int links[{size}] = {{"
    entries = [(i * 7919 + 1) % size for i in range(size)]
    entries[size // 2] += size * broken
    yield from (f"    {entry}," for entry in entries)
    yield "};\nint found;"
    yield from worker(
        [
            f"unsigned at = (unsigned)__VERIFIER_nondet_int() % {size};",
            locked("found = links[links[at]];"),
        ]
    )
    yield run_workers(2, f"found < {size}")


def blocks(size: int, broken: bool) -> Lines:
    """Functions that each keep a block on the heap. The bug: the last frees its own twice."""
    for i in range(size):
        yield f"""static int *block{i};
static void open{i}(void) {{
    int *fresh = malloc(2 * sizeof *fresh);
    fresh[0] = fresh[1] = {i};
    block{i} = fresh;
}}"""
    yield from worker(locked(f"block{i}[0] = block{i}[1];") for i in range(size))
    yield "int main(void) {\n    pthread_t first, second;"
    yield from (f"    open{i}();" for i in range(size))
    yield from (f"    pthread_create(&{name}, NULL, work, NULL);" for name in ["first", "second"])
    yield "    pthread_join(first, NULL);\n    pthread_join(second, NULL);"
    yield from (f"    free(block{i});" for i in [*range(size), *[size - 1] * broken])
    yield "}"


def members(size: int, broken: bool) -> Lines:
    """Two threads write alternate members of a structure. The bug: both write the last."""
    yield "struct {"
    yield from (f"    int m{i};" for i in range(size))
    yield "} record;"
    for side in range(2):
        yield f"void *work{side}(void *unused) {{"
        own = [*range(side, size, 2), *[size - 1] * broken]
        yield from (f"    record.m{i} = {i};" for i in own)
        yield "    return NULL;\n}"
    yield "int main(void) {\n    pthread_t thread;\n    pthread_create(&thread, NULL, work0, NULL);"
    yield "    work1(NULL);\n}"


def handlers(size: int, broken: bool) -> Lines:
    """Calls through a table of functions. The bug: the last sets a level that is too high."""
    yield "int level;"
    for i in range(size):
        yield f"static void handle{i}(void) {{ level = {i + (broken and i == size - 1)}; }}"
    names = ", ".join(f"handle{i}" for i in range(size))
    yield f"static void (*const table[])(void) = {{{names}}};"
    choice = f"unsigned event = (unsigned)__VERIFIER_nondet_int() % {size};"
    yield from worker([choice, locked("table[event]();")])
    yield run_workers(2, f"level < {size}")


def long_run(size: int, broken: bool) -> Lines:
    """Threads go many rounds. The bug shows only after them all."""
    yield "int counter;"
    yield from worker([f"for (int i = 0; i < {size}; i++) {{", f"    {locked('counter++;')}", "}"])
    yield run_workers(2, f"counter == {2 * size + broken}")


def loops(size: int, broken: bool) -> Lines:
    """Loops, one after another. The bug: the last may not end."""
    yield "int main(void) {\n    int n;"
    for i in range(size):
        step = 0 if broken and i == size - 1 else i % 5 + 1
        yield f"    n = __VERIFIER_nondet_int();\n    while (n > {i})\n        n -= {step};"
    yield "}"


def requests(size: int, broken: bool) -> Lines:
    """A server answers each request after many stages. The bug: the last stage may drop it."""
    yield "int is_waiting, stage;\nint main(void) {\n    for (;;) {\n        is_waiting = 1;"
    for i in range(size):
        yield f"        if (__VERIFIER_nondet_int())\n            stage = {i};"
    yield f"        if ({broken:d} && stage == {size - 1})\n            continue;"
    yield "        is_waiting = 0;\n    }\n}"


def procedures(size: int, broken: bool) -> Lines:
    """Boogie: a procedure for each shared variable. The bug: the last lowers its own."""
    for i in range(size):
        change = "- 1" if broken and i == size - 1 else "+ amount"
        yield f"""var v{i}: int;
procedure raise{i}(amount: int)
modifies v{i};
{{
  if (amount > 0) {{
    atomic {{ v{i} := v{i} {change}; }}
  }}
  assert v{i} >= 0;
}}"""
    modifies = f"modifies {', '.join(f'v{i}' for i in range(size))};"
    yield f"procedure work()\n{modifies}\n{{\n  var amount: int;"
    yield from (f"  call raise{i}(amount);" for i in range(size))
    yield f"}}\nprocedure ULTIMATE.start()\n{modifies}\n{{"
    yield from (f"  v{i} := 0;" for i in range(size))
    yield "  fork 1 work();\n  fork 2 work();\n}"


def pipeline(size: int, broken: bool) -> Lines:
    """Rewriting: any number of jobs pass many stages. The bug: the last leads to the first."""
    yield "init (job, Stage0)* -> (server, Server)"
    for i in range(size):
        following = 0 if broken and i == size - 1 else i + 1
        yield f"""transition "stage {i}"
pre  (job, Stage{i}) -> (server, Server)
post (job, Stage{following}) -> (server, Server)
==> job -> job  server -> server
<=="""


@dataclass(frozen=True)
class Shape:
    write: Callable[[int, bool], Lines]
    size: int  # about ten times the usual
    suffix: str = ".c"
    property: str | None = None  # a name, or an LTL formula


SHAPES = {
    shape.write.__name__: shape
    for shape in [
        Shape(counter, 100),
        Shape(input_count, 100),
        Shape(arguments, 100),
        Shape(routines, 100),
        Shape(variables, 1000),
        Shape(locks, 1000),
        Shape(slices, 1_000_000),
        Shape(functions, 5000),
        Shape(statements, 12_000),
        Shape(live_locals, 4000),
        Shape(call_tree, 16_384),
        Shape(switch, 4000),
        Shape(table, 40_000),
        Shape(blocks, 1000),
        Shape(members, 10_000),
        Shape(handlers, 2000),
        Shape(long_run, 100_000),
        Shape(loops, 1000, property="termination"),
        Shape(requests, 1000, property='G("is_waiting" -> F"!is_waiting")'),
        Shape(procedures, 4000, ".bpl"),
        Shape(pipeline, 100, ".dbp"),
    ]
}


def write_input(name: str, share: int, broken: bool, folder: Path) -> Lines:
    shape = SHAPES[name]
    size = shape.size // share
    path = folder / f"{name}_{size}{'_broken' * broken}{shape.suffix}"
    head = [C_HEAD] if shape.suffix == ".c" else []
    path.write_text("\n".join([*head, *shape.write(size, broken), ""]))
    if shape.property is not None and shape.property.isalpha():
        yield f"--property={shape.property}"
    elif shape.property is not None:
        formula = folder / f"{name}.prp"
        formula.write_text(f"CHECK( init(main()), LTL( {shape.property} ) )\n")
        yield f"--property={formula}"
    yield str(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", nargs="?", choices=SHAPES, help="without one, lists the shapes")
    parser.add_argument("--share", type=int, default=1, help="divides the size")
    parser.add_argument("--broken", action="store_true")
    parser.add_argument("--folder", type=Path, default=Path())
    options = parser.parse_args()
    if options.shape is None:
        print("\n".join(SHAPES))
    else:
        print("\n".join(write_input(options.shape, options.share, options.broken, options.folder)))


if __name__ == "__main__":
    main()
