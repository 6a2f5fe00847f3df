// What a contract may modify and does not describe is unknown afterwards.
// expect: FALSE(unreach-call)
var x: int;

procedure touch();
modifies x;

procedure ULTIMATE.start() modifies x; {
  x := 0;
  call touch();
  assert x == 0;
}
