// The block shuts out the thread that it waits for, so this is not free of deadlock.
// expect: UNKNOWN(unsupported with --property no-deadlock --strategy engine=explore
// expect: TRUE with --property unreach-call
var x: int;

procedure write() modifies x; { x := 1; }

procedure ULTIMATE.start() modifies x; {
  atomic { fork 1 write(); join 1; }
  assert false;
}
