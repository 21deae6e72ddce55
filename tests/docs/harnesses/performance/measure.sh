# The commands rewrite a copy of the page and its chart. runq-bench keeps to its --quick sizes.
[[ -e $PREFIX/bin/runq-bench ]] || skip "runq-bench is not built"
need_program python3
stand_in runq-bench <<'EOF'
exec "$PREFIX/bin/runq-bench" --quick "$@"
EOF
mkdir bench docs
cp "$SOURCE/bench/report.py" bench
cp "$SOURCE/docs/performance.md" docs
bash -ec "$(take 'runq-bench --json')"
bench/report.py tables run.json >tables.md
expect_part '| Ratio | Spread |' <tables.md
expect_part "$(cat tables.md)" <docs/performance.md
expect "$(bench/report.py chart sweep.json)" <docs/sweep.svg
