# shellcheck shell=bash
# shellcheck disable=SC2154 # `scratch` and `repository` come from tests/shell/run.sh, the capitals from CMake.
# The command that builds the camera library, its clients, and the files that must agree with its header.

library=$repository/camera_library
solution=$repository/solutions/09_camera/student_func.cu

# expect_pixel FRAME ROW COLUMN LEVEL: a client's bitmap has that grey there.
expect_pixel() {
  expect_equal "$(od -An -tu1 -N4 -j$((54 + 4 * (640 * $2 + $3))) "my frames/frame$1.bmp" | xargs)" "$4 $4 $4 255"
}

# The clients' window is 7000 to 9550, so a level is a tenth of what lies above 7000.
expect_the_moving_ball() {
  expect_in stdout "Devices: 1. Threads in a block: up to 1024."
  expect_in stdout "#%@@"
  expect_equal "$(<stderr)" ""
  expect_equal "$(od -An -tx1 -N30 "my frames/frame0.bmp" | xargs)" \
    "42 4d 36 00 14 00 00 00 00 00 36 00 00 00 28 00 00 00 80 02 00 00 00 fe ff ff 01 00 20 00"
  expect_pixel 0 0 0 0
  expect_pixel 0 511 639 41
  expect_pixel 0 256 160 255
  expect_pixel 2 256 160 15
  expect_pixel 2 256 400 185
}

test_the_ctypes_client_shows_frames() {
  need python3
  expect_status 0 python3 "$library/clients/show_frames.py" "$BUILT/libtrt.so" "my frames"
  expect_the_moving_ball
  expect_status 1 python3 "$library/clients/show_frames.py" gone.so frames
  expect_in stderr gone.so
}

test_the_pascal_client_shows_frames() {
  command -v fpc >/dev/null || skip "no Free Pascal"
  expect_status 0 fpc -Sew -Cr -Co -k--allow-shlib-undefined "-Fl$BUILT" -FE. "$library/clients/show_frames.pas"
  expect_status 0 env "LD_LIBRARY_PATH=$BUILT" ./show_frames "my frames"
  expect_the_moving_ball
}

# The header's declarations as a C compiler for Windows would see them.
windows_header() { "$CXX" -E -P -x c -D_WIN32 "$library/trt.h"; }
names_in() { grep -oE '\btrt_[a-z_]+' | sort -u | xargs; }

test_header_def_file_and_clients_agree_on_names_and_on_cdecl() {
  local exported
  exported=$("$NM" --dynamic --defined-only "$BUILT/libtrt.so" | awk '{print $3}' | sort | xargs)
  expect_equal "$exported" "trt_alloc_input trt_alloc_output trt_free_frame trt_imgtobmp trt_init trt_release"
  expect_equal "$(windows_header | names_in)" "$exported"
  expect_equal "$(windows_header | grep -oE '__cdecl trt_[a-z_]+' | names_in)" "$exported"
  # A name with a suffix, as stdcall would have, differs here.
  expect_equal "$(sed '1,/^EXPORTS/d' "$library/trt.def" | sort | xargs)" "$exported"
  expect_equal "$(grep -E '^function .*; cdecl; external TrtLibrary;$' "$library/clients/trt.pas" | names_in)" "$exported"
  grep -q '^LIBRARY ' "$library/trt.def" || fail "trt.def names no library"
  expect_equal "$(sed -n "s/^LIBRARY \(.*\)/'\1.dll'/p" "$library/trt.def")" "$(grep -o "'.*dll'" "$library/clients/trt.pas")"
  expect_equal "$(grep -oE 'ctypes\.[A-Za-z]*DLL' "$library/clients/show_frames.py" | sort -u)" ctypes.CDLL
  expect_equal "$(names_in <"$library/clients/show_frames.py")" "$exported"
}

test_the_pascal_unit_has_the_headers_codes() {
  local codes
  codes=$(sed -nE 's/^#define (TRT_[A-Z_]+) \(?(-?[0-9]+).*/\1 \2/p' "$library/trt.h" | xargs)
  expect_equal "$(cut -d' ' -f2,4,6,8,10,12,14,16,18,20,22 <<<"$codes")" "1 -1 -2 -3 -4 -5 -6 -7 -8 -9 -10"
  expect_equal "$(sed -nE 's/^ *(TRT_[A-Z_]+) = (-?[0-9]+);/\1 \2/p' "$library/clients/trt.pas" | xargs)" "$codes"
}

test_the_header_that_is_handed_out_is_plain_c() {
  expect_status 0 "$CXX" -x c -std=c89 -pedantic -Wall -Wstrict-prototypes -Werror -fsyntax-only "$BUILT/trt.h"
}

# expect_refusal SOURCE TEXT
expect_refusal() {
  expect_status 1 "$LAB" camera-library --source "$1" --backend emulator -o built
  expect_in stdout "$2"
  [[ ! -e built/libtrt.so ]] || fail "a library was written"
}

test_an_answer_that_could_end_its_host_is_refused_at_its_line() {
  sed 's/#include "camera.h"/&\n#include "utils.h"/; s/cudaFreeHost(frame)/checkCudaErrors(&)/' "$solution" >answer.cu
  expect_refusal answer.cu "This file calls checkCudaErrors"
  expect_in stdout "checkCudaErrors(cudaFreeHost(frame))"
}

test_the_starter_and_a_folder_that_is_a_file_are_refused() {
  expect_refusal "$repository/rubrics/09_camera/starter.cu" "fill in the TODOs"
  touch taken
  expect_status 2 "$LAB" camera-library --source "$solution" --backend emulator -o taken
  expect_in stderr taken
}

test_slow_an_assert_on_the_host_and_a_missing_function_are_refused() {
  sed 's/#include "camera.h"/&\n#include <cassert>/; s/cudaFreeHost(frame)/assert(frame); &/' "$solution" >answer.cu
  expect_refusal answer.cu "This file calls assert"
  sed 's/your_frame_free/your_frame_release/' "$solution" >answer.cu
  expect_refusal answer.cu "your_frame_free(void*) is declared and used, but never defined"
}

test_slow_device_functions_and_an_unused_checker_end_nothing() {
  { cat "$solution" && printf '%s\n' '#include "utils.h"' '__device__ int odd(int i) { assert(i); return i & 1; }'; } >"it's mine.cu"
  expect_status 0 "$LAB" camera-library --source "it's mine.cu" --backend emulator -o "my library"
  expect_in stdout "Wrote libtrt.so and trt.h in my library, from it's mine.cu, for the emulator."
}
