#include "shared/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CHILD_SOCKET = STDERR_FILENO + 1 };

static void become_child(pid_t parent, int socket) {
    /* Only SIGKILL reaches a stopped process. The parent may have ended before this call. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    dup2(socket, CHILD_SOCKET);
    fcntl(CHILD_SOCKET, F_SETFD, FD_CLOEXEC);
    closefrom(CHILD_SOCKET + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

pid_t process_fork(int *socket) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return -1;
    }
    (void)fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        become_child(parent, ends[1]);
        *socket = CHILD_SOCKET;
        return 0;
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
    }
    *socket = ends[0];
    return pid;
}

int process_end(pid_t pid, struct rusage *usage) {
    g_assert(pid > 0);
    kill(pid, SIGKILL);
    bool leads_group = kill(-pid, SIGKILL) == 0;
    int status = 0;
    while (wait4(pid, &status, 0, usage) < 0 && errno == EINTR) {
    }
    /* The rest of the group has fallen to us if we are a subreaper. */
    while (leads_group && waitpid(-pid, NULL, 0) > 0) {
    }
    return status;
}

void process_ask_for_prompt_turns(void) {
    enum { RESET_ON_FORK = 1, SHORTEST_TURN_NS = 100000 };
    struct { /* the kernel's sched_attr, which the C library does not declare */
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
        attributes.policy == SCHED_OTHER && attributes.nice >= 0) {
        attributes.flags = RESET_ON_FORK;
        attributes.runtime_ns = SHORTEST_TURN_NS;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

double usage_cpu_s(const struct rusage *usage) {
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / G_USEC_PER_SEC;
}

uint64_t usage_peak_bytes(const struct rusage *usage) { return (uint64_t)usage->ru_maxrss * 1024; }

double process_cpu_s(pid_t pid) {
    clockid_t clock = 0;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) {
        return 0;
    }
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The text of a file of the kernel's; empty if there is none. */
G_GNUC_PRINTF(1, 2) static char *read_kernel_file(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

uint64_t process_memory_bytes(pid_t pid) {
    g_autofree char *text = read_kernel_file("/proc/%d/statm", pid);
    char *rest = text;
    g_ascii_strtoull(rest, &rest, 10);
    uint64_t resident = g_ascii_strtoull(rest, &rest, 10);
    uint64_t shared = g_ascii_strtoull(rest, &rest, 10);
    return (resident - MIN(shared, resident)) * (uint64_t)sysconf(_SC_PAGESIZE);
}

bool process_is_runnable(pid_t pid) {
    g_autofree char *text = read_kernel_file("/proc/%d/stat", pid);
    const char *name_end = strrchr(text, ')');
    return name_end != NULL && g_str_has_prefix(name_end, ") R");
}

/* A limit is a number, or a quota and its period; "max" is none. */
static double limit_in_file(const char *mount, const char *group, const char *file) {
    g_autofree char *text = read_kernel_file("%s%s/%s", mount, group, file);
    char *rest = text;
    double limit = g_ascii_strtod(rest, &rest);
    double period = g_ascii_strtod(rest, NULL);
    return limit > 0 ? limit / fmax(period, 1) : INFINITY;
}

/* The least limit on the way from our control group up to the root. The first version of control
 * groups has a hierarchy for each controller; the second has one, whose controller is "". */
static double group_limit(const char *controller, const char *file) {
    g_autofree char *groups = read_kernel_file("/proc/self/cgroup");
    g_autofree char *marker = g_strconcat(":", controller, ":", NULL);
    g_autofree char *mount = g_strconcat("/sys/fs/cgroup/", controller, NULL);
    char *group = strstr(groups, marker);
    double least = INFINITY;
    if (group != NULL) {
        group += strlen(marker);
        for (char *end = group + strcspn(group, "\n"); end != NULL; end = strrchr(group, '/')) {
            *end = '\0';
            least = fmin(least, limit_in_file(mount, group, file));
        }
    }
    return least;
}

uint64_t machine_memory_bytes(void) {
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double limit =
        fmin(group_limit("", "memory.max"), group_limit("memory", "memory.limit_in_bytes"));
    return (uint64_t)fmin(physical, limit);
}

double machine_core_quota(void) { return group_limit("", "cpu.max"); }

double clock_s(void) { return (double)g_get_monotonic_time() / G_USEC_PER_SEC; }
