# The job script loads the module file, and starts one node's ranks. The fake driver stands in for three GPUs.
need_program tclsh
[[ -e $BUILD/tests/fake/libcuda.so.1 ]] || skip "the fake CUDA driver is not built"
need_compilers_for cuda:sm_90
write_first_example
compile_kernels blas
link_app main.c blas.o
take '#%Module' | sed "s|^set root .*|set root $PREFIX|" >runq.module
take '#SBATCH' >job

cat >load.tcl <<'EOF'
proc prepend-path {name folder} {
    if {![file isdirectory $folder]} { error "there is no folder $folder" }
    puts "export $name=$folder:\$$name"
}
source [lindex $argv 1].module
EOF
cat >profile <<'EOF'
module() {
    commands=$(tclsh load.tcl "$@")
    eval "$commands"
}
EOF
stand_in srun <<'EOF'
[[ $(pkg-config --variable=prefix runq) -ef $PREFIX && $(command -v runq) -ef $PREFIX/bin/runq ]] || exit 2
for ((rank = 0; rank < $(sed -n 's/^#SBATCH --ntasks-per-node=//p' job); rank++)); do
    SLURM_LOCALID=$rank "$@"
done
EOF
job=(env -u PKG_CONFIG_PATH PATH="${PATH/$PREFIX\/bin:/}" SCRATCH="$PWD" bash -ec '. ./profile; . ./job')

LD_LIBRARY_PATH=$BUILD/tests/fake RUNQ_LOG=info "${job[@]}" 2>log | cut -d : -f 1 | xargs | expect 'cuda cuda cuda cuda'
grep -o 'cuda:[0-9]' log | uniq | xargs | expect 'cuda:0 cuda:1 cuda:2 cuda:0'
find runq-cache -type f | expect_part runq-cache/

# A node that has lost its GPUs fails the job.
CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 errors_of "${job[@]}" | expect_part 'asks for "cuda,hip"'
