#include "portfolio/explore/move_cache.h"

enum {
    MAX_KEY = 12,
    MAX_WRITES = 256, /* for one key */
    /* A location earns 1 for each key that is found, and pays for each that is not. */
    FIRST_CREDIT = 4096,
    MISS_PRICE = 2,
};

typedef struct {
    int64_t credit; /* none left: it is given up */
    uint32_t slot_count;
    uint32_t slots[MAX_KEY];
} Key;

/* The tag of a pooled key is 0 while it has no outcomes, and else leads to one of these, plus 1. */
typedef struct {
    uint32_t first, end;
} Span;

struct MoveCache {
    Packer *packer;
    World *world;
    Key common; /* the private slots that change, which are part of every key */
    Key **keys; /* by location, made on demand */
    Pool known;
    GArray *spans, *writes;
    PoolId open; /* the key whose outcomes are being recorded, or 0 */
    uint32_t open_first;
};

static void add_to_key(Key *key, const Layout *layout, VariableId id) {
    uint32_t slot = layout->slots[id];
    if (program_variable(layout->program, id)->kind != VARIABLE_SHARED ||
        slot >= layout->changing_count) {
        return;
    }
    for (uint32_t i = 0; i < key->slot_count; i++) {
        if (key->slots[i] == slot) {
            return;
        }
    }
    if (key->slot_count == MAX_KEY) {
        key->credit = 0;
    } else {
        key->slots[key->slot_count++] = slot;
    }
}

MoveCache *move_cache_new(Packer *packer, const bool *is_private) {
    const Layout *layout = packer->world->layout;
    MoveCache *self = g_new(MoveCache, 1);
    *self = (MoveCache){.packer = packer,
                        .world = packer->world,
                        .common = {.credit = FIRST_CREDIT},
                        .keys = g_new0(Key *, layout->program->locations->len),
                        .spans = g_array_new(FALSE, FALSE, sizeof(Span)),
                        .writes = g_array_sized_new(FALSE, FALSE, sizeof(Write), MAX_WRITES)};
    pool_init(&self->known);
    for (VariableId id = 0; id < layout->program->variables->len; id++) {
        if (is_private[id]) {
            add_to_key(&self->common, layout, id);
        }
    }
    return self;
}

void move_cache_free(MoveCache *self) {
    for (LocationId id = 0; id < self->world->program->locations->len; id++) {
        g_free(self->keys[id]);
    }
    g_free((void *)self->keys);
    pool_release(&self->known);
    g_array_unref(self->spans);
    g_array_unref(self->writes);
    g_free(self);
}

static Key *make_key(const MoveCache *self, const Place *place) {
    Key *key = g_memdup2(&self->common, sizeof *key);
    for (uint32_t i = 0; i < place->move_count; i++) {
        const Step *step = place->moves[i].step;
        key->credit = step->kind == STEP_MOVE ? key->credit : 0;
        for (uint32_t j = 0; j < step->read_count; j++) {
            add_to_key(key, self->world->layout, step->reads[j]);
        }
    }
    return key;
}

bool move_cache_find(MoveCache *self, uint32_t thread, const Write **first, const Write **end) {
    World *world = self->world;
    Key **own = &self->keys[world_location(world, thread)];
    Key *key = *own ? *own : (*own = make_key(self, world_place_of(world, thread)));
    if (key->credit <= 0) {
        return false;
    }
    uint64_t words[1 + MAX_KEY];
    words[0] = (uint64_t)world->frames[thread][FRAME_RECORD];
    for (uint32_t i = 0; i < key->slot_count; i++) {
        words[1 + i] = (uint64_t)world->shared[key->slots[i]];
    }
    PoolId id = pool_add(&self->known, words, 1 + key->slot_count);
    uint32_t tag = pool_entry(&self->known, id)->tag;
    if (tag == 0) {
        key->credit -= MISS_PRICE;
        self->open = id;
        self->open_first = self->writes->len;
        return false;
    }
    key->credit++;
    Span span = g_array_index(self->spans, Span, tag - 1);
    *first = &g_array_index(self->writes, Write, span.first);
    *end = &g_array_index(self->writes, Write, span.end);
    return true;
}

void move_cache_abandon(MoveCache *self) {
    if (self->open != 0) {
        g_array_set_size(self->writes, self->open_first);
        self->open = 0;
    }
}

/* Adds a write to the outcome that begins at `first`, unless it has it. */
static void add_write(MoveCache *self, guint first, Write write) {
    for (guint i = first; i < self->writes->len; i++) {
        const Write *old = &g_array_index(self->writes, Write, i);
        if (old->bank == write.bank && old->slot == write.slot) {
            return;
        }
    }
    g_array_append_val(self->writes, write);
}

void move_cache_record(MoveCache *self, uint32_t thread, Mark mark) {
    World *world = self->world;
    if (self->open == 0) {
        return;
    }
    Value *frame = world->frames[thread];
    world_write(world, &frame[FRAME_RECORD], packer_pack_thread(self->packer, frame));
    guint first = self->writes->len;
    bool is_plain = world->thread_count == mark.thread_count;
    for (size_t i = mark.undo_count; is_plain && i < world->undo_count; i++) {
        const Value *place = world->undo[i].place;
        size_t slot = ((uintptr_t)place - (uintptr_t)world->shared) / sizeof *place;
        bool is_shared = slot < world->layout->shared_count;
        add_write(self, first,
                  is_shared ? (Write){BANK_SHARED, (uint32_t)slot, *place}
                            : (Write){BANK_FRAME, (uint32_t)(place - frame), *place});
        is_plain = self->writes->len - self->open_first < MAX_WRITES;
    }
    g_array_append_vals(self->writes, &(Write){BANK_NONE, 0, 0}, 1);
    if (!is_plain) {
        move_cache_abandon(self);
    }
}

void move_cache_commit(MoveCache *self) {
    if (self->open != 0) {
        Span span = {self->open_first, self->writes->len};
        g_array_append_val(self->spans, span);
        pool_entry(&self->known, self->open)->tag = self->spans->len;
        self->open = 0;
    }
}
