// expect: FALSE(unreach-call)
procedure magnitude(x: int) returns (y: int)
ensures y > 0;
{
  y := if x < 0 then -x else x;
}

procedure ULTIMATE.start() {
  var x: int;
  call x := magnitude(x);
}
