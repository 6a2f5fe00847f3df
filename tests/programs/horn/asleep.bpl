// Each thread raises the level and lowers it again. All these steps commute, so the reduction runs
// one thread after the other, and one thread's view needs no count of the others.
// expect: TRUE with --strategy engine=horn,width=2,ghosts=sleep,solve=spacer,probes=all
// expect: UNKNOWN with --strategy engine=horn,width=2,ghosts=none,solve=spacer,probes=all
var level: int;

procedure visit() modifies level;
{
  level := level + 1;
  level := level - 1;
}

procedure ULTIMATE.start() modifies level;
{
  level := 0;
  while (*) {
    fork 0 visit();
  }
  assert level >= 0;
}
