# Each form of the kernel on this page doubles 1, 2 and 3, and sums them.
take '/* scale.rq.c' >scale.rq.c
build_app scale <<EOF
    const rq_index n = 3;
    ARRAY(double, x, 1, 2, 3);
    double total = 100;
    RQ_CHECK($(quoted_call scale_launch));
    printf("%g %g %g, %g\n", x[0], x[1], x[2], total);
EOF
./app | expect '2 4 6, 12'
