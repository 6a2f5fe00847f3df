// Only a fifth thread fails, so the room for threads must grow, and no smaller one gives TRUE.
// expect: FALSE(unreach-call) with --strategy engine=refine
var count : int;
procedure worker() modifies count; {
  atomic { count := count + 1; }
  assert count < 5;
}
procedure ULTIMATE.start() modifies count; {
  count := 0;
  while (*) { fork 1 worker(); }
}
