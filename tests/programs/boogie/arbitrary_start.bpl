// Globals, locals and constants start with any value.
// expect: FALSE(unreach-call)
var g: int;
const c: bool;

procedure ULTIMATE.start() {
  var local: [int]int;
  assert g != 7 || !c || local[3] != -1;
}
