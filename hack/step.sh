#!/usr/bin/env bash
# step.sh TITLE COMMAND... shows one line with the time that the command took. Its output goes to bin/logs, and is
# shown only if it fails.
set -euo pipefail

title=$1
shift
logs=$(dirname "$0")/../bin/logs
log=$logs/$(tr -cs '[:alnum:]' - <<<"${title%% (*}" | sed 's/-$//').log
mkdir -p "$logs"

elapsed() { printf '%d:%02d' $((SECONDS / 60)) $((SECONDS % 60)); }

printf '==> %s ... ' "$title"
if [[ -t 1 ]]; then
  # The clock runs, so that a long build does not look stuck.
  (while sleep 1 && kill -0 $$ 2>/dev/null; do printf '\r==> %s ... %s' "$title" "$(elapsed)"; done) &
  clock=$!
fi
status=0
"$@" >"$log" 2>&1 || status=$?
if [[ -n ${clock:-} ]]; then
  kill "$clock"
  printf '\r==> %s ... ' "$title"
fi
if ((status != 0)); then
  echo "failed after $(elapsed):"
  cat "$log" >&2
  exit "$status"
fi
elapsed
echo
