description: This machine, with the compilers on PATH and those that `offloadlab setup` fetched
toolchains:
  gcc-host: {family: gcc, device: host, path: ["{fetched}/bin"]}
  clang-cpu: {family: llvm, device: cpu-device, languages: [c, cpp], path: ["{fetched}/bin"]}
  flang-cpu: {family: llvm, device: cpu-device, languages: [fortran], path: ["{fetched}/flang/bin"]}
  intel-cpu: {family: intel, device: cpu-device, path: ["{fetched}/intel/bin"]}
  gcc-gpu: {family: gcc, path: ["{fetched}/bin"]}
  clang-gpu: {family: llvm, languages: [c, cpp], path: ["{fetched}/cuda/bin", "{fetched}/bin"]}
  nvcc: {family: nvcc, path: ["{fetched}/bin"]}
  nvhpc: {family: nvhpc}
  cray: {family: cray}
