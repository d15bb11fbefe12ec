#include "rubrics/shared/convolution/convolution.h"
#include "rubrics/shared/filters/reads.h"

namespace lab::filters {
namespace {

const Registration kConvolution(convolution_exercise(
    {
        .measures = {loads_per_pixel("The 7 x 7 mask needs 49 pixels. Are its weights loaded from global memory too? "
                                     "In a __constant__ array they cost no global load.")},
    },
    "prewitt"));

}  // namespace
}  // namespace lab::filters
