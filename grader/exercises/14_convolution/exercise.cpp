#include "grader/filters/convolution.h"
#include "grader/filters/reads.h"

namespace lab::filters {
namespace {

const Registration kConvolution(convolution_exercise(
    {
        .folder = "14_convolution",
        .title = "Masks, borders and constant memory",
        .entry_point = "your_convolution",
        .thresholds = {{loads_per_pixel(
                            "The 7 x 7 mask needs 49 pixels. Are its weights loaded from global memory too? "
                            "In a __constant__ array they cost no global load."),
                        73}},
    },
    {.default_mask = "prewitt"}));

}  // namespace
}  // namespace lab::filters
