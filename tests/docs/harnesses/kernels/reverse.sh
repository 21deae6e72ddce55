take '/* reverse.rq.c' >reverse.rq.c
build_app reverse <<EOF
    const int blocks = 2;
    ARRAY(int, in, $(seq -s , 1 512));
    ARRAY(int, out, [511] = 0);
    RQ_CHECK($(quoted_call reverse_launch));
    RQ_CHECK(rq_queue_barrier(queue));
    for (int k = 0; k < 512; k++) {
        printf("%d\n", out[k]);
    }
EOF
for backend in host check; do
    RUNQ_BACKEND=$backend ./app | expect "$(seq 256 -1 1 && seq 512 -1 257)"
done
