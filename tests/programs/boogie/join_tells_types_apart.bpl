// The id true is not the id 1, so the join waits for ever.
// expect: FALSE(no-deadlock) with --property no-deadlock --strategy engine=explore
// expect: TRUE with --property unreach-call --strategy engine=explore
procedure idle() {}

procedure ULTIMATE.start() {
  fork 1 idle();
  fork 1, true idle();
  if (*) { join true; } else { join true, 1; }
  assert false;
}
