# shellcheck shell=bash
# What ./dev and the CI scripts share: installing packages, and configuring, building and testing a folder.

# Where the tools that Debian lacks are installed.
tool_cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/runq-ci

# Ends the script with a message.
die() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Whether a program is on the PATH.
has() {
    command -v "$1" >/dev/null
}

# Whether the C compiler finds a header.
has_header() {
    # shellcheck disable=SC2086 # CC and CFLAGS may hold several words.
    printf '#include <%s>\n' "$1" | ${CC:-cc} ${CFLAGS:-} -E -x c - >/dev/null 2>&1
}

# The folder of Python.h.
python_headers() {
    python3 -c 'import sysconfig; print(sysconfig.get_path("include"))'
}

# Installs Debian packages or, where it may not, says how to.
install_packages() {
    local root=()
    has apt-get || die "Please install these (Debian's names), then try again: $*"
    if ((EUID != 0)); then
        if ! has sudo || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
            die "Please run this as root, then try again:" "  apt-get update && apt-get install $*"
        fi
        root=(sudo)
    fi
    echo "Installing $*" >&2
    local apt=("${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2 || echo "apt-get update failed: trying with the lists at hand" >&2
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null || die "apt-get could not install: $*"
}

# Installs whichever of the named tools and libraries are missing.
need() {
    local what missing=() cc=${CC:-cc} cxx=${CXX:-c++}
    for what in "$@"; do
        case $what in
        c-compiler) { has "${cc%% *}" && has_header stdio.h; } || missing+=(gcc libc6-dev) ;;
        c++-compiler) has "${cxx%% *}" || missing+=(g++) ;;
        build-tool) has ninja || has make || missing+=(ninja-build) ;;
        cmocka) has_header cmocka.h || missing+=(libcmocka-dev) ;;
        mpfr) has_header mpfr.h || missing+=(libmpfr-dev) ;;
        python-venv) python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv) ;;
        python-headers) [[ -e $(python_headers)/Python.h ]] || missing+=(python3-dev) ;;
        *) has "$what" || missing+=("$what") ;;
        esac
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

# Installs ruff and mypy once, with the packages whose types mypy reads, and puts them on the PATH.
need_python_linters() {
    local packages=(ruff==0.14.0 mypy==1.18.2 numpy==2.4.6 matplotlib==3.11.2)
    local folder
    folder=$tool_cache/$(IFS=- && echo "${packages[*]//==/-}")
    if [[ ! -e $folder/.complete ]]; then
        need python-venv
        python3 -m venv --clear "$folder"
        "$folder/bin/pip" install --quiet "${packages[@]}"
        touch "$folder/.complete"
    fi
    PATH=$folder/bin:$PATH
}

# configure_in FOLDER [CMAKE FLAGS]: uses Ninja if there is one, unless the folder has a generator already.
configure_in() {
    local folder=$1 generator=()
    shift
    if [[ ! -f $folder/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && has ninja; then
        generator=(-G Ninja)
    fi
    cmake -S . -B "$folder" "${generator[@]}" "$@"
}

# build_in FOLDER [CMAKE FLAGS]
build_in() {
    cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(cores)}" "${@:2}"
}

# The processors at hand. nproc alone would obey OMP_NUM_THREADS.
cores() {
    env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc
}

# test_in FOLDER [CTEST FLAGS]: also lists what the tests skipped, which ctest keeps to its log.
test_in() {
    local folder=$1 status=0
    shift
    RUNQ_CACHE_DIR=$PWD/$folder/tests/cache \
        ctest --test-dir "$folder" --parallel "${CTEST_PARALLEL_LEVEL:-$(cores)}" --output-on-failure --no-tests=error \
        "$@" || status=$?
    awk '/^[0-9]+\/[0-9]+ Test: / { test = $3 }
         /^ *skipped .*--quick leaves it out/ { quick++; next }
         tolower($0) ~ /^[[ ]*skipped/ && !/listed below/ && !seen[$0]++ {
             if (!count++) print "\nSkipped on this machine:"
             print "  " test ": " $0
         }
         END { if (quick) print "Runs with --quick skipped " quick " large or faulting tests." }' \
        "$folder/Testing/Temporary/LastTest.log" || true
    return "$status"
}
