# The fragment's statements are the example's, in its order, and both ways of building it give its result.
need_program gfortran
cp "$SOURCE"/examples/fortran/{main.f90,axpy.rq.c} .
take 'use axpy_rq' | sed 's/ *!.*//; /^$/d' >statements
sed 's/^ *//' main.f90 | grep -Fxf statements | expect "$(cat statements)"
result="host: y(n) = 2001.0, y.y = $(seq 3 2 2001 | awk '{ sum += $1 * $1 } END { printf "%.1f", sum }')"

mkdir project
cp main.f90 axpy.rq.c project
bash -ec "$(take 'runq-cc --fortran')"
./axpy | expect "$result"

cat >project/CMakeLists.txt <<EOF
cmake_minimum_required(VERSION 3.20)
project(axpy C Fortran)
find_package(runq REQUIRED)
$(take 'RUNQ_FORTRAN_SOURCE')
EOF
cmake -S project -B build -DRUNQ_TARGETS=none
cmake --build build
build/axpy | expect "$result"
