// expect: FALSE(termination) with --property termination
// expect: TRUE with --property termination --fairness weak
var done : bool;

procedure finisher() modifies done;
{
  done := true;
}

procedure ULTIMATE.start() modifies done;
{
  done := false;
  fork 1 finisher();
  while (!done) {
  }
}
