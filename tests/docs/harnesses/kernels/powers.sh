# Two orders have variants, and the third runs the general code.
take '/* powers.rq.c' >powers.rq.c
build_app powers <<'EOF'
    for (int order = 2; order <= 4; order++) {
        ARRAY(double, x, 2, -3);
        RQ_CHECK(raise_launch(queue, rq_range1(2), order, x));
        RQ_CHECK(rq_queue_barrier(queue));
        printf("%g %g\n", x[0], x[1]);
    }
EOF
for backend in host check; do
    RUNQ_BACKEND=$backend ./app | xargs | expect '4 9 8 -27 16 81'
done
