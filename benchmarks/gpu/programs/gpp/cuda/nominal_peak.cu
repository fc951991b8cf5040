// The data sheet's FP64 peak without tensor cores, from what the card says of itself.
#include "gpu.cuh"

#include "fp64_peak.h"

static int attribute(cudaDeviceAttr name) {
  int value;
  require_success(cudaDeviceGetAttribute(&value, name, 0));
  return value;
}

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  start_device();
  const double peak = fp64_peak_gflops(
      attribute(cudaDevAttrComputeCapabilityMajor), attribute(cudaDevAttrComputeCapabilityMinor),
      attribute(cudaDevAttrMultiProcessorCount), attribute(cudaDevAttrClockRate));
  if (!peak)
    refuse("the FP64 rate of this compute capability is not in fp64_peak.h");
  report_value("nominal_flops", peak, "GFLOP/s");
  report_check(0, 0);
}
