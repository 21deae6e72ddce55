! Written by runq-cc. Edit the kernel file, not this one.
module strict_strict_rq
  use, intrinsic :: iso_c_binding
  use runq, only: rq_range, rq_launch_args
  implicit none
  private
  public :: strict_residue_launch
  public :: strict_residue_launch_at

  type, bind(C) :: rq_kernel
    type(c_funptr) :: module
    integer(c_int32_t) :: index
  end type

  interface
    ! It is data, but a Fortran variable of this name would define it anew. Only its address is taken.
    subroutine rq_module() bind(C, name="rq_module_strict_c40cdab3544519678eb92cad")
    end subroutine
    integer(c_int) function rq_launch_loop(queue, kernel, shape, arguments) bind(C)
      import
      type(c_ptr), value :: queue
      type(rq_kernel), intent(in) :: kernel
      type(rq_range), intent(in) :: shape
      type(c_ptr), intent(in) :: arguments(*)
    end function
    integer(c_int) function rq_launch_blocks(queue, kernel, shape, arguments) bind(C)
      import
      type(c_ptr), value :: queue
      type(rq_kernel), intent(in) :: kernel
      type(rq_launch_args), intent(in) :: shape
      type(c_ptr), intent(in) :: arguments(*)
    end function
  end interface

contains

  function strict_residue_launch(queue, range, &
      a, &
      c, &
      exact, &
      lowest, &
      unfused) result(status)
    type(c_ptr), value :: queue
    type(rq_range), intent(in) :: range
    real(c_double), value, target :: a
    real(c_double), value, target :: c
    type(*), target :: exact
    type(*), target :: lowest
    real(c_double), target :: unfused
    integer(c_int) :: status
    type(c_ptr), target :: rq_arguments(6), rq_results(6)

    rq_results = c_null_ptr
    rq_arguments = rq_results
    rq_arguments(1) = c_loc(a)
    rq_arguments(2) = c_loc(c)
    rq_results(3) = c_loc(exact)
    rq_arguments(3) = c_loc(rq_results(3))
    rq_results(4) = c_loc(lowest)
    rq_arguments(4) = c_loc(rq_results(4))
    rq_results(5) = c_loc(unfused)
    rq_arguments(5) = c_loc(rq_results(5))
    status = rq_launch_loop(queue, rq_kernel(c_funloc(rq_module), 0), range, rq_arguments)
  end function

  function strict_residue_launch_at(queue, range, &
      a, &
      c, &
      exact, &
      lowest, &
      unfused) result(status)
    type(c_ptr), value :: queue
    type(rq_range), intent(in) :: range
    real(c_double), value, target :: a
    real(c_double), value, target :: c
    type(c_ptr), value, target :: exact
    type(c_ptr), value, target :: lowest
    type(c_ptr), value, target :: unfused
    integer(c_int) :: status
    type(c_ptr), target :: rq_arguments(6), rq_results(6)

    rq_results = c_null_ptr
    rq_arguments = rq_results
    rq_arguments(1) = c_loc(a)
    rq_arguments(2) = c_loc(c)
    rq_arguments(3) = c_loc(exact)
    rq_arguments(4) = c_loc(lowest)
    rq_arguments(5) = c_loc(unfused)
    status = rq_launch_loop(queue, rq_kernel(c_funloc(rq_module), 0), range, rq_arguments)
  end function

end module
