# Each line of the settings takes effect.
mkdir -p etc site/plugins
take 'backend = hip' >etc/runq.conf
export RUNQ_CONFIG=$PWD/etc/runq.conf
(env -u RUNQ_BACKEND runq info 2>&1 || true) | expect_part 'runq.conf:2 asks for "hip"'

# This plugin compiles at the first launch, and so fills the cache.
cp "$BUILD/tests/plugins/serial/librunq_serial.so" site/plugins
write_first_example
compile_kernels blas
link_app main.c blas.o
RUNQ_BACKEND=serial ./app | expect 'serial: 4e+06'
find "$HOME" -type f | expect_part "$HOME/scratch/runq cache/"
