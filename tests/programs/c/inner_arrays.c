// expect: TRUE with -DPLACE=record.cells[1]
// expect: FALSE(valid-deref) with -DPLACE=record.cells[2]
// expect: FALSE(valid-deref) with -DPLACE=pointer->cells[2]
// expect: TRUE with -DPLACE=(&record.cells[2])[-1]
// expect: TRUE with -DPLACE=grid[1][two-1]
// expect: FALSE(valid-deref) with -DPLACE=grid[0][two]
// expect: FALSE(valid-deref) with -DPLACE=grid[1][-1]
// expect: FALSE(valid-deref) with -DPLACE=local[0][2]
// expect: TRUE with -DPLACE=(&grid[0][0])[3]
struct {
    int cells[2];
    int neighbour;
} record, *pointer = &record;

int grid[2][2];
int two = 2;

int main(void) {
    int local[2][2];
    PLACE = 1;
    return 0;
}
