#include "shared/frontend/c/objects.h"

#include "shared/frontend/c/partition.h"
#include "shared/frontend/c/repetition.h"

typedef struct {
    bool escapes;   /* another thread may get a pointer to it */
    bool is_kept;   /* a pointer to it may be kept beyond its scope */
    bool is_copied; /* by realloc */
    bool is_ranked; /* its place in memory is compared with that of another site's object */
    bool ends;
    bool is_dynamic;
} SiteFacts;

typedef struct {
    const Flat *flat;
    const PointsTo *points_to;
    Repetition *repetitions;
    SiteFacts *facts;
    GArray *escaped; /* SiteId */
    uint32_t *families, *layouts;
} Survey;

static bool is_static(const Site *site) {
    return site->kind == SITE_GLOBAL || site->kind == SITE_FUNCTION;
}

static void let_escape(Survey *survey, SiteId site) {
    if (!survey->facts[site].escapes) {
        survey->facts[site].escapes = true;
        g_array_append_val(survey->escaped, site);
    }
}

static void let_targets_escape(Survey *survey, const Targets *targets) {
    for (unsigned i = 0; i < targets->count; i++) {
        let_escape(survey, targets->items[i].site);
    }
}

static void find_escapes(Survey *survey) {
    const Flat *flat = survey->flat;
    for (SiteId site = 1; site < flat->sites->len; site++) {
        if (is_static(flat_site(flat, site))) {
            let_escape(survey, site);
        }
    }
    let_targets_escape(survey, points_to_targets(survey->points_to, flat->thread_result));
    for (RoutineId id = 1; id < flat->threads->len; id++) {
        const FlatThread *thread = flat_thread(flat, id);
        let_targets_escape(survey, points_to_targets(survey->points_to, thread->self));
        let_targets_escape(survey, points_to_targets(survey->points_to, thread->argument));
    }
    for (unsigned i = 0; i < survey->escaped->len; i++) {
        const GArray *contents =
            points_to_contents(survey->points_to, g_array_index(survey->escaped, SiteId, i));
        for (unsigned j = 0; contents != NULL && j < contents->len; j++) {
            let_targets_escape(survey, &g_array_index(contents, Content, j).targets);
        }
    }
}

/* Something in `frame` holds these pointers. What belongs to a call that was made while an object
 * lived ends before the object does; so does a temporary of the object's own frame. */
static void note_holder(Survey *survey, const Targets *targets, FrameId frame, bool is_temporary) {
    for (unsigned i = 0; i < targets->count; i++) {
        const Site *site = flat_site(survey->flat, targets->items[i].site);
        bool ends_first = frame == site->frame ? is_temporary || site->is_function_scoped
                                               : flat_is_within(survey->flat, frame, site->frame);
        survey->facts[targets->items[i].site].is_kept |= !ends_first;
    }
}

static void find_kept_pointers(Survey *survey) {
    const Flat *flat = survey->flat;
    for (RegisterId id = 1; id < flat->registers->len; id++) {
        const Register *holder = flat_register(flat, id);
        if (holder->kind != REGISTER_CONSTANT) {
            note_holder(survey, points_to_targets(survey->points_to, id), holder->frame,
                        holder->kind == REGISTER_VALUE);
        }
    }
    for (SiteId id = 1; id < flat->sites->len; id++) {
        const Site *holder = flat_site(flat, id);
        const GArray *contents = points_to_contents(survey->points_to, id);
        for (unsigned i = 0; contents != NULL && i < contents->len; i++) {
            note_holder(survey, &g_array_index(contents, Content, i).targets,
                        holder->kind == SITE_STACK ? holder->frame : NO_ID, false);
        }
    }
}

static void note_copy(Survey *survey, const Op *op) {
    const Targets *to = points_to_targets(survey->points_to, op->a);
    const Targets *from = points_to_targets(survey->points_to, op->b);
    for (unsigned i = 0; i < to->count * from->count; i++) {
        SiteId copy = to->items[i / from->count].site;
        SiteId original = from->items[i % from->count].site;
        if (flat_site(survey->flat, original)->kind == SITE_HEAP) {
            survey->facts[copy].is_copied = survey->facts[original].is_copied = true;
            partition_unite(survey->layouts, copy, original);
            partition_unite(survey->families, copy, original);
        }
    }
}

static void note_ranking(Survey *survey, const Op *op) {
    const Targets *sides[] = {points_to_targets(survey->points_to, op->a),
                              points_to_targets(survey->points_to, op->b)};
    for (unsigned i = 0; i < sides[0]->count * sides[1]->count; i++) {
        SiteId left = sides[0]->items[i / sides[1]->count].site;
        SiteId right = sides[1]->items[i % sides[1]->count].site;
        survey->facts[left].is_ranked |= left != right;
        survey->facts[right].is_ranked |= left != right;
    }
}

