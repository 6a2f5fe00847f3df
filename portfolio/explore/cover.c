#include "portfolio/explore/cover.h"

#include "portfolio/explore/anonymity.h"
#include "shared/simplify/simplify.h"

enum {
    FEW_THREADS = 3,
    /* Searches that end seldom go past these; loops over inputs and counters without bound do. */
    USUAL_DEPTH = 1000,
    USUAL_SYMBOLIC_EFFORT = 1000000,
};

struct Cover {
    ExhaustionPlan plan;
    Program *relaxed;
    Layout *relaxed_layout;
    Exhaustion *exhaustion; /* NULL between two searches */
    CoverTally past;
    const char *doubt;
    bool is_crowded;
};

Cover *cover_new(const Layout *layout, Pruning pruning) {
    Cover *cover = g_new0(Cover, 1);
    cover->plan =
        (ExhaustionPlan){.exact = layout, .pruning = pruning, .thread_limit = MANY_THREADS};
    return cover;
}

void cover_free(Cover *cover) {
    g_clear_pointer(&cover->exhaustion, exhaustion_free);
    g_clear_pointer(&cover->relaxed_layout, layout_free);
    g_clear_pointer(&cover->relaxed, program_free);
    g_free(cover);
}

CoverTally cover_tally(const Cover *cover) {
    CoverTally tally = cover->exhaustion ? exhaustion_tally(cover->exhaustion) : (CoverTally){0};
    tally.states += cover->past.states;
    tally.steps += cover->past.steps;
    tally.bytes += cover->past.bytes;
    tally.solver_calls += cover->past.solver_calls;
    tally.effort += cover->past.effort;
    tally.symbolic_effort += cover->past.symbolic_effort;
    return tally;
}

const char *cover_doubt(const Cover *cover) { return cover->doubt; }

bool cover_is_promising(const Cover *cover) {
    CoverTally tally = cover_tally(cover);
    bool is_mostly_symbolic = tally.symbolic_effort > MAX(USUAL_SYMBOLIC_EFFORT, tally.effort / 2);
    return !cover->doubt && !cover->is_crowded && !is_mostly_symbolic && tally.depth <= USUAL_DEPTH;
}

static void begin_search(Cover *cover) {
    if (!cover->relaxed) {
        cover->relaxed = program_relax(cover->plan.exact->program);
        program_share_ids(cover->relaxed);
        cover->plan.layout = cover->relaxed_layout = layout_new(cover->relaxed);
    }
    cover->exhaustion = exhaustion_new(&cover->plan);
}

/* If the other parts may not come to the next search, this one must do all of it. */
static void end_search(Cover *cover) {
    if (!exhaustion_is_common(cover->exhaustion)) {
        cover->plan.pruning.part_count = 1;
    }
    cover->past = cover_tally(cover);
    g_clear_pointer(&cover->exhaustion, exhaustion_free);
}

void cover_expect_crowd(Cover *cover) {
    if (cover->is_crowded) {
        return;
    }
    if (cover->exhaustion) {
        end_search(cover);
    }
    cover->is_crowded = true;
    cover->plan.thread_limit = FEW_THREADS;
    cover->plan.pruning.part_count = 1;
}

static void note_doubt(Cover *cover, const Witness *witness) {
    if (cover->plan.layout != cover->plan.exact && !witness->is_real) {
        cover->plan.layout = cover->plan.exact;
        end_search(cover);
    } else if (!cover->doubt) {
        cover->doubt = witness->reason;
    }
}

bool cover_advance(Cover *cover, uint64_t effort, Schedule **counterexample) {
    uint64_t end = cover_tally(cover).effort + effort;
    for (uint64_t now = end - effort; now < end; now = cover_tally(cover).effort) {
        if (!cover->exhaustion) {
            begin_search(cover);
        }
        Witness witness = {0};
        switch (exhaustion_advance(cover->exhaustion, end - now, &witness)) {
        case EXHAUSTION_PAUSED:
            if (cover_tally(cover).has_hit_limit) {
                cover_expect_crowd(cover);
            }
            break;
        case EXHAUSTION_REFUTED: *counterexample = witness.schedule; return true;
        case EXHAUSTION_DOUBTED: note_doubt(cover, &witness); break;
        case EXHAUSTION_COMPLETE:
            if (!cover_tally(cover).has_hit_limit) {
                return true;
            }
            cover->plan.thread_limit += cover->plan.thread_limit / 2;
            end_search(cover);
        }
    }
    return false;
}
