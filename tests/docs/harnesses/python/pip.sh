# pip needs the network and minutes, so it falls to `./dev python` to build the wheel in the way that the page names.
take 'pip install' >line
sed 's/ *#.*//' line | expect 'pip install .'
expect_part 'pip wheel .' <line
grep -q 'pip" wheel .* \.$' "$SOURCE/dev"
skip "pip needs the network; './dev python' builds the checkout with 'pip wheel .', and installs and tests that"
