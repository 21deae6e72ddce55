# A kernel that spills gives the page's table. The figures vary with the vendors' compilers, so any will do.
need_compilers_for cuda:sm_90 cuda:sm_120 hip:gfx90a
cp "$SOURCE/tests/tool/hungry.rq.c" .
compile_kernels hungry --target=cuda:sm_90,cuda:sm_120,hip:gfx90a -O0
without_figures() {
    sed -E 's/ [1-9][0-9]*/ N/g' | tr -s ' '
}
runq inspect hungry.o | awk '/^    [a-z]/ { kernel = $1 } kernel == "crowd" || $1 == "sm_90"' | without_figures |
    expect "$(take 'spill store bytes' | without_figures)"
