description: A borrowed machine with an NVIDIA A100, H100 or H200, reached with a kit
# Not all of `local`: a kit carries each toolchain's libraries, and Flang's are large and Intel's proprietary.
toolchains:
  gcc-host: {family: gcc, device: host, path: ["{fetched}/bin"]}
  clang-cpu: {family: llvm, device: cpu-device, languages: [c, cpp], path: ["{fetched}/bin"]}
  gcc-gpu: {family: gcc, path: ["{fetched}/bin"]}
  clang-gpu: {family: llvm, languages: [c, cpp], path: ["{fetched}/cuda/bin", "{fetched}/bin"]}
  nvcc: {family: nvcc, path: ["{fetched}/bin"]}
  nvhpc: {family: nvhpc}
  cray: {family: cray}
gpu:
  arch: [sm_80, sm_90]
# Managed memory can hang a card that you cannot reset.
exclude_memory: [managed]
