take '/* transpose.rq.c' >transpose.rq.c
build_app transpose <<EOF
    const int n = 3;
    ARRAY(double, in, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    ARRAY(double, out, [8] = 0);
    RQ_CHECK($(quoted_call transpose_launch));
    RQ_CHECK(rq_queue_barrier(queue));
    for (int k = 0; k < n * n; k++) {
        printf("%g\n", out[k]);
    }
EOF
for backend in host check; do
    RUNQ_BACKEND=$backend ./app | xargs | expect '1 4 7 2 5 8 3 6 9'
done