static void note_ends(Survey *survey, const Op *op) {
    if (op->kind == OP_RELEASE) {
        survey->facts[op->site].ends = true;
    } else if (op->kind == OP_ALLOCATE && op->result == 0) {
        /* Only main's own variables outlast their thread's return, but not its pthread_exit. */
        RoutineId thread = flat_frame(survey->flat, op->frame)->thread;
        survey->facts[op->site].ends |= thread != 0;
    } else if (op->kind == OP_FINISH && flat_frame(survey->flat, op->frame)->thread == 0) {
        for (SiteId id = 1; id < survey->flat->sites->len; id++) {
            survey->facts[id].ends |= flat_is_on_stack(survey->flat, id, op->frame);
        }
    } else if (op->kind == OP_FREE) {
        const Targets *targets = points_to_targets(survey->points_to, op->a);
        for (unsigned i = 0; i < targets->count; i++) {
            SiteId site = targets->items[i].site;
            survey->facts[site].ends |= flat_site(survey->flat, site)->kind == SITE_HEAP;
        }
    } else if (op->kind == OP_COPY_BLOCK) {
        note_copy(survey, op);
    } else if (op->kind == OP_COMPUTE && op->operation == OPERATOR_LESS) {
        note_ranking(survey, op);
    }
}

static bool is_confined(const Survey *survey, SiteId id) {
    const Site *site = flat_site(survey->flat, id);
    const SiteFacts *facts = &survey->facts[id];
    if (site->kind == SITE_THREAD_LOCAL) {
        return !facts->escapes;
    }
    return site->kind == SITE_STACK && !facts->escapes && !facts->is_kept &&
           !flat_frame(survey->flat, site->frame)->is_recursive;
}

static bool is_dynamic(const Survey *survey, SiteId id) {
    Repetition repetition = survey->repetitions[id];
    const SiteFacts *facts = &survey->facts[id];
    /* One thread's pointer to its block must not seem to keep another thread's block reachable. */
    bool is_tracked = survey->flat->properties & PROPERTY_VALID_MEMTRACK &&
                      flat_site(survey->flat, id)->kind == SITE_HEAP;
    if (facts->is_ranked && repetition.is_in_many_threads) {
        return true;
    }
    return !is_confined(survey, id) &&
           (facts->is_copied || repetition.is_in_loop ||
            (repetition.is_in_many_threads && (facts->escapes || is_tracked)));
}

static void unite_targets(Survey *survey, RegisterId address) {
    const Targets *targets = points_to_targets(survey->points_to, address);
    SiteId first = 0;
    for (unsigned i = 0; i < targets->count; i++) {
        SiteId site = targets->items[i].site;
        if (survey->facts[site].is_dynamic) {
            first = first == 0 ? site : first;
            partition_unite(survey->families, first, site);
        }
    }
}

static void survey_sites(Survey *survey) {
    const Flat *flat = survey->flat;
    find_escapes(survey);
    find_kept_pointers(survey);
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        note_ends(survey, flat_op(flat, i));
    }
    for (SiteId id = 1; id < flat->sites->len; id++) {
        survey->facts[id].is_dynamic = is_dynamic(survey, id);
    }
    for (uint32_t i = 0; i < flat->ops->len; i++) {
        const Op *op = flat_op(flat, i);
        if (op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_FREE ||
            op->kind == OP_SIZE) {
            unite_targets(survey, op->a);
        }
    }
}

static void add_to_family(const Survey *survey, Family *family, SiteId id, bool is_first) {
    const Site *site = flat_site(survey->flat, id);
    const SiteFacts *facts = &survey->facts[id];
    RoutineId owner = facts->escapes ? NO_ID : flat_frame(survey->flat, site->frame)->thread;
    family->is_dynamic = facts->is_dynamic;
    family->owner = is_first || family->owner == owner ? owner : NO_ID;
    family->size = is_first || family->size == site->size ? site->size : SIZE_UNKNOWN;
    family->can_outlive |= facts->ends && !is_confined(survey, id);
    family->has_heap |= site->kind == SITE_HEAP;
    family->has_other |= site->kind != SITE_HEAP;
}

Objects objects_classify(const Flat *flat, const PointsTo *points_to) {
    uint32_t count = flat->sites->len;
    g_autofree Repetition *repetitions = repetitions_find(flat);
    g_autofree SiteFacts *facts = g_new0(SiteFacts, count);
    g_autoptr(GArray) escaped = g_array_new(false, false, sizeof(SiteId));
    g_autofree uint32_t *families = partition_new(count);
    g_autofree uint32_t *layouts = partition_new(count);
    Survey survey = {flat, points_to, repetitions, facts, escaped, families, layouts};
    survey_sites(&survey);

    Objects objects = {g_new0(SiteUse, count), g_new0(Family, count)};
    for (SiteId id = 1; id < count; id++) {
        SiteId family = partition_find(families, id);
        objects.sites[id] = (SiteUse){
            .family = family,
            .layout = partition_find(layouts, id),
            .is_renewed = !facts[id].is_dynamic && repetitions[id].is_in_loop,
        };
        add_to_family(&survey, &objects.families[family], id, family == id);
    }
    return objects;
}

void objects_clear(Objects *objects) {
    g_free(objects->sites);
    g_free(objects->families);
}
