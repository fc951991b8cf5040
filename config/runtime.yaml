# What holds for every compiler family. A family's own options come after these.
options:
  - when: {device: [gpu, cpu-device]}
    env: {OMP_TARGET_OFFLOAD: MANDATORY}
  - when: {device: gpu, vendor: nvidia}
    recorders: [cupti]
  - when: {device: [host, cpu-device]}
    env: {OMP_PLACES: cores, OMP_PROC_BIND: spread}
  - when: {device: host, memory: [usm, managed, zero-copy]}
    unsupported: the host has only one memory
  - when: {device: cpu-device, memory: [managed, zero-copy]}
    unsupported: needs a GPU driver's allocator
  - when: {vendor: intel, memory: [managed, zero-copy]}
    unsupported: not defined for Intel GPUs
  # With XNACK on, an MI300A turns maps into zero-copy, and the baseline is no longer explicit.
  - when: {vendor: amd, memory: [mapped, zero-copy]}
    env: {HSA_XNACK: "0"}
  - when: {vendor: amd, memory: [usm, managed]}
    env: {HSA_XNACK: "1"}

# Inherited variables that would trace a timed launch, or change its memory mode or its device.
unset:
  - CRAY_ACC_DEBUG
  - CRAY_ACC_DEBUG_FILE
  - CRAY_ACC_USE_UNIFIED_MEM
  - CUDA_INJECTION64_PATH
  - GOMP_DEBUG
  - LIBOMPTARGET_DEBUG
  - LIBOMPTARGET_DEVICETYPE
  - LIBOMPTARGET_INFO
  - LIBOMPTARGET_KERNEL_TRACE
  - LIBOMPTARGET_PLUGIN_PROFILE
  - MALLOC_PERTURB_
  - NV_ACC_NOTIFY
  - NV_ACC_TIME
  - NVCOMPILER_ACC_NOTIFY
  - NVCOMPILER_ACC_TIME
  - OFFLOADLAB_RECORDING
  - OMP_DEFAULT_DEVICE
  - OMP_TARGET_OFFLOAD
  - OMP_TOOL_LIBRARIES
  - OMPX_APU_MAPS
  - PGI_ACC_NOTIFY
  - PGI_ACC_TIME

# What a runtime prints when it ends a program that asks for something it lacks. The case is
# `unsupported`. In each list the first match wins, case is ignored, and \1 is the first group.
refusals:
  - pattern: (Required "unified_shared_memory" is not supported)
    reason: 'its runtime says: \1'

# Why a program crashed, by what its runtime printed.
failures:
  - pattern: out of host memory
    reason: out of host memory
  - pattern: out of memory|OUT_OF_MEMORY|OUT_OF_RESOURCES
    reason: out of device memory
  - pattern: illegal (memory access|address)|memory access fault
    reason: illegal address on the device
  - pattern: CUDA_ERROR_LAUNCH_FAILED|unspecified launch failure
    reason: a kernel failed, often from an invalid pointer
  - pattern: partially present|explicit extension not allowed
    reason: an array is only partly present on the device
  - pattern: not found (in present table|on device)|does not exist for host address
    reason: an array is not present on the device
  - pattern: Error placing variable
    reason: an array overlaps one that is already on the device
  - pattern: does not support unified shared memory
    reason: the device does not support unified shared memory
  - pattern: No images found compatible|no kernel image is available
    reason: no device that this binary was built for
  - pattern: >-
      Could not run target region on device|OMP_TARGET_OFFLOAD is set to MANDATORY, but|no
      (CUDA|ROCm)-capable device|CUDA_ERROR_NO_DEVICE|driver version is insufficient
    reason: no usable device
  - pattern: "OMP: Error #15"
    reason: two OpenMP runtimes were loaded; look for another one on LD_LIBRARY_PATH or in LD_PRELOAD
  - pattern: Copying data (to|from) device failed
    reason: a copy between host and device failed

# Faults of the machine. They are never stored as a result: the case is `not_run` until the next run.
faults:
  - pattern: No space left on device|Disk quota exceeded
    reason: the disk is full
  - pattern: Stale file handle|Input/output error
    reason: the file system failed
  - pattern: uncorrectable ECC|ECC_UNCORRECTABLE|fallen off the bus
    reason: the GPU reported a hardware fault
  - pattern: "srun: error: (Unable to|Node failure|Application launch failed)|\\*\\*\\* (STEP|JOB) .* CANCELLED"
    reason: Slurm could not run the launch
  - pattern: 'error while loading shared libraries: ([^:\s]+)'
    reason: '\1 cannot be loaded on this machine'
  - pattern: version `(GLIBC[^']+)' not found
    reason: 'this machine''s libraries are older than \1'
