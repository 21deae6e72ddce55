# The suite passes on `hip`, through the shim.
[[ -d $BUILD/tests/shim ]] || skip "the shim is not built"
backend_has cuda '.devices != []' || skip "the shim needs an NVIDIA GPU"
cd "$BUILD" || exit
bash -ec "$(take 'tests/shim')" | expect_part ' passed, 0 failed'
