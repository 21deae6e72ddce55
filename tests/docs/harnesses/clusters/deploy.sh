# The program has an image for each target that was named, and still runs on the host.
need_compilers_for cuda:sm_90 hip:gfx90a hip:gfx942
write_first_example
take 'runq inspect app' >commands
bash -e commands >modules
for target in cuda:sm_90 hip:gfx90a hip:gfx942; do
    expect_part "$target" <modules
done
./app | expect 'host: 4e+06'
