// What a case expects, as comments in its source say. Each of the first five speaks of the next line of code.
//
//   // error: KIND "WORDS" ...      a finding, whose message or advice holds each quoted text, in any case
//   // warning: KIND "WORDS" ...
//   // other                        that finding's second line; the two lines may come in either order
//   // count: N                     how many threads made the mistake
//   // counters: NAME=VALUE ...     that line's counters
//   // total: NAME=VALUE ...        the launch's counters
//   // status: stopped|failure      how the faulty run ends, if not with 0
//   // environment: NAME=VALUE
#pragma once

#include <string>
#include <vector>

#include "tests/emulator/driver/program.h"

namespace proof {

struct Mark {
  std::string text;  ///< What follows the colon.
  int line = 0;      ///< The next line that is not a comment.
};

/// The case's comments that start with `keyword`.
std::vector<Mark> marks(const Case& test, const std::string& keyword);

/// The words of a mark, in which quotes group and are dropped.
std::vector<std::string> words_of(const Mark& mark);

}  // namespace proof
