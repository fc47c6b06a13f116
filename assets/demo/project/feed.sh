#!/bin/sh
# Prints how much feed the farm needs today.

herd=herd.txt

for argument in "$@"; do
  case $argument in
    --help) echo "usage: feed.sh [HERD_FILE]"; exit 0 ;;
    -*) echo "feed.sh: unknown option $argument" >&2; exit 2 ;;
    *) herd=$argument ;;
  esac
done

total=0
while read -r animal count kilos; do
  total=$((total + count * kilos))
done < "$herd"

echo "$total kg"
