# The fragment takes the place of find_package in the page's project. It fetches the checkout's files as they are now.
need_program git
git init --quiet --initial-branch=main repository
git=(git -C "$SOURCE" --git-dir="$PWD/repository/.git" --work-tree=.)
"${git[@]}" add --all
"${git[@]}" -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Snapshot
rm -r "$PREFIX"

write_first_example
take 'FetchContent_Declare' | sed "s|/path/to/runq|$PWD/repository|" >fragment
take '# CMakeLists.txt' | sed -e '/^find_package/{r fragment' -e 'd}' >CMakeLists.txt
cmake -S . -B build -DRUNQ_TARGETS=none -DRUNQ_VENDOR_ALGORITHMS=OFF
cmake --build build --parallel 2 --target app
build/app | expect 'host: 4e+06'
