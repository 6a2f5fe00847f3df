#include "portfolio/explore/pack.h"

#include <string.h>

enum { GROUP = 16, MAX_LISTED = 40, MAX_VALUE_BYTES = 9 };

/* The first byte of a value: a small one itself, or how the rest is written. */
enum { SMALL_OFFSET = 8, TWO_BYTES = 252, FOUR_BYTES, ARRAY_ID, EIGHT_BYTES };

static inline uint8_t *put_bytes(uint8_t *cursor, uint8_t form, Value value, unsigned count) {
    *cursor++ = form;
    for (unsigned i = 0; i < count; i++) {
        *cursor++ = (uint8_t)((uint64_t)value >> (8 * i));
    }
    return cursor;
}

static inline uint8_t *put_value(uint8_t *cursor, Value value) {
    if ((uint64_t)value + SMALL_OFFSET < TWO_BYTES) {
        *cursor = (uint8_t)(value + SMALL_OFFSET);
        return cursor + 1;
    }
    if (value == (uint16_t)value) {
        return put_bytes(cursor, TWO_BYTES, value, 2);
    }
    if (value == (int32_t)value) {
        return put_bytes(cursor, FOUR_BYTES, value, 4);
    }
    return value_is_array(value) ? put_bytes(cursor, ARRAY_ID, value, 4)
                                 : put_bytes(cursor, EIGHT_BYTES, value, 8);
}

static inline uint64_t get_bytes(const uint8_t **cursor, unsigned count) {
    uint64_t value = 0;
    for (unsigned i = 0; i < count; i++) {
        value |= (uint64_t)(*cursor)[i] << (8 * i);
    }
    *cursor += count;
    return value;
}

static inline Value get_value(const uint8_t **cursor) {
    uint8_t form = *(*cursor)++;
    if (form < TWO_BYTES) {
        return form - SMALL_OFFSET;
    }
    switch (form) {
    case TWO_BYTES: return (Value)get_bytes(cursor, 2);
    case FOUR_BYTES: return (int32_t)get_bytes(cursor, 4);
    case ARRAY_ID: return VALUE_ARRAY + (Value)get_bytes(cursor, 4);
    default: return (Value)get_bytes(cursor, 8);
    }
}

void packer_init(Packer *packer, World *world) {
    uint32_t count = world->layout->changing_count;
    uint32_t group_count = count > MAX_LISTED ? (count + GROUP - 1) / GROUP : 0;
    *packer =
        (Packer){.world = world,
                 .groups = g_new0(PoolId, group_count),
                 .group_count = group_count,
                 .record = g_new(uint64_t, FRAME_ID + world->layout->id_length +
                                               world->program->variables->len),
                 .keeps_all_threads = (world->program->properties & PROPERTY_VALID_MEMTRACK) != 0};
    pool_init(&packer->parts);
}

void packer_release(Packer *packer) {
    pool_release(&packer->parts);
    g_free(packer->groups);
    g_free(packer->threads);
    g_free(packer->record);
}

size_t packer_bound(const Packer *packer) {
    const World *world = packer->world;
    size_t values = 1 + (size_t)world->layout->changing_count + world->thread_count;
    return values * MAX_VALUE_BYTES / sizeof(uint64_t) + 2;
}

static uint32_t group_size(const Packer *packer, uint32_t group) {
    return MIN(GROUP, packer->world->layout->changing_count - group * GROUP);
}

static PoolId pack_group(Packer *packer, uint32_t group) {
    const uint64_t *values = (const uint64_t *)&packer->world->shared[(size_t)group * GROUP];
    uint32_t size = group_size(packer, group);
    PoolId before = packer->groups[group];
    bool is_unchanged = before != 0 && memcmp(pool_entry(&packer->parts, before)->words, values,
                                              size * sizeof *values) == 0;
    return is_unchanged ? before : pool_add(&packer->parts, values, size);
}

/* Whether the thread could still be joined, exclude others, hold a pointer or rule out a deadlock.
 */
static bool still_matters(const Packer *packer, const Place *place) {
    const World *world = packer->world;
    if (place->move_count + place->failure_count + place->access_count > 0 ||
        place->kind == LOCATION_ATOMIC || packer->keeps_all_threads) {
        return true;
    }
    return place->kind == LOCATION_FINISHED ? world->layout->has_joins
                                            : world->program->properties & PROPERTY_NO_DEADLOCK;
}

