! runq for Fortran: runners, queues, memory, copies and the results of reducers. Each name means what it does in C.
!
! Compile this file with the program, since a compiled module suits only the compiler that made it. Runners, queues
! and memory are type(c_ptr). Indices count from 0, and the last one is the fastest, as in the kernels.
! No comment has an apostrophe, which the preprocessor of -cpp would warn of.
module runq
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: rq_version, rq_last_status, rq_last_error, rq_check
    public :: rq_runner_create, rq_runner_backend, rq_runner_barrier, rq_runner_destroy
    public :: rq_queue_create, rq_queue_barrier, rq_queue_destroy
    public :: rq_alloc, rq_free, rq_alloc_async, rq_free_async, rq_copy, rq_copy_async, rq_fill, rq_fill_async
    public :: rq_range1, rq_range2, rq_range3, rq_range4, rq_blocks
    public :: rq_exact_value, rq_exact_add, rq_exact_merge

    ! The kind of an index, or of a count of iterations.
    integer, parameter, public :: rq_index = c_int64_t

    ! What a call that can fail returns.
    integer(c_int), parameter, public :: RQ_OK = 0, RQ_ERROR_INVALID_ARGUMENT = 1, RQ_ERROR_UNAVAILABLE = 2, &
        RQ_ERROR_UNSUPPORTED = 3, RQ_ERROR_OUT_OF_MEMORY = 4, RQ_ERROR_COMPILE = 5, RQ_ERROR_DEVICE = 6

    ! The priority of a queue: lower is sooner.
    integer(c_int), parameter, public :: RQ_PRIORITY_HIGH = -100, RQ_PRIORITY_DEFAULT = 0, RQ_PRIORITY_LOW = 100

    ! Where memory lives. c_f_pointer makes an array of pinned or unified memory.
    integer(c_int), parameter, public :: RQ_MEMORY_DEVICE = 0, RQ_MEMORY_PINNED = 1, RQ_MEMORY_UNIFIED = 2

    ! The indices of a loop kernel: begin(d) <= i < end(d) in each dimension.
    type, bind(C), public :: rq_range
        integer(c_int32_t) :: rank = 1
        integer(c_int32_t) :: threads_per_block = 0
        integer(rq_index) :: begin(4) = 0
        integer(rq_index) :: end(4) = 0
        integer(c_int32_t) :: reserved(8) = 0
    end type

    ! The grid of a block kernel.
    type, bind(C), public :: rq_launch_args
        integer(c_int32_t) :: blocks_per_grid = 0
        integer(c_int32_t) :: threads_per_block = 0
        integer(c_int32_t) :: shared_memory_size = 0
        logical(c_bool) :: cooperative = .false.
        integer(c_int32_t) :: reserved(8) = 0
    end type

    ! The results of the minloc and maxloc reducers. An unsigned value is the signed integer with the same bits.
    type, bind(C), public :: rq_loc_i32
        integer(c_int32_t) :: value
        integer(rq_index) :: index
    end type

    type, bind(C), public :: rq_loc_u32
        integer(c_int32_t) :: value
        integer(rq_index) :: index
    end type

    type, bind(C), public :: rq_loc_i64
        integer(c_int64_t) :: value
        integer(rq_index) :: index
    end type

    type, bind(C), public :: rq_loc_u64
        integer(c_int64_t) :: value
        integer(rq_index) :: index
    end type

    type, bind(C), public :: rq_loc_f32
        real(c_float) :: value
        integer(rq_index) :: index
    end type

    type, bind(C), public :: rq_loc_f64
        real(c_double) :: value
        integer(rq_index) :: index
    end type

    ! A sum of doubles with no rounding. It starts empty.
    type, bind(C), public :: rq_exact
        integer(c_int64_t) :: digits(68) = 0
        integer(c_int64_t) :: positive_infinity = 0
        integer(c_int64_t) :: negative_infinity = 0
        integer(c_int64_t) :: not_a_number = 0
        integer(c_int64_t) :: reserved = 0
    end type

    ! These are in every object that runq-cc makes with --fortran.
    interface
        ! Rounds the sum once, to nearest even.
        pure real(c_double) function rq_exact_value(sum) bind(C, name="rq_fortran_exact_value")
            import
            type(rq_exact), intent(in) :: sum
        end function

        ! Adds one term to an exact sum.
        pure subroutine rq_exact_add(sum, value) bind(C, name="rq_fortran_exact_add")
            import
            type(rq_exact), intent(inout) :: sum
            real(c_double), value :: value
        end subroutine

        ! Adds one exact sum to another.
        pure subroutine rq_exact_merge(into, from) bind(C, name="rq_fortran_exact_merge")
            import
            type(rq_exact), intent(inout) :: into
            type(rq_exact), intent(in) :: from
        end subroutine
    end interface

    interface
        ! The last failure on this thread.
        integer(c_int) function rq_last_status() bind(C)
            import
        end function

        ! Waits for the work on all the queues of the runner.
        integer(c_int) function rq_runner_barrier(runner) bind(C)
            import
            type(c_ptr), value :: runner
        end function

        ! Waits for the work of the runner, and gives it up.
        subroutine rq_runner_destroy(runner) bind(C)
            import
            type(c_ptr), value :: runner
        end subroutine

        ! Creates a queue, which runs commands in order.
        integer(c_int) function rq_queue_create(runner, priority, queue) bind(C)
            import
            type(c_ptr), value :: runner
            integer(c_int), value :: priority
            type(c_ptr), intent(out) :: queue
        end function

        ! Waits for the work in the queue so far.
        integer(c_int) function rq_queue_barrier(queue) bind(C)
            import
            type(c_ptr), value :: queue
        end function

        ! Waits for the work in the queue, then destroys it.
        subroutine rq_queue_destroy(queue) bind(C)
            import
            type(c_ptr), value :: queue
        end subroutine

        ! Allocates memory. It failed if the result is not c_associated.
        type(c_ptr) function rq_alloc(runner, kind, bytes) bind(C)
            import
            type(c_ptr), value :: runner
            integer(c_int), value :: kind
            integer(c_size_t), value :: bytes
        end function

        ! Waits for the queued work of the runner, then frees memory.
        subroutine rq_free(runner, memory) bind(C)
            import
            type(c_ptr), value :: runner, memory
        end subroutine

        ! Allocates from the pool of the runner, in queue order.
        type(c_ptr) function rq_alloc_async(queue, kind, bytes) bind(C)
            import
            type(c_ptr), value :: queue
            integer(c_int), value :: kind
            integer(c_size_t), value :: bytes
        end function

        ! Gives memory to the pool, in queue order.
        integer(c_int) function rq_free_async(queue, memory) bind(C)
            import
            type(c_ptr), value :: queue, memory
        end function

        ! Copies between any two kinds of memory, and waits. For a contiguous array, pass c_loc(array).
        integer(c_int) function rq_copy(queue, to, from, bytes) bind(C)
            import
            type(c_ptr), value :: queue, to, from
            integer(c_size_t), value :: bytes
        end function

        ! The same in queue order.
        integer(c_int) function rq_copy_async(queue, to, from, bytes) bind(C)
            import
            type(c_ptr), value :: queue, to, from
            integer(c_size_t), value :: bytes
        end function

        ! Sets each byte of device, pinned or unified memory, and waits.
        integer(c_int) function rq_fill(queue, to, byte, bytes) bind(C)
            import
            type(c_ptr), value :: queue, to
            integer(c_int8_t), value :: byte
            integer(c_size_t), value :: bytes
        end function

        ! The same in queue order.
        integer(c_int) function rq_fill_async(queue, to, byte, bytes) bind(C)
            import
            type(c_ptr), value :: queue, to
            integer(c_int8_t), value :: byte
            integer(c_size_t), value :: bytes
        end function
    end interface

    ! The calls that take or give C strings, for the procedures below.
    interface
        type(c_ptr) function c_version() bind(C, name="rq_version")
            import
        end function

        type(c_ptr) function c_last_error() bind(C, name="rq_last_error")
            import
        end function

        integer(c_int) function c_runner_create(backend, runner) bind(C, name="rq_runner_create")
            import
            character(kind=c_char), intent(in), optional :: backend(*)
            type(c_ptr), intent(out) :: runner
        end function

        type(c_ptr) function c_runner_backend(runner) bind(C, name="rq_runner_backend")
            import
            type(c_ptr), value :: runner
        end function

        integer(c_size_t) function c_length(string) bind(C, name="strlen")
            import
            type(c_ptr), value :: string
        end function
    end interface

