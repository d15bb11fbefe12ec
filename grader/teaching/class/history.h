// The marks as they last stood, from which a rerun tells which have moved, and why.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/teaching/class/marks.h"

namespace lab {

struct PastMark {
  std::string student;
  std::optional<double> mark;
  std::string source_sha256;
  bool is_overridden = false;
};

struct PastExercise {
  Setup setup;
  std::map<std::string, PastMark> marks;  ///< By the student's key.
};

struct Move {
  std::string time;
  std::string student;
  std::string exercise;
  std::optional<double> before;
  std::optional<double> after;
  std::string cause;
};

struct History {
  std::map<std::string, PastExercise> exercises;  ///< Also those that later runs left out.
  std::vector<Move> moves;                        ///< All, from the first.
};

/// Returns the new moves. An exercise's first marks are none.
std::vector<Move> update_history(History& history, const Run& run, const ClassMarks& marks);

/// "pupil a, blur: 0 -> 10 (changed: answer)".
std::string move_text(const Move& move);

}  // namespace lab
