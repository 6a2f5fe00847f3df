// expect: TRUE
type Colour;
const unique red, green: Colour;
const limit: int;
axiom limit > 3;
function weight(Colour): int;
function twice(x: int): int { 2 * x }

procedure ULTIMATE.start() {
  var c: Colour;
  var n: int where n > limit;
  assert red != green && twice(twice(n)) > 16;
  assert c == red ==> weight(c) == weight(red);
}
