#!/usr/bin/env bash
# Times each launch of a folder's programs on this machine's GPU, and prints the table to save there as GPU.tsv.
# Nsight Compute empties the caches before each launch and leaves the clocks free. A time is the median of three runs.
set -euo pipefail
cd "$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
printf '%s\n' ./*.cu | xargs -P "$(nproc)" -I {} nvcc -std=c++17 -O2 -arch=native {} -o "$work/{}.out"

printf 'file\tlaunch\tus\n'
for source in *.cu; do
  for run in 1 2 3; do
    ncu --clock-control none --metrics gpu__time_duration.sum --print-units base --csv "$work/$source.out" |
      awk -F '"' '/gpu__time_duration/ { gsub(",", "", $(NF - 1)); print $(NF - 1) / 1000 }' >"$work/$run"
  done
  paste "$work"/{1,2,3} | awk -v file="$source" '{
    low = $1 < $2 ? $1 : $2; high = $1 < $2 ? $2 : $1
    printf "%s\t%d\t%.1f\n", file, NR - 1, ($3 < low ? low : $3 > high ? high : $3)
  }'
done
