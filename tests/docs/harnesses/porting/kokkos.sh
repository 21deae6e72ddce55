# The loop gives what runq's kernel gives, on the Kokkos that Debian ships with Trilinos.
headers=/usr/include/trilinos
[[ -e $headers/Kokkos_Core.hpp ]] || skip "Kokkos is not installed (Debian: libtrilinos-kokkos-dev)"
cat >loop.cpp <<EOF
#include <Kokkos_Core.hpp>

int main()
{
    Kokkos::ScopeGuard guard;
    const int64_t n = 3;
    const double factor = 2;
    double items[] = {1, 2, 3};
    Kokkos::View<double *> x(items, n);
    $(take 'Kokkos::parallel_reduce')
    printf("%g %g %g, %g\n", x(0), x(1), x(2), total);
}
EOF
c++ -isystem "$headers" loop.cpp -ltrilinos_kokkoscore -o loop
./loop | expect '2 4 6, 12'
