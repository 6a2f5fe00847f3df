// With the producer first, the proof must speak of every cell in the queue.
// expect: TRUE with --strategy engine=refine,order=seq,commute=syntactic
var queue: [int]int;
var head, tail: int;

procedure produce() modifies queue, tail; {
  while (*) {
    atomic { queue[tail] := 7; tail := tail + 1; }
  }
}

procedure consume() returns (last: int) modifies head; {
  last := 7;
  while (*) {
    atomic { assume head < tail; last := queue[head]; head := head + 1; }
  }
}

procedure ULTIMATE.start() modifies queue, head, tail; {
  var last: int;
  assume head == tail;
  fork 1 produce();
  fork 2 consume();
  join 1;
  join 2 assign last;
  assert last == 7;
}
