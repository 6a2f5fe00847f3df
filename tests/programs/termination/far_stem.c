// The endless loop comes after a long one.
// expect: FALSE(termination) with --property termination

int main(void) {
    int i = 0;
    while (i < 1000) {
        i++;
    }
    while (i == 1000) {
    }
    return 0;
}
