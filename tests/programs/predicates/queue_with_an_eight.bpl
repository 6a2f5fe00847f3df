// One cell is not a seven, so no fact about all cells may survive.
// expect: FALSE(unreach-call) with --strategy engine=refine,order=seq,commute=syntactic
var queue: [int]int;
var head, tail: int;

procedure produce() modifies queue, tail; {
  while (*) {
    atomic { queue[tail] := if tail == 1000 then 8 else 7; tail := tail + 1; }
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
