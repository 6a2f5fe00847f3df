// Go-back-N over channels that hold one message and may lose it. Sequence numbers are unbounded,
// but a frame carries its number only modulo 4. The receiver must still get the frames in order:
//
//     facet verify --strategy engine=bisim examples/sliding_window.bpl
//
// That needs a window smaller than the modulus, which sliding_window_broken.bpl does not have.
// expect: TRUE with --strategy engine=bisim
var base, next: int;      // the sender's oldest unacknowledged frame, and the next that it sends
var expected: int;        // the receiver's next frame
var frame, ack: int;      // what the channels hold
var has_frame, has_ack: bool;

procedure sender() modifies base, next, frame, has_frame, has_ack;
{
  while (true) {
    if (*) {
      atomic { assume next < base + 3; frame := next; has_frame := true; next := next + 1; }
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
