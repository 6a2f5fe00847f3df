// A procedure with only a contract is one atomic step.
// expect: TRUE
var x: int;

procedure add(amount: int) returns (before: int);
requires amount > 0;
modifies x;
ensures x == old(x) + amount && before == old(x);

procedure worker() modifies x; {
  var before: int;
  call before := add(2);
  assert before == 0 || before == 2;
}

procedure ULTIMATE.start() modifies x; {
  x := 0;
  fork 1 worker();
  fork 2 worker();
  join 1;
  join 2;
  assert x == 4;
}
