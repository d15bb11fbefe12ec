#!/usr/bin/env bash
# A private Slurm of one node, which all the tests share.
#   cluster.sh start LINK   starts it, and points LINK at its folder. It lives no longer than the caller.
#   cluster.sh stop LINK
# It has its own munge key and, where namespaces can be made, its own network with nothing but loopback.
# The node offers GPUs to the scheduler and has none. It does not share the folder private/ with the tests.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
self=$(realpath "${BASH_SOURCE[0]}")

write_configuration() {
  local host port=$((20000 + $$ % 5000 * 2))
  host=$(uname -n)
  cat >slurm.conf <<END
ClusterName=lab
SlurmctldHost=${host%%.*}(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
DefMemPerCPU=1000
MessageTimeout=60
KillWait=5
MaxArraySize=3
GresTypes=gpu
NodeName=node1 NodeHostname=${host%%.*} NodeAddr=127.0.0.1 CPUs=64 RealMemory=500000 Gres=gpu:2 Features=fast
PartitionName=gpu Nodes=node1 Default=YES MaxTime=120 State=UP
PartitionName=cpu Nodes=node1 State=UP
PartitionName=closed Nodes=node1 State=DOWN
END
  printf 'Name=gpu File=%s Flags=no_gpu_env\n' /dev/null /dev/zero >gres.conf
}

# Runs the daemons until the file `running` goes or a signal comes.
serve() {
  if [[ $1 == apart ]]; then
    hostname localhost
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, getaddrinfo believes that there is no IPv4.
    mount -t tmpfs private private
  fi
  write_configuration
  export SLURM_CONF=$PWD/slurm.conf
  trap 'scancel --user=root; kill $(jobs -p); wait' EXIT
  mungekey --create --keyfile=munge.key
  munged --foreground --force --socket="$PWD/munge.socket" --key-file=munge.key --pid-file=munged.pid --seed-file=munged.seed &
  while [[ ! -S munge.socket ]]; do kill -0 $! && sleep 0.1 || exit; done
  slurmctld -D -c &
  slurmd -D -N node1 &
  while [[ -e running && $(sinfo --noheader --partition=gpu --format=%t) != idle ]]; do sleep 0.2; done
  touch ready
  while [[ -e running ]]; do sleep 0.3; done
}

# keep OWNER: outside the namespaces, where the owner's death can be seen. When their first process ends, the kernel
# ends every other.
keep() {
  local namespaces=(unshare --net --uts --pid --mount-proc --kill-child) server
  if "${namespaces[@]}" true; then
    setpriv --pdeathsig KILL "${namespaces[@]}" bash "$self" serve apart &
    echo $! >namespace.pid
  elif [[ $(getent ahostsv4 "$(uname -n)") == 127.0.0.1\ * ]]; then
    setpriv --pdeathsig TERM bash "$self" serve together &
  else
    echo "No namespace can be made, and Slurm would listen on this machine's name, which is not loopback."
    exit 1
  fi
  server=$!
  while kill -0 "$1" && kill -0 "$server" && [[ -e running ]]; do sleep 0.5; done 2>/dev/null
  rm -f running
  wait "$server" || true
  if [[ -e ready ]] || ! kill -0 "$1"; then rm -rf "$PWD"; fi # Otherwise `start` wants the log.
}

# The other tests give the same reason.
give_up() {
  echo "Skipped: $*" | tee "$link.skipped"
  [[ -z ${LAB_SKIP_NOTHING-} ]] || { echo "But LAB_SKIP_NOTHING is set." && exit 1; }
  exit 77
}

start() {
  local program folder keeper log deadline=$((SECONDS + 120))
  stop
  for program in munged slurmctld slurmd sbatch ip; do
    command -v "$program" >/dev/null || give_up "$program is not installed. As root, ./lab test installs it with apt."
  done
  ((EUID == 0)) || give_up "only root can start a Slurm node."
  folder=$(mktemp -d /tmp/lab-slurm-XXXXXX) # Short, because it holds a socket.
  chmod 755 "$folder"
  mkdir "$folder"/{state,spool,private}
  touch "$folder/running"
  ln -s "$folder" "$link"
  env -i -C "$folder" "PATH=$PATH" setsid bash "$self" keep "$PPID" </dev/null &>"$folder/log" &
  keeper=$!
  until [[ -e $folder/ready ]]; do
    if ! kill -0 "$keeper" 2>/dev/null || ((SECONDS > deadline)); then
      log=$(tail -n 20 "$folder/log")
      rm -rf "$folder" "$link"
      give_up "Slurm does not start on this machine:"$'\n'"$log"
    fi
    sleep 0.1
  done
}

stop() {
  local deadline=$((SECONDS + 120))
  rm -f "$link/running" "$link.skipped"
  while [[ -e $link/ready ]]; do
    ((SECONDS < deadline)) || { echo "The cluster in $(realpath "$link") did not stop." && exit 1; }
    sleep 0.1
  done
  rm -f "$link"
}

link=${2-}
"$@"
