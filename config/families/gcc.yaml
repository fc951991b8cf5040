title: GCC
version_pattern: '^(?:GNU Fortran|\S+) \((?!IFX|IFORT|ICC|aka ).*?\) (\d+\.\d+\.\d+)'
compilers: {c: gcc, cpp: g++, fortran: gfortran}
devices: [gpu, host]
vendors: [nvidia, amd]
install_hint: run `offloadlab setup`, or load a GCC that was built with offloading
runtime_libraries: [libgomp.so]
plugins: [libgomp-plugin-nvptx.so.1, libgomp-plugin-gcn.so.1]
options:
  - flags: [-O3, -g, -fopt-info-optimized-omp]
  - {when: {model: openmp}, flags: [-fopenmp]}
  - {when: {model: openacc}, flags: [-fopenacc]}
  - {when: {floating_point: fast}, flags: [-ffast-math]}
  - {when: {device: host}, flags: [-foffload=disable]}
  - when: {device: gpu}
    link_flags: [-foffload-options=-lm, -no-pie]
  # A reduction of several variables takes a 16-byte atomic.
  - {when: {vendor: nvidia}, link_flags: [-foffload-options=nvptx-none=-latomic]}
  - {when: {vendor: nvidia}, flags: [-foffload=nvptx-none]}
  # GCC makes PTX, which the driver compiles for the GPU that it finds. sm_80 is GCC 12's newest.
  - {when: {vendor: nvidia, arch: "sm_7[02]"}, flags: [-foffload-options=nvptx-none=-misa=sm_70]}
  - {when: {vendor: nvidia, arch: sm_75}, flags: [-foffload-options=nvptx-none=-misa=sm_75]}
  - when: {vendor: nvidia, arch: ["sm_[89]?", "sm_1??"]}
    flags: [-foffload-options=nvptx-none=-misa=sm_80]
  - when: {vendor: amd}
    flags: [-foffload=amdgcn-amdhsa, "-foffload-options=amdgcn-amdhsa=-march={arch}"]
  - {when: {memory: usm}, flags: [-DREQUIRE_USM]}
  # Version 12 refuses the directive; 13 and 14 accept it and then run on the host.
  - {when: {memory: usm, before: "15"}, unsupported: GCC has USM from version 15}
