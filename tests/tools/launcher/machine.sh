# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh.
# A pretend machine with every dependency, and a checkout on it. Nothing here can install or download anything real:
# PATH holds only harmless tools and mocks/command.sh under many names, which logs each call in machine/calls.

machine=$scratch/machine
checkout="$scratch/my course"
settings=() # NAME=VALUE, for the launcher's environment.

# give NAME VERSION [PREFIX]
give() { MACHINE=$machine "$machine/pretend-install" "${3:-$machine/usr}" "$1" "$2"; }
take_away() { for name in "$@"; do rm -f "$machine/usr/bin/$name" "$machine/usr/versions/$name"; done; }
add_commands() { for name in "$@"; do ln -s "$machine/command.sh" "$machine/usr/bin/$name"; done; }
forget_calls() { : >"$machine/calls"; }

# Sets `launcher` to the command that starts ./lab on the pretend machine.
prepare_launcher() {
  launcher=(env -i "PATH=$machine/usr/bin" "MACHINE=$machine" "HOME=$scratch/home" "MODULESHOME=$machine/lmod"
    "LAB_CUDA_DIRS=$machine/cuda" "${settings[@]}" "$checkout/lab")
}

lab() { prepare_launcher && "${launcher[@]}" "$@"; }

mkdir -p "$machine"/{usr/bin,apt} "$checkout"/{camera_library,cmake,emulator,grader,tests,tools,problem_sets/01_square}
cp "$repository/lab" "$checkout"
cp -r "$repository/tools/setup" "$checkout/tools"
touch "$checkout"/{CMakeLists.txt,grader/main.cpp,problem_sets/01_square/{square.h,student_func.cu}}

cp "$repository/tests/tools/launcher/mocks/command.sh" "$repository/tools/setup/dependencies.txt" "$machine"
ln -s command.sh "$machine/pretend-install"
for tool in awk bash cat chmod cksum cut dirname env find flock grep head ln mkdir mktemp mv nproc readlink realpath rm \
  sed sha256sum sleep sort stat tail touch; do
  ln -s "$(command -v "$tool")" "$machine/usr/bin"
done
add_commands uname id df ctest
while read -r name _; do
  [[ $name == '#'* ]] || give "$name" 13.0
done <"$machine/dependencies.txt"

echo Linux >"$machine/system"
echo x86_64 >"$machine/processor"
echo 1000 >"$machine/user-id"
echo 50000 >"$machine/free-megabytes"
touch "$machine/download-damage"
forget_calls
