// Returning from inside an atomic block ends it.
// expect: FALSE(unreach-call)
var x: int;

procedure set() modifies x; { atomic { x := 1; return; } }

procedure flicker() modifies x; {
  call set();
  x := 0;
}

procedure ULTIMATE.start() modifies x; {
  x := 0;
  fork 1 flicker();
  assert x == 0;
}
