#!/usr/bin/env bash
# C sources that a line in tests/programs cannot test.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

# Files share a header with an inline function, and their static names collide.
echo 'inline int square(int x) { return x * x; } int other(void);' >square.h
cat >other.c <<'END'
#include "square.h"
extern inline int square(int x);
static int side = 1;
int other(void) { return square(side); }
END
cat >main.c <<'END'
#include "square.h"
#include <assert.h>
static int side = 2;
int main(void) { assert(square(side) + other() == SUM); }
END

exits 0 "$FACET" verify -DSUM=5 main.c other.c
exits 10 "$FACET" verify -DSUM=8 main.c other.c
verdict_is 'FALSE(unreach-call)'

# An error inside a library model names the function that the program called.
echo 'char *strcpy(char *, const char *); int main(void) { char b[2]; strcpy(b, "ab"); }' >copy.c
exits 10 "$FACET" verify copy.c
says out 'a write by strcpy lies outside the object'

# A macro that grows without end is refused, not left to use up the machine.
{
  echo '#define TWICE(x) x + x'
  echo "int main(void) { return $(printf 'TWICE(%.0s' {1..40})1$(printf ')%.0s' {1..40}); }"
} >bomb.c
exits 2 "$FACET" verify bomb.c
says err 'bomb.c: clang ran out of memory'
