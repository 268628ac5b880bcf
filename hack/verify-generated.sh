#!/usr/bin/env bash
# Fails if `make generate` changes any file. It compares contents, so uncommitted work is no obstacle.
set -euo pipefail

snapshot() {
  git ls-files -z --cached --others --exclude-standard | xargs -0 cksum 2>/dev/null | sort -k3 || true
}

before=$(snapshot)
make --no-print-directory generate
if ! changed=$(diff <(echo "$before") <(snapshot)); then
  echo "These generated files were stale, and are now up to date. Commit them:" >&2
  awk '/^[<>]/ && !seen[$4]++ {print "  " $4}' <<<"$changed" >&2
  exit 1
fi