PoolId packer_pack_thread(Packer *packer, const Value *frame) {
    LocationId location = (LocationId)frame[FRAME_LOCATION];
    if (location == NO_ID) {
        return 0;
    }
    if (!still_matters(packer, world_place(packer->world, location))) {
        return 0;
    }
    const SlotList *live = layout_live_slots(packer->world->layout, location);
    packer->record[0] = location;
    for (uint32_t i = 0; i < live->count; i++) {
        packer->record[1 + i] = (uint64_t)frame[live->slots[i]];
    }
    return pool_add(&packer->parts, packer->record, 1 + live->count);
}

/* By insertion, as all but a few are in order already. */
static void sort_threads(Packer *packer) {
    const World *world = packer->world;
    if (packer->thread_capacity < world->thread_count) {
        packer->thread_capacity = 2 * world->thread_count;
        packer->threads = g_renew(PackedThread, packer->threads, packer->thread_capacity);
    }
    PackedThread *threads = packer->threads;
    uint32_t count = 0;
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        const Value *frame = world->frames[thread];
        bool is_unchanged = frame[FRAME_RECORD] != 0 && frame[FRAME_LOCATION] != NO_ID;
        PoolId record =
            is_unchanged ? (PoolId)frame[FRAME_RECORD] : packer_pack_thread(packer, frame);
        if (record == 0) {
            continue;
        }
        uint32_t place = count++;
        for (; place > 0 && threads[place - 1].record > record; place--) {
            threads[place] = threads[place - 1];
        }
        threads[place] = (PackedThread){record, thread};
    }
    packer->thread_count = count;
}

uint32_t packer_pack(Packer *packer, uint64_t *words) {
    const Value *shared = packer->world->shared;
    uint32_t listed = packer->group_count == 0 ? packer->world->layout->changing_count : 0;
    uint8_t *cursor = (uint8_t *)words;
    for (uint32_t slot = 0; slot < listed; slot++) {
        cursor = put_value(cursor, shared[slot]);
    }
    for (uint32_t group = 0; group < packer->group_count; group++) {
        cursor = put_value(cursor, pack_group(packer, group));
    }
    sort_threads(packer);
    cursor = put_value(cursor, packer->thread_count);
    PoolId before = 0;
    for (uint32_t i = 0; i < packer->thread_count; i++) {
        cursor = put_value(cursor, packer->threads[i].record - before);
        before = packer->threads[i].record;
    }
    memset(cursor, 0, sizeof *words);
    return (uint32_t)(((size_t)(cursor - (uint8_t *)words) + sizeof *words - 1) / sizeof *words);
}

static void unpack_thread(Packer *packer, PoolId id) {
    World *world = packer->world;
    const uint64_t *record = pool_entry(&packer->parts, id)->words;
    LocationId location = (LocationId)record[0];
    Value *frame = world_add_frame(world, world_place(world, location)->routine);
    const SlotList *live = layout_live_slots(world->layout, location);
    frame[FRAME_LOCATION] = location;
    frame[FRAME_RECORD] = id;
    for (uint32_t i = 0; i < live->count; i++) {
        frame[live->slots[i]] = (Value)record[1 + i];
    }
}

void packer_unpack(Packer *packer, const uint64_t *words) {
    World *world = packer->world;
    world->undo_count = 0;
    world_rewind(world, (Mark){0});
    uint32_t listed = packer->group_count == 0 ? world->layout->changing_count : 0;
    const uint8_t *cursor = (const uint8_t *)words;
    for (uint32_t slot = 0; slot < listed; slot++) {
        world->shared[slot] = get_value(&cursor);
    }
    for (uint32_t group = 0; group < packer->group_count; group++) {
        packer->groups[group] = (PoolId)get_value(&cursor);
        memcpy(&world->shared[(size_t)group * GROUP],
               pool_entry(&packer->parts, packer->groups[group])->words,
               group_size(packer, group) * sizeof(Value));
    }
    PoolId record = 0;
    for (Value count = get_value(&cursor); count > 0; count--) {
        record += (PoolId)get_value(&cursor);
        unpack_thread(packer, record);
    }
}
