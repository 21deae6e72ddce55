# These commands run the tests, so it falls to CI to run them.
take './dev demo' | sed 's/ *#.*//' | while read -r command; do
    sed -n '/^tests()/,/^}/p' "$SOURCE/.ci/run" | expect_part "    $command"
done
skip "./dev cannot run inside its own tests; the stage 'tests' of .ci/run has the README's commands"
