// What is not modelled bars TRUE.
// expect: UNKNOWN(unsupported
procedure ULTIMATE.start() {
  var m: [int]int;
  assert (forall i: int :: m[i] == 0);
}