contains

    function from_c(string) result(text)
        type(c_ptr), intent(in) :: string
        character(:), allocatable :: text
        character(kind=c_char), pointer :: characters(:)

        text = ""
        if (.not. c_associated(string)) return
        call c_f_pointer(string, characters, [c_length(string)])
        text = transfer(characters, repeat(" ", size(characters)))
    end function

    ! The version of the library in use.
    function rq_version() result(text)
        character(:), allocatable :: text
        text = from_c(c_version())
    end function

    ! The message of the last failure on this thread.
    function rq_last_error() result(text)
        character(:), allocatable :: text
        text = from_c(c_last_error())
    end function

    ! On failure, prints the message and stops with status 1.
    subroutine rq_check(status)
        use, intrinsic :: iso_fortran_env, only: error_unit
        integer(c_int), intent(in) :: status

        if (status /= RQ_OK) then
            write (error_unit, "(a)") rq_last_error()
            stop 1
        end if
    end subroutine

    ! Opens a device. `backend` is written as RUNQ_BACKEND is; a blank one asks the settings.
    integer(c_int) function rq_runner_create(backend, runner) result(status)
        character(*), intent(in) :: backend
        type(c_ptr), intent(out) :: runner

        if (len_trim(backend) == 0) then
            status = c_runner_create(runner=runner)
        else
            status = c_runner_create(trim(backend)//c_null_char, runner)
        end if
    end function

    ! The name of the backend that the runner uses.
    function rq_runner_backend(runner) result(text)
        type(c_ptr), intent(in) :: runner
        character(:), allocatable :: text
        text = from_c(c_runner_backend(runner))
    end function

    ! The range from 0 to n.
    pure type(rq_range) function rq_range1(n)
        integer(rq_index), intent(in) :: n
        rq_range1 = rq_range(rank=1, end=[integer(rq_index) :: n, 0, 0, 0])
    end function

    ! The range from (0, 0) to (n0, n1).
    pure type(rq_range) function rq_range2(n0, n1)
        integer(rq_index), intent(in) :: n0, n1
        rq_range2 = rq_range(rank=2, end=[integer(rq_index) :: n0, n1, 0, 0])
    end function

    ! The range from (0, 0, 0) to (n0, n1, n2).
    pure type(rq_range) function rq_range3(n0, n1, n2)
        integer(rq_index), intent(in) :: n0, n1, n2
        rq_range3 = rq_range(rank=3, end=[integer(rq_index) :: n0, n1, n2, 0])
    end function

    ! The range from (0, 0, 0, 0) to (n0, n1, n2, n3).
    pure type(rq_range) function rq_range4(n0, n1, n2, n3)
        integer(rq_index), intent(in) :: n0, n1, n2, n3
        rq_range4 = rq_range(rank=4, end=[n0, n1, n2, n3])
    end function

    ! An ordinary grid of `blocks` blocks with `threads` threads each.
    pure type(rq_launch_args) function rq_blocks(blocks, threads)
        integer(c_int32_t), intent(in) :: blocks, threads
        rq_blocks = rq_launch_args(blocks_per_grid=blocks, threads_per_block=threads)
    end function
end module
