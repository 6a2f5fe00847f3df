// Integers do not wrap, and division is Euclidean.
// expect: TRUE
procedure ULTIMATE.start() {
  var x: int;
  assert x + 1 > x;
  assert 18446744073709551615 + 1 > 0;
  assert -7 div 2 == -4 && -7 mod 2 == 1 && 7 div -2 == -3;
}
