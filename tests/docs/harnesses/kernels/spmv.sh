# The rows are shorter than a block, empty, and longer than a block. The items are 1 to 42, in columns 0, 1, 0, ...
take '/* spmv.rq.c' >spmv.rq.c
build_app spmv <<EOF
    ARRAY(int, start, 0, 2, 2, 42);
    ARRAY(int, column, $(printf '0, 1, %.0s' {1..21}));
    ARRAY(double, value, $(seq -s , 1 42));
    ARRAY(double, x, 1, 10);
    ARRAY(double, y, -1, -1, -1);
    RQ_CHECK(spmv_launch(queue, rq_blocks(3, 32), start, column, value, x, y));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("%g %g %g\n", y[0], y[1], y[2]);
EOF
for backend in host check; do
    RUNQ_BACKEND=$backend ./app | expect "21 0 $(($(seq -s + 3 2 41) + 10 * ($(seq -s + 4 2 42))))"
done
