# The ranks share terms whose small ones a plain sum would lose.
need_mpi
take '/* dot.rq.c' >dot.rq.c
COMPILER=mpicc build_app dot -include runq/mpi.h <<EOF
    int rank, ranks;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    ARRAY(double, terms, 1e100, 1, 2, 3, 4, -1e100);
    ARRAY(double, y, 2, 2, 2, 2, 2, 2);
    const rq_index n = 6 / ranks;
    const double *x = terms + rank * n;
    $(take 'rq_mpi_allreduce_exact')
    printf("%g\n", value);
    MPI_Finalize();
EOF
mpirun -n 1 ./app | expect 20
mpirun -n 3 ./app | xargs | expect '20 20 20'
