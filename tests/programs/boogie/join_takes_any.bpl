// Ids need not be unique: a join takes either thread.
// expect: FALSE(unreach-call)
procedure echo(x: int) returns (y: int) { y := x; }

procedure ULTIMATE.start() {
  var result: int;
  fork 1 echo(1);
  fork 1 echo(2);
  join 1 assign result;
  assert result == 1;
}
