#!/usr/bin/env bash
# Runs a command with Spark from conda-forge on PATH.
set -euo pipefail
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/corpus-datasheet/spark-4"

if [ ! -x "$prefix/bin/spark-submit" ]; then
  command -v micromamba >/dev/null || {
    echo 'Spark is installed with micromamba, which is not on PATH. See https://mamba.readthedocs.io/' >&2
    exit 2
  }
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge 'pyspark=4' 'openjdk=17'
fi

# Last on PATH, so that its Python does not replace the one that other tests use.
export PATH="$PATH:$prefix/bin" JAVA_HOME="$prefix/lib/jvm" PYSPARK_PYTHON="$prefix/bin/python"
exec "$@"
