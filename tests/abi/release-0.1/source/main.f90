! Launches the kernel of strict.rq.c, and prints what it gives.
program main
    use, intrinsic :: iso_c_binding
    use runq
    use strict_strict_rq
    implicit none

    type, bind(C) :: located
        integer(c_int32_t) :: value
        integer(c_int64_t) :: index
    end type

    type(c_ptr) :: runner, queue, exact
    type(located), pointer :: lowest
    real(c_double), pointer :: unfused
    type(c_ptr) :: results(2)
    real(c_double), parameter :: two = 2

    call rq_check(rq_runner_create("", runner))
    call rq_check(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, queue))
    exact = rq_alloc(runner, RQ_MEMORY_DEVICE, 1024_c_size_t)
    results(1) = rq_alloc(runner, RQ_MEMORY_PINNED, 16_c_size_t)
    results(2) = rq_alloc(runner, RQ_MEMORY_PINNED, 8_c_size_t)
    call c_f_pointer(results(1), lowest)
    call c_f_pointer(results(2), unfused)
    call rq_check(strict_residue_launch_at(queue, rq_range1(100_rq_index), 1 + two**(-30), -(1 + two**(-29)), &
                                           exact, results(1), results(2)))
    call rq_check(rq_queue_barrier(queue))
    print "(a, i0, a, i0, a, l1)", "lowest ", lowest%value, " at ", lowest%index, ", unfused ", unfused == 0
    call rq_queue_destroy(queue)
    call rq_runner_destroy(runner)
end program
