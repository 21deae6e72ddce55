# An installation has each place that the page lists, and the programs are exactly those.
[[ -e $BUILD/bin/runq-cg-mpi && -e $BUILD/bin/runq-bench && -d $BUILD/lib ]] ||
    skip "the page shows a whole build, with its libraries in lib/"
take 'the plugins' >layout
cd "$PREFIX" || exit
while read -r place contents; do
    ls -d "$place"
    case $place in
    bin/) tr -s ', ' '\n' <<<"$contents" | sort | expect "$(ls bin)" ;;
    lib/) tr -d , <<<"$contents" | (cd lib && xargs ls -d) ;;
    include/*) ls "$place${contents##* }" ;;
    esac
done <"$OLDPWD/layout"
