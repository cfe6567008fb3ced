#!/usr/bin/env bash
# The GitHub Action's job: check the dataset and, where a rebuild would mend it, leave that as a patch.
set -euo pipefail

datasheet() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

flags=()
if [ "${DATASHEET_STRICT:-}" = true ]; then flags+=(--strict); fi
# A branch's first push has a base of all zeros.
if [[ ! ${DATASHEET_BASE:-} =~ ^0*$ ]]; then flags+=(--base "$DATASHEET_BASE"); fi

# Without the history the check says so itself, and only where appendOnly needs it.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch --quiet --unshallow origin "$(git rev-parse HEAD)" || true
fi

status=0
datasheet check "${flags[@]}" || status=$?
if [ "$status" != 1 ]; then exit "$status"; fi

# The trees before and after a build are made in an index of our own, so the checkout's is left alone.
scratch=$(mktemp -d "$RUNNER_TEMP/datasheet.XXXXXX")
tree() { GIT_INDEX_FILE="$scratch/index" sh -c 'git read-tree HEAD && git add --all :/ && git write-tree'; }
before=$(tree)
if GITHUB_ACTIONS='' datasheet build "${flags[@]}"; then
  git -C "$(git rev-parse --show-toplevel)" diff --binary "$before" "$(tree)" >"$scratch/datasheet.patch"
  echo "patch=$scratch/datasheet.patch" >>"$GITHUB_OUTPUT"
  # shellcheck disable=SC2016
  echo 'To mend this without Node, download the artifact, run `git apply datasheet.patch` at the top of the repository, and commit.' >>"$GITHUB_STEP_SUMMARY"
fi
exit 1
