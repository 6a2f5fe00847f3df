#include "cluster/topology.h"

#include <hwloc.h>
#include <math.h>

#include "shared/system/process.h"

/* Plugins (for devices), caches and the x86 backend, which visits every processor, would make
 * discovery ten times as slow. */
static hwloc_topology_t discover(void) {
    hwloc_topology_t topology = NULL;
    bool hides_plugins = g_getenv("HWLOC_PLUGINS_PATH") == NULL;
    g_setenv("HWLOC_PLUGINS_PATH", "", false);
    if (hwloc_topology_init(&topology) != 0) {
        g_error("hwloc cannot start: %s", g_strerror(errno));
    }
    if (hides_plugins) {
        g_unsetenv("HWLOC_PLUGINS_PATH");
    }
    hwloc_topology_set_cache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(topology) != 0) {
        g_error("hwloc cannot discover this machine: %s", g_strerror(errno));
    }
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) == 0) {
        hwloc_topology_restrict(topology, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
    }
    hwloc_bitmap_free(allowed);
    return topology;
}

static hwloc_topology_t the_topology(void) {
    static hwloc_topology_t topology;
    if (topology == NULL) {
        topology = discover();
    }
    return topology;
}

unsigned topology_core_count(void) {
    int depth = hwloc_get_type_or_below_depth(the_topology(), HWLOC_OBJ_CORE);
    double cores = hwloc_get_nbobjs_by_depth(the_topology(), depth);
    return (unsigned)fmax(1, fmin(cores, ceil(machine_core_quota())));
}

/* A share is not cut down to one processor, so that runs side by side do not crowd on the first. */
static hwloc_cpuset_t share_of(unsigned index, unsigned count) {
    g_assert(index < count);
    hwloc_obj_t root = hwloc_get_root_obj(the_topology());
    g_autofree hwloc_cpuset_t *shares = g_new0(hwloc_cpuset_t, count);
    hwloc_distrib(the_topology(), &root, 1, shares, count, INT_MAX, 0);
    hwloc_cpuset_t share = g_steal_pointer(&shares[index]);
    for (unsigned i = 0; i < count; i++) {
        hwloc_bitmap_free(shares[i]);
    }
    return share;
}

/* Frees `share`. */
static json_t *describe(hwloc_cpuset_t share) {
    json_t *cpus = json_array();
    for (int cpu = hwloc_bitmap_first(share); cpu >= 0; cpu = hwloc_bitmap_next(share, cpu)) {
        json_array_append_new(cpus, json_integer(cpu));
    }
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    hwloc_cpuset_to_nodeset(the_topology(), share, nodes);
    json_t *place = json_pack("{si so}", "numa_node", hwloc_bitmap_first(nodes), "cpus", cpus);
    hwloc_bitmap_free(nodes);
    hwloc_bitmap_free(share);
    return place;
}

json_t *topology_plan(unsigned index, unsigned count) { return describe(share_of(index, count)); }

json_t *topology_pin(unsigned index, unsigned count) {
    hwloc_cpuset_t share = share_of(index, count);
    if (hwloc_set_cpubind(the_topology(), share, HWLOC_CPUBIND_THREAD) != 0) {
        hwloc_bitmap_copy(share, hwloc_topology_get_topology_cpuset(the_topology()));
    }
    /* Not strictly: a full node spills over. Containers often forbid this call, which is harmless.
     */
    hwloc_set_membind(the_topology(), share, HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_THREAD);
    return describe(share);
}
