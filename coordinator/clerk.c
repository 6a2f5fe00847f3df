#include "coordinator/clerk.h"

#include "coordinator/case.h"
#include "portfolio/strategy.h"
#include "shared/message/codec.h"
#include "worker/worker.h"

static json_t *describe(const Case *open_case) {
    json_t *strategies = json_array();
    for (unsigned i = 0; i < open_case->strategies->len; i++) {
        const Strategy *strategy = &g_array_index(open_case->strategies, Strategy, i);
        json_array_append_new(strategies, json_string(strategy_name(strategy)));
    }
    g_autoptr(GBytes) program = program_encode(open_case->program);
    return json_pack("{so so so}", "program", json_from_blob(program), "strategies", strategies,
                     "if_proved", case_if_proved(open_case));
}

static void judge_all(const Case *open_case, Link *link, uint32_t run) {
    for (GBytes *frame = NULL; (frame = link_await(link)) != NULL; g_bytes_unref(frame)) {
        g_auto(Message) message = {0};
        if (message_decode(frame, &message)) {
            link_send(link, COORDINATOR, MESSAGE_CONCLUSION, run,
                      case_judge(open_case, json_object_get(message.body, "schedule")));
        }
    }
}

/* Serves until it is killed, or its worker is. */
static void serve_as_clerk(Link *link, uint32_t run, const json_t *prepare) {
    CommandKind command = (CommandKind)json_get_integer(prepare, "command");
    g_auto(GStrv) arguments = json_to_list(json_object_get(prepare, "arguments"));
    g_autoptr(Options) options = options_new();
    g_autoptr(GError) error = NULL;
    g_auto(Case) open_case = {0};
    json_t *conclusion = options_parse(options, command, arguments, &error)
                             ? case_open(&open_case, command, options,
                                         (unsigned)json_get_integer(prepare, "question"))
                             : conclusion_error(error);
    json_t *reply = conclusion != NULL ? conclusion : describe(&open_case);
    json_object_set_new(reply, "questions", json_texts(open_case.questions));
    if (conclusion != NULL) {
        link_send(link, COORDINATOR, MESSAGE_CONCLUSION, run, reply);
        g_bytes_unref(link_await(link));
    } else {
        link_send(link, COORDINATOR, MESSAGE_PREPARED, run, reply);
        judge_all(&open_case, link, run);
    }
}

void serve_as_worker(Link *link) { worker_serve(link, serve_as_clerk); }
