// A join blocks if the id has another length or value, or the results have other types.
// expect: TRUE with --property unreach-call
procedure one() returns (y: int) { y := 1; }

procedure ULTIMATE.start() {
  var flag: bool;
  fork 1, 1 one();
  if (*) { join 1; } else if (*) { join 1, 2; } else { join 1, 1 assign flag; }
  assert false;
}
