#include "portfolio/refine/loop/blame.h"

#include "portfolio/invariants/prover.h"
#include "portfolio/refine/predicates/path.h"

enum { EFFORT_MS = 200 };

/* A transition of the path, or an ignored assumption as a transition of its own before it. */
typedef struct {
    Transition transition;
    uint64_t conjunct; /* its bit among the step's ignored ones; 0 for the step itself */
} Piece;

static void add_pieces(GArray *pieces, const Relaxation *relaxation, const Action *relaxed,
                       const Action *real) {
    Transition transition = real->transition;
    uint64_t ignored = real->kind == ACTION_MOVE ? relaxation->ignored[transition.step] : 0;
    for (; ignored != 0; ignored &= ignored - 1) {
        Term conjunct = term_conjunct(real->step->guard, (uint32_t)__builtin_ctzll(ignored));
        Term guard = program_instantiate(relaxation->real, conjunct, transition.thread);
        Piece piece = {{transition.thread, transition.step, guard, NULL, 0}, ignored & -ignored};
        g_array_append_val(pieces, piece);
    }
    transition.guard = relaxed->transition.guard;
    g_array_append_vals(pieces, &(Piece){transition, 0}, 1);
}

static const Piece *piece_of_guard(const GArray *pieces, const Path *path, guint guard) {
    return &g_array_index(pieces, Piece, g_array_index(path->origins, GuardOrigin, guard).position);
}

/* Whether a loop of another thread writes what the assumption reads. */
static bool others_write(const Program *program, const Transition *assumption) {
    RoutineId own =
        program_location(program, program_step(program, assumption->step)->from)->routine;
    for (StepId id = 0; id < program->steps->len; id++) {
        const Step *step = program_step(program, id);
        const Location *from = program_location(program, step->from);
        bool is_other = from->routine != own || !program_routine(program, own)->is_single;
        for (uint32_t i = 0; is_other && from->is_in_loop && i < step->write_count; i++) {
            if (term_mentions(assumption->guard, program_term(program, step->writes[i]))) {
                return true;
            }
        }
    }
    return false;
}

/* Guards that contradict each other; else all guards. It does without assumptions where it can, and
 * above all without those about other threads' variables, which keep steps from commuting. */
static GPtrArray *reasons_against(const Program *program, const GArray *pieces, const Path *path) {
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    gint contested = 0;
    for (guint i = 0; i < path->origins->len; i++) {
        const Piece *piece = piece_of_guard(pieces, path, i);
        bool is_contested = piece->conjunct != 0 && others_write(program, &piece->transition);
        g_ptr_array_insert(premises, piece->conjunct != 0 ? contested : -1,
                           path->effect.guards->pdata[i]);
        contested += is_contested;
    }
    g_autoptr(Solver) solver = solver_new(EFFORT_MS);
    Prover prover = {.program = program, .solver = solver};
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    return g_ptr_array_ref(prover_explain(&prover, premises, term_false(), reasons) ? reasons
                                                                                    : premises);
}

void blame_relaxation(Relaxation *relaxation, const GArray *path, const GArray *real_path,
                      const Instances *real) {
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    for (guint i = 0; i < path->len; i++) {
        add_pieces(pieces, relaxation, path_leg(path, i)->action, path_leg(real_path, i)->action);
    }
    g_autofree const Transition **transitions = g_new(const Transition *, pieces->len);
    for (guint i = 0; i < pieces->len; i++) {
        transitions[i] = &g_array_index(pieces, Piece, i).transition;
    }
    g_autoptr(Path) run = path_new(&real->program, pieces->len, transitions);
    g_autoptr(GPtrArray) reasons = reasons_against(&real->program, pieces, run);
    relaxation->is_real = true;
    for (guint i = 0; i < run->origins->len; i++) {
        const Piece *piece = piece_of_guard(pieces, run, i);
        if (piece->conjunct != 0 && terms_have(reasons, terms_at(run->effect.guards, i))) {
            relaxation->ignored[piece->transition.step] &= ~piece->conjunct;
            relaxation->is_real = false;
        }
    }
}
