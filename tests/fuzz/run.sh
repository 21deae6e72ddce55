#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh BUILD/tests/bin/fuzz_NAME [LIBFUZZER FLAGS] [MORE SEED FOLDERS]
# Fuzzes from the target's seeds and dictionary. An input that fails is saved in the working directory.
set -euo pipefail
target=${1:?name a fuzzer, such as build-clang/tests/bin/fuzz_reader}
shift
here=$(dirname "${BASH_SOURCE[0]}")
name=${target##*/fuzz_}

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
"$target" -dict="$here/$name.dict" -max_len=4096 -timeout=20 -close_fd_mask=3 -print_funcs=0 -reload=0 -print_final_stats=1 \
    "$corpus" "$here/seeds/$name" "$@"
