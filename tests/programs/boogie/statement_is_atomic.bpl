// One assignment is one step.
// expect: TRUE
var x: int;

procedure add() modifies x; { x := x + 1; }

procedure ULTIMATE.start() modifies x; {
  x := 0;
  fork 1 add();
  fork 2 add();
  join 1;
  join 2;
  assert x == 2;
}
