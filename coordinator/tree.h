/* The tree along which a run's workers pass triples: one subtree for each host, whose roots form a
 * tree in turn. So what crosses the network has been merged on its host, and no worker has more
 * than twice TREE_FAN_OUT neighbours and one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { TREE_FAN_OUT = 4 };

typedef struct Tree Tree;

Tree *tree_new(void);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* Adds a leaf. Returns false for the root, and else sets `parent`. `host` is interned. */
bool tree_add(Tree *tree, uint32_t worker, const char *host, uint32_t *parent);

unsigned tree_count_on_host(const Tree *tree, const char *host);
