// The steps commute only without the assumption about the balance; the one about the index is needed.
// expect: TRUE with --strategy engine=refine,order=loop-lockstep,guards=lazy
var amounts : [int]int;
var balance, n, i, j : int;
procedure deposit() modifies balance, i; {
  while (*) { atomic { assume i < n && balance < 1000; balance := balance + amounts[i]; i := i + 1; } }
}
procedure withdraw() modifies balance, j; {
  while (*) { atomic { assume j < n && balance > 0; balance := balance - amounts[j]; j := j + 1; } }
}
procedure ULTIMATE.start() modifies balance, i, j; {
  assume n >= 0;
  balance := 0; i := 0; j := 0;
  fork 1 deposit(); fork 2 withdraw();
  join 1; join 2;
  assert i >= n && j >= n ==> balance == 0;
}
