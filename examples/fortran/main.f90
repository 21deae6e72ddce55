! Sends two arrays to the device, runs a kernel on them, and brings one back.
program axpy_example
    use, intrinsic :: iso_c_binding
    use runq
    use axpy_rq
    implicit none

    integer(rq_index), parameter :: n = 1000
    real(c_double), target :: x(n), y(n), y_dot_y
    type(c_ptr) :: runner, queue, device_x, device_y
    integer(rq_index) :: i

    x = [(real(i, c_double), i = 1, n)]
    y = 1

    call rq_check(rq_runner_create("", runner))
    call rq_check(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, queue))
    device_x = upload(x)
    device_y = upload(y)

    call rq_check(axpy_launch(queue, rq_range1(n), 2.0_c_double, device_x, device_y, y_dot_y))
    call rq_check(rq_copy(queue, c_loc(y), device_y, c_sizeof(y)))
    print "(a, ': y(n) = ', f0.1, ', y.y = ', f0.1)", rq_runner_backend(runner), y(n), y_dot_y

    call rq_free(runner, device_x)
    call rq_free(runner, device_y)
    call rq_queue_destroy(queue)
    call rq_runner_destroy(runner)

contains

    type(c_ptr) function upload(values) result(copy)
        real(c_double), intent(in), target :: values(n)

        copy = rq_alloc(runner, RQ_MEMORY_DEVICE, c_sizeof(values))
        if (.not. c_associated(copy)) call rq_check(rq_last_status())
        call rq_check(rq_copy(queue, copy, c_loc(values), c_sizeof(values)))
    end function
end program
