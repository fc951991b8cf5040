// The names of kernels. Flang tells the runtime no place for a target region, and no compiler does
// without -g, but a kernel is always named for its function and line.
#pragma once

// `images` is what a program or library gives to __tgt_register_lib.
void kernels_register(const void *images);
// `kernel` is what a target region gives to __tgt_target_kernel. Null if its name is not known.
const char *kernel_name(const void *kernel);
