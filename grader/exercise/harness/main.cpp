// The main function of the student's process: for each job file named, call the entry point and write a reply.
// The same object links against the emulator and against NVIDIA's runtime.
#include <cstdio>

#include "grader/exercise/harness/serve.h"

int main(int argc, char** argv) {
  // What the student prints just before a crash is what they most want to see.
  (void)std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (int i = 1; i < argc; ++i) lab::serve(argv[i], lab::call_once);
}
