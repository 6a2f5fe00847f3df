// A thread falls asleep before its assertion while a second one starts. It fails only if the second
// one's write wakes it.
// expect: FALSE(unreach-call)
// expect: UNKNOWN with --strategy engine=horn,width=1,ghosts=sleep,solve=guess,probes=all
// expect: UNKNOWN with --strategy engine=horn,width=2,ghosts=both,solve=cases,probes=all
var level: int;

procedure visit() modifies level;
{
  var seen: int;
  seen := level;
  assert seen == level;
  level := seen + 1;
}

procedure ULTIMATE.start() modifies level;
{
  level := 0;
  while (*) {
    fork 0 visit();
  }
}
