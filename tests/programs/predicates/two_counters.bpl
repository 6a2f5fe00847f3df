// expect: TRUE with --strategy engine=refine,predicates=guess
// expect: TRUE with --strategy engine=refine,predicates=horn
// expect: TRUE with --strategy engine=refine,predicates=farkas
procedure ULTIMATE.start() {
  var slow, fast: int;
  assume slow <= fast;
  while (*) {
    slow := slow + 1;
    fast := fast + 2;
  }
  assert slow <= fast;
}
