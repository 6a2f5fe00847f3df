// As turns.bpl, but one thread does not wait for its turn.
// expect: FALSE(unreach-call)
var turn, count: int;

procedure up() modifies turn, count; {
  while (*) {
    assume turn == 0;
    count := 1;
    assert count == 1;
    turn := 1;
  }
}

procedure down() modifies turn, count; {
  while (*) {
    assume turn <= 1;
    count := 0;
    turn := 0;
  }
}

procedure ULTIMATE.start() modifies turn, count; {
  turn, count := 0, 0;
  fork 1 up();
  fork 2 down();
}
