# Each run prints the same residual and checksum. With no NVIDIA GPU, `check` stands in for `cuda`.
need_mpi
[[ -e $PREFIX/bin/runq-cg-mpi ]] || skip "runq-cg-mpi is not built"
take 'runq-cg-mpi' >commands
backend_has cuda '.devices != []' || sed -i 's/=cuda/=check/' commands
bash -e commands >reports
for figure in r.r checksum; do
    grep "^$figure = " reports | uniq -c | awk '{ print $1 }' | expect "$(grep -cE '^[^ #]' commands)"
done
