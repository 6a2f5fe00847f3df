// No thread sees the inside of an atomic block, nor one that blocks half way.
// expect: TRUE with --property unreach-call
var x: int;

procedure flicker() modifies x; {
  atomic { x := 1; x := 0; }
  atomic { x := 2; assume false; }
}

procedure ULTIMATE.start() modifies x; {
  x := 0;
  fork 1 flicker();
  assert x == 0;
}
