#include "portfolio/explore/recycle.h"

#include "portfolio/explore/array.h"
#include "portfolio/explore/keyed.h"
#include "portfolio/explore/path.h"

/* The initial values of shared variables share the bits above the recycled symbols. */
enum { NAMES = 64, SYMBOLS = 44, SYMBOL_BITS = 64 };

struct Recycler {
    World *world;
    bool has_symbols, has_names; /* whether any were drawn so far */
    bool *is_keyed;              /* by variable; NULL until a name is drawn */
    GArray *mentions;     /* Mentions; a pooled array or branch has its place, plus 1, as tag */
    GHashTable *of_terms; /* likewise */
};

Recycler *recycler_new(World *world) {
    Recycler *recycler = g_new(Recycler, 1);
    *recycler = (Recycler){.world = world,
                           .mentions = g_array_new(FALSE, FALSE, sizeof(Mentions)),
                           .of_terms = g_hash_table_new(NULL, NULL)};
    return recycler;
}

void recycler_free(Recycler *recycler) {
    g_free(recycler->is_keyed);
    g_array_unref(recycler->mentions);
    g_hash_table_unref(recycler->of_terms);
    g_free(recycler);
}

/* An ordinary number that happens to look like a name only keeps that name in use. */
static uint64_t name_bit(Number number) {
    return number >= FIRST_FRESH && number < FIRST_FRESH + NAMES
               ? UINT64_C(1) << (unsigned)(number - FIRST_FRESH)
               : 0;
}

static void add_mentions(Mentions *into, Mentions more) {
    into->symbols |= more.symbols;
    into->names |= more.names;
}

static uint32_t remember(Recycler *recycler, Mentions mentions) {
    g_array_append_val(recycler->mentions, mentions);
    return recycler->mentions->len;
}

static Mentions recall(const Recycler *recycler, uint32_t tag) {
    return g_array_index(recycler->mentions, Mentions, tag - 1);
}

static uint32_t tag_of_term(const Recycler *recycler, Term term) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(recycler->of_terms, term));
}

static bool is_new_term(Term term, void *recycler) { return tag_of_term(recycler, term) == 0; }

static void remember_term(Term term, void *context) {
    Recycler *recycler = context;
    Mentions mentions = {term->variable_mask, name_bit(ABS(term->value))};
    for (uint32_t i = 0; i < term->arity; i++) {
        add_mentions(&mentions, recall(recycler, tag_of_term(recycler, term->arguments[i])));
    }
    g_hash_table_insert(recycler->of_terms, (gpointer)term,
                        GUINT_TO_POINTER(remember(recycler, mentions)));
}

static Mentions mentions_of_pooled(Recycler *recycler, Value value);

static inline Mentions mentions_of(Recycler *recycler, Value value) {
    if (value_is_plain(value)) {
        return (Mentions){0, name_bit(value)};
    }
    if (value_is_term(value)) {
        if (is_new_term(value_unbox(value), recycler)) {
            term_walk(value_unbox(value), is_new_term, remember_term, recycler);
        }
        return recall(recycler, tag_of_term(recycler, value_unbox(value)));
    }
    return value == VALUE_ABSENT ? (Mentions){0} : mentions_of_pooled(recycler, value);
}

static Mentions mentions_of_branch(Recycler *recycler, const Branch *branch) {
    Mentions mentions = {0};
    for (unsigned i = 0; i < BRANCH_WIDTH; i++) {
        add_mentions(&mentions, mentions_of(recycler, branch->children[i]));
        if (branch->shift == 0 && branch->children[i] != VALUE_ABSENT) {
            mentions.names |= name_bit(branch->prefix * BRANCH_WIDTH + i);
        }
    }
    return mentions;
}

static Mentions mentions_of_default(Recycler *recycler, const Array *array) {
    return mentions_of(recycler, array->fill != VALUE_ABSENT ? array->fill : array->base);
}

static Mentions mentions_of_pooled(Recycler *recycler, Value value) {
    const Pool *arrays = &recycler->world->calculator.arrays;
    PoolEntry *entry = pool_entry(arrays, (PoolId)value);
    if (entry->tag == 0 && value_is_array(value)) {
        Mentions mentions = mentions_of_default(recycler, array_at(arrays, value));
        add_mentions(&mentions, mentions_of(recycler, array_at(arrays, value)->cells));
        entry->tag = remember(recycler, mentions);
    } else if (entry->tag == 0) {
        entry->tag = remember(recycler, mentions_of_branch(recycler, branch_at(arrays, value)));
    }
    return recall(recycler, entry->tag);
}

static Mentions mentions_of_threads(Recycler *recycler) {
    const World *world = recycler->world;
    Mentions mentions = {0};
    for (uint32_t thread = 0; thread < world->thread_count; thread++) {
        LocationId location = world_location(world, thread);
        const SlotList *live =
            location == NO_ID ? NULL : layout_live_slots(world->layout, location);
        for (uint32_t i = 0; live && i < live->count; i++) {
            add_mentions(&mentions, mentions_of(recycler, world->frames[thread][live->slots[i]]));
        }
    }
    return mentions;
}

static Mentions mentions_of_variables(Recycler *recycler) {
    const World *world = recycler->world;
    Mentions mentions = mentions_of_threads(recycler);
    for (uint32_t slot = SHARED_VARIABLES; slot < world->layout->shared_count; slot++) {
        add_mentions(&mentions, mentions_of(recycler, world->shared[slot]));
    }
    return mentions;
}

