// Two statements are two steps.
// expect: FALSE(unreach-call)
var x: int;

procedure add() modifies x; {
  var seen: int;
  seen := x;
  x := seen + 1;
}

procedure ULTIMATE.start() modifies x; {
  x := 0;
  fork 1 add();
  fork 2 add();
  join 1;
  join 2;
  assert x == 2;
}
