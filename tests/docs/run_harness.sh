#!/usr/bin/env bash
# Usage: run_harness.sh BUILD_FOLDER HARNESS
#
# A harness, harnesses/PAGE/NAME.sh, gives blocks of that page what they need to run, and checks what comes of them.
# It starts in an empty folder, with the functions below, and with runq installed in $PREFIX and set to `host`.
# $SOURCE is the checkout and $BUILD the build folder. Any command that fails ends it.
set -Eeuo pipefail
shopt -s inherit_errexit
trap 'echo "${BASH_SOURCE[0]}:$LINENO: this failed: $BASH_COMMAND" >&2' ERR

BUILD=$(realpath "$1")
harness=$(realpath "$2")
SOURCE=$(realpath "$(dirname "$0")/../..")
page=$SOURCE/docs/$(basename "$(dirname "$harness")").md
[[ $page != */README.md ]] || page=$SOURCE/README.md

# block_of PAGE TEXT: prints the block that holds the text, and fails if there is none.
block_of() {
    TEXT=$2 awk '/^```/ { if (inside && index(body, ENVIRON["TEXT"])) { printf "%s", body; found = 1 }
                          inside = !inside; body = ""; next }
                 { body = body $0 "\n" }
                 END { exit !found }' "$1"
}

# take 'TEXT': prints that block of the harness's page. test_coverage.c looks for these calls, with their quotes.
take() {
    block_of "$page" "$1"
}

# quoted_call NAME: prints the call of that function which the page's prose quotes.
quoted_call() {
    grep -o "\`$1([^\`]*\`" "$page" | tr -d '`'
}

write_first_example() {
    block_of "$SOURCE/README.md" '/* blas.rq.c' >blas.rq.c
    block_of "$SOURCE/README.md" '/* main.c' >main.c
}

# compile_kernels NAME [FLAGS]: makes NAME.o of NAME.rq.c, with no images unless the flags name some.
compile_kernels() {
    runq-cc --target=none -c "$1.rq.c" -o "$1.o" "${@:2}"
}

# link_app INPUTS...: makes ./app.
link_app() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs runq)
    "${COMPILER:-cc}" -Wall -Wextra -Werror "$@" "${flags[@]}" -o app
}

# build_app NAME [FLAGS]: makes ./app of NAME.rq.c and the statements on stdin, which have a `runner` and a `queue`.
# In them, ARRAY(type, name, items...) declares an array that both the host and a kernel can reach.
build_app() {
    compile_kernels "$1"
    cat >app.c <<EOF
#include "$1.rq.h"
#include <stdio.h>
#include <string.h>

#define ARRAY(type, name, ...)                                                                \
    type *name = memcpy(rq_alloc(runner, RQ_MEMORY_PINNED, sizeof((type[]){__VA_ARGS__})), \
                        (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

int main(void)
{
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
$(cat)
}
EOF
    link_app app.c "$1.o" "${@:2}"
}

# expect TEXT: stdin must be the text, apart from the last line's end.
expect() {
    diff -u --label expected --label actual <(echo "$1") <(printf '%s\n' "$(cat)") >&2
}

# expect_part TEXT: stdin must hold the text.
expect_part() {
    local whole
    whole=$(cat)
    [[ $whole == *"$1"* ]] || {
        printf "'%s' is not in:\n%s\n" "$1" "$whole" >&2
        return 1
    }
}

# errors_of COMMAND...: the command must fail. Prints its stderr.
errors_of() {
    if { "$@" >/dev/null; } 2>&1; then
        echo "this should have failed: $*" >&2
        return 1
    fi
}

# stand_in NAME: puts the script on stdin first on the PATH.
stand_in() {
    printf '#!/usr/bin/env bash\nset -e\n%s\n' "$(cat)" >"$scratch/stand-ins/$1"
    chmod +x "$scratch/stand-ins/$1"
}

skip() {
    echo "skipped: $1"
    exit 77
}

need_program() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# backend_has NAME CONDITION: whether its plugin's entry in `runq info --json` meets a condition of jq's.
backend_has() {
    runq info --json | jq -e --arg name "$1" "any(.plugins[]; .name == \$name and ($2))" >/dev/null
}

# need_compilers_for BACKEND:TARGET...
need_compilers_for() {
    local target
    for target in "$@"; do
        backend_has "${target%:*}" ".targets | index(\"${target#*:}\")" || skip "there is no compiler for $target"
    done
}

# Also keeps jobs on this machine, whatever its cores and whoever the user.
need_mpi() {
    need_program mpicc
    need_program mpirun
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated \
        OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_btl_vader_single_copy_mechanism=none
}

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch"/{home,stand-ins,work}
cd "$scratch/work"

PREFIX=$scratch/runq
cmake --install "$BUILD" --prefix "$PREFIX" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$PREFIX" -name runq.pc)")
unset "${!RUNQ_@}" XDG_CACHE_HOME
export SOURCE BUILD PREFIX PKG_CONFIG_PATH
export PATH=$scratch/stand-ins:$PREFIX/bin:$PATH HOME=$scratch/home RUNQ_BACKEND=host

# shellcheck source=/dev/null
source "$harness"