Mentions recycler_survey(Recycler *recycler) {
    if (!recycler->has_symbols && !recycler->has_names) {
        return (Mentions){0};
    }
    Mentions mentions = mentions_of_variables(recycler);
    add_mentions(&mentions, mentions_of(recycler, recycler->world->shared[SHARED_PATH]));
    return mentions;
}

/* The first bit below `count` that is not used, from a place that `key` gives; else `count`. */
static unsigned take_bit(uint64_t *used, uint64_t key, unsigned count) {
    for (unsigned i = 0, start = (unsigned)((key >> 32U) % count); i < count; i++) {
        unsigned bit = (start + i) % count;
        if (!((*used >> bit) & 1U)) {
            *used |= UINT64_C(1) << bit;
            return bit;
        }
    }
    return count;
}

Value recycler_draw_symbol(Recycler *recycler, Mentions *used, VariableId variable) {
    World *world = recycler->world;
    recycler->has_symbols = true;
    uint32_t number = SYMBOLS + variable % (SYMBOL_BITS - SYMBOLS);
    if (program_variable(world->program, variable)->kind != VARIABLE_SHARED) {
        number = take_bit(&used->symbols, hash_mix(1, variable), SYMBOLS);
        if (number == SYMBOLS) {
            uint32_t count = (uint32_t)world_count_up(world, SHARED_NEXT_SYMBOL);
            number = count * SYMBOL_BITS + count % SYMBOLS;
        }
    }
    return value_box(symbol_new(world->program, number, variable));
}

Value recycler_draw_name(Recycler *recycler, Mentions *used, VariableId variable,
                         const Value *frame) {
    World *world = recycler->world;
    if (!recycler->has_names) {
        recycler->has_names = true;
        recycler->is_keyed = find_keyed_arrays(world->program, world->layout->liveness);
    }
    uint64_t key = hash_mix(1, variable);
    for (uint32_t i = 0; i < world->layout->id_length; i++) {
        key =
            hash_mix(key, value_is_plain(frame[FRAME_ID + i]) ? (uint64_t)frame[FRAME_ID + i] : 0);
    }
    unsigned bit = take_bit(&used->names, key, NAMES);
    return FIRST_FRESH + bit + (bit == NAMES ? world_count_up(world, SHARED_NEXT_NAME) : 0);
}

typedef struct {
    Recycler *recycler;
    uint64_t roots;
    uint64_t keys;         /* the names that have cells */
    uint64_t edges[NAMES]; /* the names in those cells */
    bool keys_are_roots;
} Heap;

static void add_cell(Value index, Value element, void *context) {
    Heap *heap = context;
    uint64_t key = name_bit(index);
    uint64_t held = mentions_of(heap->recycler, element).names;
    if (key == 0 || heap->keys_are_roots) {
        heap->roots |= key | held;
        return;
    }
    Value name = index - FIRST_FRESH;
    heap->edges[name] = (heap->keys & key ? heap->edges[name] : 0) | held;
    heap->keys |= key;
}

static bool has_keyed_cells(const Recycler *recycler, uint32_t slot) {
    const World *world = recycler->world;
    return slot >= SHARED_VARIABLES && value_is_array(world->shared[slot]) &&
           recycler->is_keyed[world->layout->shared_variables[slot]];
}

/* A lost block must stay, for a memtrack probe to find. */
static void add_shared(Heap *heap, uint32_t slot) {
    Recycler *recycler = heap->recycler;
    const World *world = recycler->world;
    Value value = world->shared[slot];
    uint64_t names = mentions_of(recycler, value).names;
    if (names == 0 || !has_keyed_cells(recycler, slot)) {
        heap->roots |= names;
        return;
    }
    const Pool *arrays = &world->calculator.arrays;
    heap->roots |= mentions_of_default(recycler, array_at(arrays, value)).names;
    heap->keys_are_roots =
        program_variable(world->program, world->layout->shared_variables[slot])->role ==
        ROLE_LIVE_BLOCK;
    array_for_each(arrays, value, add_cell, heap);
}

static uint64_t find_garbage(Recycler *recycler) {
    Heap heap;
    heap.recycler = recycler;
    heap.roots = mentions_of_threads(recycler).names;
    heap.keys = 0;
    for (uint32_t slot = 0; slot < recycler->world->layout->changing_count; slot++) {
        add_shared(&heap, slot);
    }
    for (uint64_t reached = 0; (reached = heap.roots & heap.keys) != 0;) {
        unsigned name = (unsigned)__builtin_ctzll(reached);
        heap.keys &= ~(UINT64_C(1) << name);
        heap.roots |= heap.edges[name];
    }
    return heap.keys;
}

static void collect_objects(Recycler *recycler) {
    World *world = recycler->world;
    uint64_t garbage = find_garbage(recycler);
    for (uint32_t slot = 0; garbage != 0 && slot < world->layout->changing_count; slot++) {
        if (!has_keyed_cells(recycler, slot)) {
            continue;
        }
        Value array = world->shared[slot];
        for (uint64_t rest = garbage & mentions_of(recycler, array).names; rest != 0;
             rest &= rest - 1) {
            array =
                array_erase(&world->calculator.arrays, array, FIRST_FRESH + __builtin_ctzll(rest));
        }
        world_write(world, &world->shared[slot], array);
    }
}

void recycler_collect(Recycler *recycler) {
    World *world = recycler->world;
    if (recycler->has_names) {
        collect_objects(recycler);
    }
    Value path = world->shared[SHARED_PATH];
    if (!value_is_plain(path)) {
        Term kept = path_slice(value_unbox(path), mentions_of_variables(recycler).symbols);
        world_write(world, &world->shared[SHARED_PATH], value_from_term(NULL, kept));
    }
}
