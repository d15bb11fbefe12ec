// All of the phantom but its clavicles, its nodule and its noise.
#pragma once

#include "grader/exercise/random.h"
#include "rubrics/shared/phantom/film.h"

namespace lab::chest {

struct Anatomy {
  Film film;
  std::vector<bool> lungs;
};

/// `height` is the lungs', from apex to base, in half-widths.
Anatomy paint_anatomy(Random& random, const Frame& frame, double height);

}  // namespace lab::chest
