// The CUDA runtime's ways to run a time step of axpy kernels. Streams and graphs are the runtime's, as void*.
#pragma once

namespace bench {

struct Axpy {
  int n;
  double a;
  const double* x;
  double* y;
};

// With <<<>>>.
void launch_usually(const Axpy& call, void* stream);

// Captures that many launches, and gives the executable graph. With `programmatic`, each kernel may be scheduled before
// the last has ended, and waits for it by itself.
void* capture(const Axpy& call, int launches, bool programmatic, void* stream);

}  // namespace bench
