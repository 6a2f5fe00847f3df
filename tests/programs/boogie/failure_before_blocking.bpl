// An assertion counts even if its atomic block never ends.
// expect: FALSE(unreach-call)
procedure ULTIMATE.start() {
  var x: int;
  atomic { assert x != 3; assume false; }
}
