#include "grader/support/process/monitor/filter.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>
#include <system_error>

#include "grader/support/errors.h"

namespace lab {
namespace {

void check(int status) {
  if (status < 0) throw LabError("System calls cannot be filtered here: " + std::generic_category().message(-status));
}

}  // namespace

void install_filter() {
  constexpr uint32_t kRefuse = SCMP_ACT_ERRNO(ENOSYS);
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  // The other calling conventions of this processor number their calls differently.
  check(seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, kRefuse));
  for (const char* call : {
           "add_key", "keyctl", "request_key",  // The user's keyring, with its Kerberos tickets, is inherited.
           "memfd_create", "msgget", "semget", "shmget",  // Memory that the monitor would not see.
           "setns", "unshare", "clone3",  // New namespaces. The flags of clone3 cannot be read; libc then uses clone.
           "bpf", "perf_event_open", "ptrace", "syslog", "userfaultfd", "io_uring_setup",  // Ways into the kernel.
       })
    check(seccomp_rule_add(filter.get(), kRefuse, seccomp_syscall_resolve_name(call), 0));
  const auto refuse_if = [&](int call, scmp_arg_cmp test) {
    check(seccomp_rule_add_array(filter.get(), kRefuse, call, 1, &test));
  };
  refuse_if(SCMP_SYS(clone), {0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER});
  // NVIDIA's driver wants a local socket. Some other families reach past a network namespace.
  refuse_if(SCMP_SYS(socket), {0, SCMP_CMP_NE, AF_UNIX, 0});
  check(seccomp_load(filter.get()));
}

}  // namespace lab
