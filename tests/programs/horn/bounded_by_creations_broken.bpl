// One thread too many is started.
// expect: FALSE(unreach-call)
// expect: UNKNOWN with --strategy engine=horn,width=1,ghosts=counters,solve=guess
var total, limit: int;

procedure add() modifies total;
{
  var seen: int;
  seen := total;
  total := seen + 1;
  assert total <= limit;
}

procedure ULTIMATE.start() modifies total;
{
  var started: int;
  started := 0;
  total := 0;
  while (started <= limit) {
    fork started add();
    started := started + 1;
  }
}
