# Usage: sh start.sh COMMAND [ARGUMENT...]
# Starts a command in the sandbox, with Go's caches in place. It takes these variables besides Go's own:
#   DATASHEET_COMPILED  Read-only folders of compiled packages, one a line.
#   DATASHEET_MODULES   A module cache, which is given the same path in every run. Go's build cache depends on that path.
#   DATASHEET_GO_MOD    The go.mod to write, for a project that has none.
#   DATASHEET_STDOUT    The file for the command's standard output.

export GOCACHE="${GOCACHE:-$TMPDIR/go-build}"
if [ "$DATASHEET_COMPILED" ] && mkdir "$GOCACHE" 2>/dev/null; then
  # Go must be able to write to its cache, so this one is a throwaway folder of links. Some systems' `cp` cannot link.
  printf '%s\n' "$DATASHEET_COMPILED" | while IFS= read -r folder; do
    cp -Rfs "$folder/." "$GOCACHE" || cp -Rf "$folder/." "$GOCACHE"
  done 2>/dev/null
  # Without a recent date here, Go deletes the entries that are some days old.
  date +%s >"$GOCACHE/trim.txt"
fi

if [ "$DATASHEET_MODULES" ]; then
  export GOMODCACHE="$HOME/go-modules"
  ln -s "$DATASHEET_MODULES" "$GOMODCACHE"
fi
if [ "$DATASHEET_GO_MOD" ] && [ ! -e go.mod ]; then printf '%s' "$DATASHEET_GO_MOD" >go.mod; fi
if [ "$DATASHEET_STDOUT" ]; then exec >"$DATASHEET_STDOUT"; fi
unset DATASHEET_COMPILED DATASHEET_MODULES DATASHEET_GO_MOD DATASHEET_STDOUT
exec "$@"
