description: This machine, with the compilers on PATH and those that `offloadlab setup` fetched
toolchains:
  gcc-host: {family: gcc, device: host, path: ["{fetched}/bin"]}
  # No Fortran: Flang 19 to 22 cannot build these programs for a device.
  clang-cpu: {family: llvm, device: cpu-device, languages: [c, cpp], path: ["{fetched}/bin"]}
  gcc-gpu: {family: gcc, path: ["{fetched}/bin"]}
  clang-gpu: {family: llvm, languages: [c, cpp], path: ["{fetched}/cuda/bin", "{fetched}/bin"]}
  nvcc: {family: nvcc, path: ["{fetched}/bin"]}
  nvhpc: {family: nvhpc}
  cray: {family: cray}
