// A thread is joined only once, so a third join blocks.
// expect: TRUE with --property unreach-call
// expect: FALSE(no-deadlock) with --property no-deadlock
procedure echo(x: int) returns (y: int) { y := x; }

procedure ULTIMATE.start() {
  var first, second: int;
  fork 1 echo(1);
  fork 1 echo(2);
  join 1 assign first;
  join 1 assign second;
  assert first + second == 3;
  join 1;
  assert false;
}
