/* Opens the library by its path, without its headers, compiles a file, closes it, and does all that again. */
#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>

int main(int argc, char** argv) {
  for (int round = 0; round < 2 && argc == 3; ++round) {
    void* library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) return puts(dlerror()), 1;
    int (*compile)(const char*, const char* const*, size_t, void**) = NULL;
    int (*get_kernel)(void*, const char*, void**) = NULL;
    const char* (*last_error)(void) = NULL;
    *(void**)&compile = dlsym(library, "gpushim_module_compile_file");
    *(void**)&get_kernel = dlsym(library, "gpushim_module_get_kernel");
    *(void**)&last_error = dlsym(library, "gpushim_last_error");
    void* module = NULL;
    void* kernel = NULL;
    if (compile(argv[2], NULL, 0, &module) != 0 || get_kernel(module, "scale", &kernel) != 0) {
      return puts(last_error()), 1;
    }
    puts("found scale");
    dlclose(library);
  }
  return 0;
}
