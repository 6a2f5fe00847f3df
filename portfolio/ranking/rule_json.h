/* The rules of a proof, as a certificate holds them. */
#pragma once

#include <jansson.h>

#include "portfolio/ranking/tail.h"

json_t *rule_uses_to_json(const GArray *uses);

/* Appends to `uses`. NULL, or what is wrong with `json`, which may be anything. */
const char *rule_uses_from_json(const json_t *json, GArray *uses);
