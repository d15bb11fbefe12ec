// The filter is written out, because a compute node need not have libseccomp.
#include "grader/process/warden/filter.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <vector>

#include "grader/base/errors.h"

namespace lab {
namespace {

#if defined(__x86_64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t kArchitecture = AUDIT_ARCH_PPC64LE;
#endif

// From Linux 5.1 on, a new call has one number everywhere. Older headers do not name these.
constexpr uint32_t kIoUringSetup = 425;
constexpr uint32_t kClone3 = 435;
constexpr uint32_t kFirstX32Call = 0x4000'0000;

constexpr auto kRefused = std::to_array<uint32_t>({
    SYS_add_key, SYS_keyctl, SYS_request_key,  // The user's keyring, with its Kerberos tickets, is inherited.
    SYS_memfd_create, SYS_msgget, SYS_semget, SYS_shmget,  // Memory that the census would not see.
    SYS_setns, SYS_unshare, kClone3,  // New namespaces. The flags of clone3 cannot be read; libc falls back on clone.
    SYS_bpf, SYS_perf_event_open, SYS_ptrace, SYS_syslog, SYS_userfaultfd, kIoUringSetup,  // Ways into the kernel.
});

constexpr sock_filter kAllow = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
constexpr sock_filter kRefuse = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS};

constexpr sock_filter load(uint32_t offset) { return {BPF_LD | BPF_W | BPF_ABS, 0, 0, offset}; }

/// Goes on to the next instruction if the test holds, and otherwise skips `count` of them.
constexpr sock_filter only_if(uint16_t test, uint32_t value, uint8_t count = 1) {
  return {static_cast<uint16_t>(BPF_JMP | test | BPF_K), 0, count, value};
}

constexpr sock_filter unless(uint16_t test, uint32_t value) {
  return {static_cast<uint16_t>(BPF_JMP | test | BPF_K), 1, 0, value};
}

}  // namespace

void install_filter() {
  constexpr sock_filter kLoadFirstArgument = load(offsetof(seccomp_data, args));
  std::vector<sock_filter> code;
  const auto add = [&](std::initializer_list<sock_filter> more) { code.insert(code.end(), more); };
  // The other calling conventions of this processor number their calls differently.
  add({load(offsetof(seccomp_data, arch)), unless(BPF_JEQ, kArchitecture), kRefuse});
  add({load(offsetof(seccomp_data, nr)), only_if(BPF_JGE, kFirstX32Call), kRefuse});
  for (const uint32_t call : kRefused) add({only_if(BPF_JEQ, call), kRefuse});
  add({only_if(BPF_JEQ, SYS_clone, 4), kLoadFirstArgument, only_if(BPF_JSET, CLONE_NEWUSER), kRefuse, kAllow});
  // NVIDIA's driver wants a local socket. Some other families reach past a network namespace.
  add({only_if(BPF_JEQ, SYS_socket, 3), kLoadFirstArgument, unless(BPF_JEQ, AF_UNIX), kRefuse});
  add({kAllow});

  const sock_fprog program{static_cast<uint16_t>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    throw LabError("This kernel does not filter system calls: " + std::generic_category().message(errno));
  }
}

}  // namespace lab
