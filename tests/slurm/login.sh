# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch`, `script` and `repository` come from tests/shell/run.sh, CLUSTER from CMake.
# Puts a test on the login node of the cluster that cluster.sh started. No test ever talks to another Slurm.

skip_outside_ci() { if [[ -n ${LAB_SKIP_NOTHING-} ]]; then fail "$@"; else skip "$@"; fi; }

[[ -e $CLUSTER/ready ]] || skip_outside_ci "$(sed 's/^Skipped: //' "$CLUSTER.skipped" 2>/dev/null || echo "no cluster is running.")"
if [[ -f $CLUSTER/namespace.pid ]]; then
  network=/proc/$(<"$CLUSTER/namespace.pid")/ns/net
  if [[ ! $network -ef /proc/self/ns/net ]]; then
    nsenter --net="$network" --uts="${network%net}uts" bash "$0" "$script" "${@:2}"
    exit
  fi
fi
unset "${!SLURM@}" "${!SBATCH_@}" "${!SQUEUE_@}"
export SLURM_CONF=$CLUSTER/slurm.conf

# wait_until COMMAND...
wait_until() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || fail "'$*' never came true"
    sleep 0.2
  done
}

# says FILE TEXT, of the command that `start` started. Once that has ended, there is no use in waiting.
says() { if kill -0 "$started" 2>/dev/null; then grep -qF -- "$2" "$scratch/$1"; else expect_in "$1" "$2"; fi; }

# field JOB FORMAT, in squeue's own notation.
field() { squeue --noheader --states=all --jobs="$1" --format="$2"; }
is_in_state() { [[ $(field "$1" %T) == "$2" ]]; }
has_left_queue() { [[ -z $(squeue --noheader "$@") ]]; }
submitted_job() { sed -nE 's/^slurm: submitted job ([0-9]+).*/\1/p' "$scratch/stderr"; }

# start COMMAND...: in the background, heeding Ctrl-C, and for no longer than the test lives. Sets `started`.
start() {
  truncate --size=0 "$scratch/stdout" "$scratch/stderr"
  setpriv --pdeathsig KILL env --default-signal "$@" </dev/null >"$scratch/stdout" 2>"$scratch/stderr" &
  started=$!
}

expect_started_ends_with() {
  local status=0
  wait "$started" || status=$?
  expect_equal "status $status" "status $1"
}

# use_modules CODE: a site whose `module load NAME` runs CODE on the node, with NAME in $2.
use_modules() {
  mkdir -p "$scratch/modules/init"
  printf 'module() {\n%s\n}\n' "$1" >"$scratch/modules/init/bash"
  export MODULESHOME=$scratch/modules
  unset -f module
}
