// sliding_window.bpl with a window as large as the modulus. When all acknowledgements are lost, the
// receiver takes the first frame, sent again, for the fifth.
// expect: FALSE(unreach-call) with --strategy engine=bisim
var base, next: int;      // the sender's oldest unacknowledged frame, and the next that it sends
var expected: int;        // the receiver's next frame
var frame, ack: int;      // what the channels hold
var has_frame, has_ack: bool;

procedure sender() modifies base, next, frame, has_frame, has_ack;
{
  while (true) {
    if (*) {
      atomic { assume next < base + 4; frame := next; has_frame := true; next := next + 1; }
    } else if (*) {
      atomic { assume has_ack; has_ack := false; base := ack; next := ack; }
    } else {
      next := base;       // a timeout
    }
  }
}

procedure receiver() modifies expected, ack, has_frame, has_ack;
{
  while (true) {
    atomic {
      assume has_frame;
      has_frame := false;
      if ((frame - expected) % 4 == 0) {
        assert frame == expected;
        expected := expected + 1;
      }
      ack := expected;
      havoc has_ack;      // it may be lost
    }
  }
}

procedure ULTIMATE.start() modifies base, next, expected, frame, ack, has_frame, has_ack;
{
  base, next, expected, frame, ack := 0, 0, 0, 0, 0;
  has_frame, has_ack := false, false;
  fork 1 sender();
  fork 2 receiver();
}
