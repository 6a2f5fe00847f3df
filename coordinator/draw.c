/* facet draw: pictures of what the engine for rewriting systems finds. */
#include "coordinator/commands.h"
#include "coordinator/conclusion.h"
#include "coordinator/request.h"
#include "portfolio/graphs/picture.h"
#include "portfolio/graphs/refute.h"
#include "shared/frontend/text_file.h"
#include "shared/system/files.h"

/* A picture of a larger instance would be of no use. */
enum { DRAWN_LEVELS = 2 };

/* Takes over the text. */
static bool write_picture(const char *folder, const char *name, char *text, GError **error) {
    g_autofree char *picture = text;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_write(path, picture, strlen(picture), error) && puts(path) >= 0;
}

static bool draw_invariant(const RewriteSystem *system, const char *folder, GError **error) {
    g_autoptr(GPtrArray) cover = cover_compute(system, WIDEN_ANCESTORS, COVER_ROOM);
    g_autoptr(Transfers) transfers = cover == NULL ? NULL : transfers_new(system, cover);
    if (transfers == NULL) {
        (void)fputs("facet: no invariant was found; the system may not be depth-bounded\n", stderr);
        return true;
    }
    return write_picture(folder, "invariant.dot", picture_of_invariant(system, transfers), error) &&
           write_picture(folder, "counters.dot", picture_of_counters(system, transfers), error);
}

static bool draw_run(const Program *program, const RewriteSystem *system, const char *folder,
                     GError **error) {
    for (unsigned level = 0; level < DRAWN_LEVELS; level++) {
        g_autoptr(GArray) numbers = refute_at_level(program, system, level);
        g_auto(RewritingRun) run = {0};
        if (numbers != NULL &&
            rewriting_replay(program, system, numbers, &run).status == REPLAY_VIOLATION) {
            return write_picture(folder, "counterexample.dot", picture_of_run(system, &run), error);
        }
    }
    return true;
}

int command_draw(const Options *options, char *const *arguments G_GNUC_UNUSED, GError **error) {
    if (options->out_path == NULL || !path_has_suffix(options->operands->pdata[0], ".dbp")) {
        g_set_error(error, USAGE_ERROR, 0, "facet draw needs --out FOLDER and a .dbp file");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Task) task = request_task(options, error);
    g_autoptr(Program) program = task == NULL ? NULL : translate(task, error);
    if (program == NULL) {
        return EXIT_BAD_INPUT;
    }
    g_autoptr(RewriteSystem) system = rewrite_system_of(program);
    bool is_drawn = folder_make(options->out_path, error) &&
                    draw_invariant(system, options->out_path, error) &&
                    draw_run(program, system, options->out_path, error);
    return is_drawn ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
