#include "worker/counters.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_COUNTERS = 64, NAME_BYTES = 48 };

typedef struct {
    const char *literal; /* only compared: a search that crashed may have left anything here */
    char name[NAME_BYTES];
    uint64_t value;
} Counter;

struct Counters {
    Counter all[MAX_COUNTERS];
};

Counters *counters_new(void) {
    Counters *counters =
        mmap(NULL, sizeof(Counters), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counters == MAP_FAILED) {
        g_error("no memory for counters: %s", g_strerror(errno));
    }
    return counters;
}

void counters_free(Counters *counters) { munmap(counters, sizeof(Counters)); }

/* One name may have several literals; they are summed at the end. */
void counters_add(Counters *counters, const char *name, uint64_t amount) {
    for (Counter *counter = counters->all; counter < counters->all + MAX_COUNTERS; counter++) {
        if (counter->literal == NULL) {
            g_strlcpy(counter->name, name, sizeof counter->name);
            counter->literal = name;
        }
        if (counter->literal == name) {
            counter->value += amount;
            return;
        }
    }
}

json_t *counters_to_json(const Counters *counters) {
    json_t *object = json_object();
    for (size_t i = 0; i < MAX_COUNTERS && counters->all[i].literal != NULL; i++) {
        g_autofree char *name = g_strndup(counters->all[i].name, NAME_BYTES);
        uint64_t sum = counters->all[i].value + (uint64_t)json_get_integer(object, name);
        json_object_set_new(object, name, json_integer((json_int_t)MIN(sum, INT64_MAX)));
    }
    return object;
}
