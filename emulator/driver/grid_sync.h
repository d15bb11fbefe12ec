// The two functions of NVIDIA's cudadevrt that Numba's grid.sync() calls. machine/grid_barrier.h explains the word
// that the blocks meet at.
#pragma once

namespace emu::driver {

inline constexpr const char* kGridSyncPtx = R"(
.version 8.0
.target sm_80
.address_size 64

.visible .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {
  .reg .b32 %low, %high;
  .reg .b64 %workspace;
  mov.u32 %high, %envreg1;
  mov.u32 %low, %envreg2;
  mov.b64 %workspace, {%low, %high};
  st.param.b64 [handle], %workspace;
  ret;
}

.visible .func (.param .b32 status) cudaCGSynchronize(.param .b64 handle, .param .b32 flags) {
  .reg .pred %p;
  .reg .b32 %thread, %part, %before, %now;
  .reg .b64 %workspace;
  ld.param.b64 %workspace, [handle];
  bar.sync 0;
  mov.u32 %thread, %tid.x;
  mov.u32 %part, %tid.y;
  or.b32 %thread, %thread, %part;
  mov.u32 %part, %tid.z;
  or.b32 %thread, %thread, %part;
  setp.ne.u32 %p, %thread, 0;
  @%p bra OPEN;
  atom.add.release.gpu.u32 %before, [%workspace+4], 1;
WAIT:
  ld.acquire.gpu.u32 %now, [%workspace+4];
  xor.b32 %now, %now, %before;
  setp.ge.s32 %p, %now, 0;
  @%p bra WAIT;
OPEN:
  bar.sync 0;
  st.param.b32 [status], 0;
  ret;
}
)";

}  // namespace emu::driver
