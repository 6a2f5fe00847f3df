// expect: TRUE
// expect: FALSE(valid-deref) with -DUNCHECKED
// expect: FALSE(valid-deref) with -DEXTRA=fgetc(file)
// expect: FALSE(unreach-call) with -DEXTRA=assert(last!=65)
// expect: TRUE with --property valid-memcleanup
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

FILE *file;
int last;

static void *read_all(void *unused) {
    flockfile(file);
    for (int character; (character = getc(file)) != EOF;) {
        last = character;
    }
    assert(feof(file) && getc(file) == EOF);
    funlockfile(file);
    return NULL;
}

int main(void) {
    file = fopen("input.txt", "r");
#ifndef UNCHECKED
    if (file == NULL) {
        perror("input.txt");
        return 1;
    }
#endif
    pthread_t thread;
    pthread_create(&thread, NULL, read_all, NULL);
    read_all(NULL);
    pthread_join(thread, NULL);
    fclose(file);
#ifdef EXTRA
    EXTRA;
#endif
    return 0;
}
