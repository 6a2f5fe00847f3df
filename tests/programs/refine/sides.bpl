// One thread sums what two others sum in halves, so it keeps step with one after the other.
// expect: TRUE with --strategy engine=refine
var cells : [int]int;
procedure add(from : int, to : int) returns (sum : int) {
  var i : int;
  sum := 0; i := from;
  while (i < to) { sum := sum + cells[i]; i := i + 1; }
}
procedure ULTIMATE.start() {
  var middle, end, whole, left, right : int;
  assume 0 <= middle && middle <= end;
  fork 1 add(0, end); fork 2 add(0, middle); fork 3 add(middle, end);
  join 1 assign whole; join 2 assign left; join 3 assign right;
  assert whole == left + right;
}
