/* Programs, schedules, terms and triples as MessagePack, for other processes.
 *
 * Each pack function writes exactly one object. Each unpack function takes any object at all, checks
 * all that it reads, and on a fault returns NULL or false with `error` set. Shared subterms are
 * written once, and thread names as their paths of creation. */
#pragma once

#include <msgpack.h>

#include "shared/message/triple.h"
#include "shared/run/schedule.h"

#define CODEC_ERROR g_quark_from_static_string("facet-codec-error")

/* The result is sealed, and has the numbers of the original, which was sealed too. */
void codec_pack_program(msgpack_packer *packer, const Program *program);
Program *codec_unpack_program(const msgpack_object *object, GError **error);

/* Whether the moves make sense for a program is for `replay` to say. */
void codec_pack_schedule(msgpack_packer *packer, const Schedule *schedule);
Schedule *codec_unpack_schedule(const msgpack_object *object, GError **error);

/* Appends to `terms` (of Term), or nothing on a fault. If `program` is not NULL, every variable
 * must be one of its own, with the right sort. */
void codec_pack_terms(msgpack_packer *packer, size_t count, const Term *terms);
bool codec_unpack_terms(const msgpack_object *object, const Program *program, GPtrArray *terms,
                        GError **error);

/* Appends to `triples` (of Triple), or nothing on a fault. Their formulas are Boolean; if `program`
 * is not NULL, their variables are its own and their steps are its own or NO_ID. */
void codec_pack_triples(msgpack_packer *packer, size_t count, const Triple *triples);
bool codec_unpack_triples(const msgpack_object *object, const Program *program, GArray *triples,
                          GError **error);
