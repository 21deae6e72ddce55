# The commands build and install a copy of the checkout, and leave a shell in which the first example builds.
tar -C "$SOURCE" --exclude='./build*' --exclude=./.git -c . | tar -x
take 'cmake --install' >commands
rm -r "$PREFIX"
# shellcheck source=/dev/null
source commands >output
expect_part "plugin: $HOME/opt/runq/" <output
expect_part 'chosen: host:0' <output

write_first_example
compile_kernels blas
link_app main.c blas.o
./app | expect 'host: 4e+06'
