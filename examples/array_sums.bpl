// array_sums.c in Boogie, where integers have no bound and an array is a value.
// expect: TRUE
// expect: TRUE with --strategy engine=refine,order=lockstep
var A: [int]int;
var n, x, y: int;

procedure sum_into_x()
modifies x;
{
  var i: int;
  i := 0;
  while (i < n) {
    x := x + A[i];
    i := i + 1;
  }
}

procedure sum_into_y()
modifies y;
{
  var j: int;
  j := 0;
  while (j < n) {
    y := y + A[j];
    j := j + 1;
  }
}

procedure ULTIMATE.start()
modifies x, y;
{
  x := 0;
  y := 0;
  fork 1 sum_into_x();
  fork 2 sum_into_y();
  join 1;
  join 2;
  assert x == y;
}
