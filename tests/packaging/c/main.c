/* Prints what the kernel makes of 14. With an argument it compiles that file, and with none it loads its bundle. */
#include <gpushim/gpushim.h>
#include <stdio.h>

#ifndef NO_BUNDLE
#include "scale_bundle.h"
#endif

int main(int argc, char** argv) {
  const gpushim_dim3 one = {1, 1, 1};
  gpushim_module module = NULL;
  gpushim_kernel kernel = NULL;
  gpushim_kernel_args args;
  void* address = NULL;
  int value = 14;
  if (argc > 1) gpushim_check(gpushim_module_compile_file(argv[1], NULL, 0, &module));
#ifndef NO_BUNDLE
  if (argc == 1) gpushim_check(gpushim_module_load(scale_bundle_data(), scale_bundle_size(), &module));
#endif
  gpushim_check(gpushim_module_get_kernel(module, "scale", &kernel));
  gpushim_check(gpushim_malloc(sizeof value, NULL, &address));
  gpushim_check(gpushim_copy(address, &value, sizeof value, NULL));
  gpushim_args_init(&args);
  gpushim_args_ptr(&args, address);
  gpushim_check(gpushim_launch(kernel, one, one, 0, NULL, &args));
  gpushim_check(gpushim_copy(&value, address, sizeof value, NULL));
  printf("%d\n", value);
  return 0;
}
