# The first example's source ends as the page shows, but for its spacing and the macros that the page leaves out.
write_first_example
compile_kernels blas
runq inspect --extract . blas.o >/dev/null
take 'RQ_LOOP_KERNEL' | sed 1d | tr -s ' ' >table
grep -vE '^#define RQ_(STOPS|RECURSES|IS_LIGHT)_' blas.source.c | tail -n "$(wc -l <table)" | tr -s ' ' |
    expect "$(cat table)"
