// expect: FALSE(termination) with --property termination
int main(void) {
    int sum = 0;
    for (int i = 0; i < 300; i++) {
        sum += i;
    }
    while (sum == 44850) {
    }
    return 0;
}
