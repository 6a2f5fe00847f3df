// A loop invariant is checked in every round.
// expect: FALSE(unreach-call)
procedure ULTIMATE.start() {
  var i: int;
  i := 0;
  while (*) invariant i < 3; { i := i + 1; }
}
