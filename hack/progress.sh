#!/usr/bin/env bash
# Runs a command, and prints a line every 20 seconds so that a long, silent build does not look stuck.
set -euo pipefail

(
  ticks=0
  while sleep 1 && kill -0 $$ 2>/dev/null; do
    if ((++ticks % 20 == 0)); then echo "    still working (${ticks}s)"; fi
  done
) &
ticker=$!
trap 'kill "$ticker" 2>/dev/null || true' EXIT
"$@"
