#!/usr/bin/env bash
# The private cluster passes on its command's status, and leaves no job, daemon or file behind.
# shellcheck source=tests/support/cli.sh
source "$(dirname "$0")/../support/cli.sh"

exits 2 "$ROOT/slurm/local-cluster"
says err usage

cat >command.sh <<'END'
dirname "$SLURM_CONF" >folder
ss -Htlnp | grep "pid=$(<"$(<folder)/controller.pid")," | awk '{ print $4 }' >address
sbatch --wrap 'echo $$ >job; exec sleep 600'
until [[ -s job ]]; do sleep 0.1; done
awk 1 "$(<folder)"/{munge.pid,controller.pid,node*/pid} job >processes
exit 7
END
exits 7 "$ROOT/slurm/local-cluster" timeout 120 bash command.sh
says address 127.0.0.1:
(($(wc -l <processes) == 5)) || fail "not four daemons and a job: $(<processes)"
are_gone "$(<processes)" || fail "a process is left"
[[ ! -e $(<folder) ]] || fail "the cluster's folder is left"
