// Division by 0 has some value, but no particular one.
// expect: FALSE(unreach-call)
procedure ULTIMATE.start() {
  var x: int;
  assert x div 0 == x div 0;
  assert x div 0 == 0;
}
