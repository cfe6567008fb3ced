#!/usr/bin/env bash
# Fetches what `appendOnly` needs and actions/checkout leaves out. It takes the base, which may be empty, and prints
# the name to give to --base. A fetch that fails is not fatal here: the check then says what it lacks.
set -uo pipefail

base=$1
cd "$(git rev-parse --show-toplevel)" || exit

fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" >&2; }

# Fetches the files of a commit that differ from HEAD's. The others came with the checkout.
fetch_files() {
  # To count the changed lines, a partial clone downloads the trees and blobs that it lacks.
  git diff --shortstat --no-renames "$1" HEAD -- >/dev/null
  [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || return 0
  # `git lfs fetch` would also download every file outside a sparse checkout. `smudge` stores just the one.
  git diff --name-only -z --no-renames --diff-filter=a "$1" HEAD -- | while IFS= read -r -d '' path; do
    if git cat-file blob "$1:$path" 2>/dev/null | git lfs pointer --check --stdin 2>/dev/null; then
      git cat-file blob "$1:$path" | GIT_LFS_SKIP_SMUDGE=0 git lfs smudge -- "$path" >/dev/null
    fi
  done
}

# This asks for the commit where the history is cut off. HEAD may be one that an earlier step made, which the host lacks.
if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  fetch --unshallow origin "$(git rev-list --max-parents=0 --max-count=1 HEAD)"
fi

if [ -z "$base" ]; then
  for parent in $(git rev-parse 'HEAD^@'); do fetch_files "$parent"; done
  exit 0
fi

# No branch leads to the base after a force-push, and a checkout of one commit has no other branch.
if ! git rev-parse --verify --quiet --end-of-options "$base^{commit}" >/dev/null; then
  fetch -- origin "${base#origin/}" && base=$(git rev-parse FETCH_HEAD)
fi
echo "$base"
fetch_files "$(git merge-base "$base" HEAD || echo "$base")"
exit 0
