// A function without a body may be any function.
// expect: FALSE(unreach-call)
function f(int): int;

procedure ULTIMATE.start() { assert f(1) == f(2); }
