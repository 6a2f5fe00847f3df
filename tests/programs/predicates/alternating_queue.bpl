// No simple fact describes a long queue here. The order keeps it short, but the two threads commute
// only while it is not empty, and the proof must show where that is so.
// expect: TRUE with --strategy engine=refine,order=loop-lockstep
var queue: [int]int;
var head, tail, size: int;

procedure produce() modifies tail; {
  var next: int;
  next := size;
  while (*) {
    atomic { assume queue[tail] == next; tail := tail + 1; }
    next := -next;
  }
}

procedure consume() returns (sum: int) modifies head; {
  sum := 0;
  while (*) {
    atomic { assume head < tail; sum := sum + queue[head]; head := head + 1; }
  }
}

procedure ULTIMATE.start() modifies head, tail; {
  var sum: int;
  assume head == tail;
  fork 1 produce();
  fork 2 consume();
  join 1;
  join 2 assign sum;
  assert sum == 0 || sum == size;
}
