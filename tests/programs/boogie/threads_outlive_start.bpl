// Other threads go on after the entry procedure has returned.
// expect: FALSE(unreach-call)
var is_done: bool;

procedure late() { assert !is_done; }

procedure ULTIMATE.start() modifies is_done; {
  is_done := false;
  fork 1 late();
  is_done := true;
}
