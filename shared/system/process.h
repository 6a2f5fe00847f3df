/* Child processes that cannot outlive their parent, and what they use. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/types.h>

/* Forks, and gives both sides one end of a socket pair. Returns 0 in the child, and -1 with errno
 * set on failure. The child keeps no other descriptor but the standard three, prints only to
 * standard error, and is killed when its parent ends. */
pid_t process_fork(int *socket);

/* Kills the child, and its process group if it leads one, and waits until they are gone. Returns
 * the child's status as waitpid does, and fills `usage` if that is not NULL. */
int process_end(pid_t pid, struct rusage *usage);

/* Asks to run soon after waking, even if a search is using the processor, in return for short
 * turns. The share of time stays the same, and children are as before. Linux 6.12 heeds it. */
void process_ask_for_prompt_turns(void);

double usage_cpu_s(const struct rusage *usage);
uint64_t usage_peak_bytes(const struct rusage *usage);

/* The processor time of a live process, without that of its children. */
double process_cpu_s(pid_t pid);

/* The memory of a live process that no file backs. */
uint64_t process_memory_bytes(pid_t pid);

/* Whether the process is running or waits only for a processor. */
bool process_is_runnable(pid_t pid);

/* This machine's memory, or the limit of our control group if that is less. */
uint64_t machine_memory_bytes(void);

/* How many cores' worth of time our control group may use; INFINITY if there is no limit. */
double machine_core_quota(void);

/* Seconds on a clock that never jumps. */
double clock_s(void);
