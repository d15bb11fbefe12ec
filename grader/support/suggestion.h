// What the user probably meant by a name that we do not know.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lab {

/// ` Did you mean "grade"?`, to follow a sentence. Empty if `typed` is neither a typo for one of the `known` names
/// nor a part of one.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace lab
