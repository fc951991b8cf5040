# What `offloadlab setup` fetches where the machine lacks it. Debian packages are unpacked, not
# installed, along with those of their dependencies that the machine lacks.
debian:
  # GCC finds its parts relative to itself, so all of them are unpacked side by side.
  gcc:
    - gcc-12
    - cpp-12
    - libgcc-12-dev
    - g++-12 # for nvcc
    - libstdc++-12-dev
    - gfortran-12
    - libgfortran-12-dev
    - libgfortran5
    - libquadmath0
    - libgomp1
    - libgomp-plugin-nvptx1
    - gcc-12-offload-nvptx
    - nvptx-tools
  clang:
    - clang-19
    - clang-tools-19
    - libclang-common-19-dev
    - libclang-cpp19
    - libllvm19
    - llvm-19-linker-tools
    - libomp-19-dev
    - libomp5-19
  # For Fortran on the CPU as a device. It has no runtime for GPUs.
  flang-22:
    - flang-22
    - libflang-22-dev
    - libmlir-22
    - clang-22 # links the device's image
    - clang-tools-22
    - libclang-common-22-dev
    - libclang-cpp22
    - libllvm22
    - llvm-22
    - llvm-22-linker-tools
    - liboffload-22
    - liboffload-22-dev
    - libomp-22-dev
    - libomp5-19
  slurm: [slurmctld, slurmd, slurm-client, slurm-wlm-basic-plugins, munge]
  make: [make]
  modules: [environment-modules]
conda-forge:
  # Version 12: with CUDA 13's tools, Clang 19 links programs that then fail on the GPU.
  cuda:
    - cuda-nvcc-tools 12.6.*
    - cuda-nvvm-impl 12.6.*
    - cuda-cudart-dev 12.6.*
    - cuda-nvcc-impl 12.6.*
  # For the tracer, with the headers that CUPTI's own include.
  cupti:
    - cuda-cupti-dev 12.6.*
    - cuda-cudart-dev 12.6.*
    - cuda-crt-dev_{platform} 12.6.*
# Only with --intel. The versions must match: a newer ifx on this runtime gives wrong answers.
intel:
  conda-forge: [dpcpp_impl_linux-64 ==2025.3.2, intel-opencl-rt ==2025.3.2]
  # Without its dependencies, which would bring another GCC.
  bare: [ifx_impl_linux-64 ==2025.3.2]
  # Intel's own. conda-forge's packages lack the offloading runtime.
  wheels:
    - url: https://files.pythonhosted.org/packages/91/99/5ee1e9ae85ed3d10517d17d5a3a924fecc15b116385045a0a89eb2d5bc82/intel_openmp-2025.3.2-py2.py3-none-manylinux_2_28_x86_64.whl
      sha256: 2de5f12fb282e7e275723539cba335ce1831e533f94b1c484062569e1bc57399
    - url: https://files.pythonhosted.org/packages/e5/de/6c3c2576303e8296e485c9ed3ba664ee07b409ecdf21f4645247e0b9e0af/intel_fortran_rt-2025.3.2-py2.py3-none-manylinux_2_28_x86_64.whl
      sha256: 0fc0884129211b3cf4dff594963f15a08ffa32e18c8b14b6969d0a65dec16704
