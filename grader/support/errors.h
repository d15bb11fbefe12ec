// The ways in which a command ends early. What is wrong with an answer is never an exception: that is a Finding.
#pragma once

#include <stdexcept>

namespace lab {

/// The user asked for something impossible, or gave a file that we cannot use. Exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The lab itself could not do its job. Exit status 3, and no mark.
struct LabError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Ctrl-C or a request to terminate. Thrown so that child processes and scratch folders are cleared away first.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

}  // namespace lab
