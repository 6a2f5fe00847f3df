#include "shared/report/listing.h"

#include "shared/report/rows.h"
#include "shared/report/sources.h"

enum {
    SOURCE_COLUMNS = 56,
    MAX_PERIOD = 64,     /* rows in one round of a loop that can be folded */
    MIN_FOLDED_ROWS = 8, /* hiding fewer is not worth a line that says so */
    MAX_SHOWN_ROWS = 240,
};

/* A row to show, or a line that stands for `hidden` rows, which are `rounds` rounds of a loop. */
typedef struct {
    uint32_t row, hidden, rounds;
} Item;

typedef struct {
    GString *text;
    const Story *story;
    GArray *rows;
    Sources *sources;
    uint32_t thread; /* whose heading stands above, or NO_ID */
    const char *file;
} Listing;

static const Row *row_at(const Listing *listing, uint32_t index) {
    return &g_array_index(listing->rows, Row, index);
}

static const Event *first_event(const Listing *listing, uint32_t row) {
    return story_event(listing->story, row_at(listing, row)->first);
}

/* The longest stretch from `start` on that repeats one sequence of lines, less its first and last
 * rounds. It ends by `end`. */
static Item find_repetition(const Listing *listing, uint32_t start, uint32_t end) {
    Item best = {0};
    for (uint32_t period = 1; period <= MAX_PERIOD && period < end - start; period++) {
        uint32_t at = start + period;
        while (at < end && on_same_line(first_event(listing, at)->position,
                                        first_event(listing, at - period)->position)) {
            at++;
        }
        uint32_t rounds = (at - start) / period;
        if (rounds > 2 && (rounds - 2) * period > best.hidden) {
            best = (Item){start + period, (rounds - 2) * period, rounds - 2};
        }
    }
    return best;
}

static GArray *fold(const Listing *listing, uint32_t start, uint32_t end) {
    GArray *items = g_array_new(false, false, sizeof(Item));
    while (start < end) {
        Item folded = find_repetition(listing, start, end);
        bool is_folded = folded.hidden >= MIN_FOLDED_ROWS;
        for (uint32_t shown = is_folded ? folded.row : start + 1; start < shown; start++) {
            g_array_append_val(items, ((Item){.row = start}));
        }
        if (is_folded) {
            g_array_append_val(items, folded);
            start += folded.hidden;
        }
    }
    return items;
}

static void drop_middle(GArray *items) {
    if (items->len > MAX_SHOWN_ROWS) {
        uint32_t first = MAX_SHOWN_ROWS / 3;
        uint32_t count = items->len - MAX_SHOWN_ROWS;
        Item *gap = &g_array_index(items, Item, first);
        *gap = (Item){.row = gap->row, .hidden = gap[count + 1].row - gap->row};
        g_array_remove_range(items, first + 1, count);
    }
}

static char *effect_of(const Story *story, const Event *event) {
    switch (event->kind) {
    case EVENT_ASSIGN:
        return g_strconcat(event->name, event->is_pointer ? " -> " : " = ", event->value, NULL);
    case EVENT_CREATE:
        return g_strconcat("starts ", story_thread(story, event->other)->title, NULL);
    case EVENT_JOIN: return g_strconcat("joins ", story_thread(story, event->other)->title, NULL);
    case EVENT_SPURIOUS: return g_strdup("spuriously");
    case EVENT_FAIL: return g_strdup("<- fails here");
    case EVENT_READ: return g_strdup("<- about to read");
    case EVENT_WRITE: return g_strdup("<- about to write");
    case EVENT_BLOCKED: return g_strdup("<- waits for ever");
    default: return NULL;
    }
}

static char *effects_of(const Story *story, const Row *row) {
    GString *effects = g_string_new(NULL);
    for (uint32_t i = row->first; i < row->end; i++) {
        g_autofree char *effect = effect_of(story, story_event(story, i));
        if (effect != NULL) {
            g_string_append_printf(effects, "%s%s", effects->len > 0 ? ", " : "", effect);
        }
    }
    return g_string_free(effects, false);
}

static void append_heading(Listing *listing, const Event *event) {
    bool is_new_file = event->position.file != listing->file && event->position.file != NULL;
    if (event->thread != listing->thread || is_new_file) {
        g_autofree char *file = printable(is_new_file ? event->position.file : "");
        g_string_append_printf(listing->text, "  %s%s%s\n",
                               story_thread(listing->story, event->thread)->title,
                               is_new_file ? ", in " : "", file);
    }
    listing->thread = event->thread;
    listing->file = is_new_file ? event->position.file : listing->file;
}

static void append_row(Listing *listing, uint32_t index) {
    const Event *event = first_event(listing, index);
    g_autofree char *effects = effects_of(listing->story, row_at(listing, index));
    g_autofree char *source =
        g_strstrip(printable(sources_line(listing->sources, event->position)));
    glong length = g_utf8_strlen(source, -1);
    if (length > SOURCE_COLUMNS) {
        g_strlcpy(g_utf8_offset_to_pointer(source, SOURCE_COLUMNS - 3), "...", sizeof "...");
    }
    int padding = (int)MAX(SOURCE_COLUMNS - length, 0);
    g_autofree char *line =
        g_strdup_printf("%8u  %s%*s  %s", event->position.line, source, padding, "", effects);
    append_heading(listing, event);
    g_string_append_printf(listing->text, "%s\n", g_strchomp(line));
}

static void append_rows(Listing *listing, const char *title, uint32_t start, uint32_t end) {
    g_autoptr(GArray) items = fold(listing, start, end);
    drop_middle(items);
    listing->thread = NO_ID;
    if (items->len > 0) {
        g_string_append_printf(listing->text, "%s\n", title);
    }
    for (uint32_t i = 0; i < items->len; i++) {
        Item item = g_array_index(items, Item, i);
        if (item.hidden == 0) {
            append_row(listing, item.row);
        } else if (item.rounds == 0) {
            g_string_append_printf(listing->text, "     ...  %u lines left out\n", item.hidden);
        } else if (item.rounds == item.hidden) {
            g_string_append_printf(listing->text, "     ...  this line %u more times\n",
                                   item.rounds);
        } else {
            g_string_append_printf(listing->text, "     ...  these %u lines %u more times\n",
                                   item.hidden / item.rounds, item.rounds);
        }
    }
}

void listing_append(GString *text, const Story *story) {
    g_autoptr(GArray) rows = story_rows(story);
    g_autoptr(Sources) sources = sources_new();
    Listing listing = {text, story, rows, sources, NO_ID, NULL};
    uint32_t stem = 0;
    while (stem < rows->len && row_at(&listing, stem)->first < story->loop_start) {
        stem++;
    }
    append_rows(&listing, "Schedule:", 0, stem);
    append_rows(&listing, "Then, again and again:", stem, rows->len);
    if (story->loop_start == story->events->len) {
        g_string_append(text, "Then nothing changes any more.\n");
    }
}
