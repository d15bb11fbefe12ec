// A libcuda.so.1 that answers the lab's questions as the MOCK_ variables say, and can run nothing.
#include <cstdio>
#include <cstdlib>

namespace {

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : std::atoi(value);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

int cuInit(unsigned /*flags*/) { return setting("MOCK_ERROR", 0); }

int cuDriverGetVersion(int* version) {
  *version = setting("MOCK_VERSION", 0);
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  return std::snprintf(name, size, "Pretend GPU") > 0 ? 0 : 1;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  constexpr int kCapabilityMajor = 75;
  *value = attribute == kCapabilityMajor ? setting("MOCK_CAPABILITY", 8) : 0;
  return 0;
}

int cuGetErrorString(int /*error*/, const char** text) {
  *text = "the pretended reason";
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
