# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` comes from run.sh.
# For tests that act while a command runs.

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
