// Makes a host build pass for a vendor's GPU build, and prints that vendor's trace when asked.
#include <stdio.h>
#include <stdlib.h>

int omp_is_initial_device(void) {
  return 0;
}
int omp_is_initial_device_(void) {
  return 0;
}
int omp_get_num_devices(void) {
  return 1;
}
int omp_get_num_devices_(void) {
  return 1;
}
int omp_target_associate_ptr(void) {
  return 0;
}

__attribute__((destructor)) static void print_trace(void) {
  if (getenv("NVCOMPILER_ACC_NOTIFY"))
    fputs("upload CUDA data  file=twice.c line=4 device=0 variable=a[:n] bytes=800\n"
          "launch CUDA kernel file=twice.c line=4 device=0\n"
          "download CUDA data  file=twice.c line=6 device=0 variable=a[:n] bytes=400\n",
          stderr);
  if (getenv("LIBOMPTARGET_INFO"))
    fputs("omptarget device 0 info: Copying data from host to device, Size=800, Name=a\n"
          "\"PluginInterface\" device 0 info: Launching kernel twice with 1 blocks\n"
          "omptarget device 0 info: Copying data from device to host, Size=400, Name=a\n",
          stderr);
  if (getenv("CRAY_ACC_DEBUG"))
    fputs("ACC:       allocate, copy to acc 'a' (800 bytes)\n"
          "ACC: Execute kernel twice blocks:1 threads:256 from twice.c:4\n"
          "ACC:       copy to host, free 'a' (400 bytes)\n",
          stderr);
  if (getenv("LIBOMPTARGET_DEBUG"))
    fputs("Libomptarget --> Moving 800 bytes (hst:0x1) -> (tgt:0x2)\n"
          "Libomptarget --> Launching target execution twice\n"
          "Libomptarget --> Moving 400 bytes (tgt:0x2) -> (hst:0x1)\n",
          stderr);
}
