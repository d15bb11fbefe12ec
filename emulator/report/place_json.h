#pragma once

#include <nlohmann/json.hpp>

#include "emulator/report/place.h"

namespace emu {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)

}  // namespace emu
