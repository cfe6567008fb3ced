#!/usr/bin/env bash
# The GitHub Action's job: check the dataset and, where a rebuild would mend it, leave that as a patch.
set -euo pipefail

datasheet() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

flags=()
if [ "${DATASHEET_STRICT:-}" = true ]; then flags+=(--strict); fi
base=${DATASHEET_BASE:-}
# A branch's first push has a base of all zeros.
if [[ $base =~ ^0*$ ]]; then base=${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}; fi

# Only appendOnly reads the history, which can be large.
if grep -qs appendOnly datasheet.yaml; then
  base=$(bash "$GITHUB_ACTION_PATH/scripts/action-fetch.sh" "$base")
  if [ "${GITHUB_EVENT_NAME:-}" = push ] && [ -n "$base" ] && fork=$(git merge-base "$base" HEAD 2>/dev/null) &&
    [ "$fork" != "$(git rev-parse "$base^{commit}")" ]; then
    echo "::warning::HEAD does not descend from the base, as after a force-push. appendOnly is checked against commit ${fork:0:7}, the last that they share, so records that only the later commits had are not checked."
  fi
fi
if [ -n "$base" ]; then flags+=(--base "$base"); fi

status=0
datasheet check "${flags[@]}" || status=$?
if [ "$status" != 1 ]; then exit "$status"; fi

# The trees before and after a build are made in an index of our own, so the checkout's is left alone.
scratch=$(mktemp -d "$RUNNER_TEMP/datasheet.XXXXXX")
tree() { GIT_INDEX_FILE="$scratch/index" sh -c 'git read-tree HEAD && git add --all :/ && git write-tree'; }
before=$(tree)
if GITHUB_ACTIONS='' datasheet build "${flags[@]}"; then
  git -C "$(git rev-parse --show-toplevel)" diff --binary "$before" "$(tree)" >"$scratch/datasheet.patch"
  # No rebuild mends a private file that git tracks.
  if [ ! -s "$scratch/datasheet.patch" ]; then exit 1; fi
  echo "patch=$scratch/datasheet.patch" >>"$GITHUB_OUTPUT"
  # shellcheck disable=SC2016
  echo 'To mend this without Node, download the artifact, run `git apply datasheet.patch` at the top of the repository, and commit.' >>"$GITHUB_STEP_SUMMARY"
fi
exit 1
