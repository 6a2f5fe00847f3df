// A local keeps nothing from an earlier call.
// expect: FALSE(unreach-call)
procedure visit(is_first: bool) {
  var kept: int;
  if (is_first) { kept := 1; } else { assert kept == 1; }
}

procedure ULTIMATE.start() {
  call visit(true);
  call visit(false);
}
