# A machine with one device shows that `opencl:1` means a second, and then runs the program on the first.
backend_has opencl '.devices != []' || skip "there is no OpenCL device"
write_first_example
compile_kernels blas
link_app main.c blas.o
take 'RUNQ_BACKEND=opencl' >commands
if backend_has opencl '.devices | length == 1'; then
    errors_of bash -e commands | expect_part 'device 1'
    sed -i 's/opencl:1/opencl:0/' commands
fi
bash -e commands >output
expect_part 'opencl: available' <output
tail -n 1 output | expect 'opencl: 4e+06'
