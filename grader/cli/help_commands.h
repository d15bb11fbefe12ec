// The commands for a student who is at work, or stuck: watch, hint, reset and doctor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace lab {

struct WatchArguments {
  std::string exercise;  ///< The current one if empty.
  std::string backend = "auto";
  std::optional<uint32_t> seed;
};

struct HintArguments {
  std::string exercise;  ///< The current one if empty.
  bool seen = false;
};

struct ResetArguments {
  std::string exercise;
};

struct DoctorArguments {
  std::string backend = "auto";
};

int watch_command(const WatchArguments& arguments);
int hint_command(const HintArguments& arguments);
int reset_command(const ResetArguments& arguments);
int doctor_command(const DoctorArguments& arguments);

}  // namespace lab
