// As countdown.bpl, but the outer loop counts up.
// expect: FALSE(termination) with --property termination
procedure ULTIMATE.start() {
  var rounds, steps: int;
  while (rounds > 0) {
    havoc steps;
    while (steps > 0) {
      steps := steps - 1;
    }
    rounds := rounds + 1;
  }
}
