// Takes away the system calls that namespaces do not contain, and that no compiler or CUDA program needs.
#pragma once

namespace lab {

/// For this process and all that it starts. Throws LabError.
void install_filter();

}  // namespace lab
