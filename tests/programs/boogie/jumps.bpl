// expect: TRUE
procedure ULTIMATE.start() {
  var i: int;
  i := 0;
  outer: while (true) invariant i <= 3; {
    while (true) {
      if (i == 3) { break outer; }
      break;
    }
    i := i + 1;
  }
  goto small, large;
  small: assume i < 3; assert false;
  large: assert i == 3;
}
