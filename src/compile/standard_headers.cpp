#include "compile/standard_headers.hpp"

#include <span>

namespace gpushim {

std::span<const EmbeddedFile> standard_header_files();

std::vector<EmbeddedFile> standard_headers() {
  // Other names for those files, and headers whose contents every compiler has built in.
  std::vector<EmbeddedFile> headers = {
      {"cassert", "#include <assert.h>\n"},
      {"cfloat", "#include <float.h>\n"},
      {"climits", "#include <limits.h>\n"},
      {"cstdlib", "#include <cstddef>\n#include <cmath>\n"},
      {"cstring", "#include <cstddef>\nnamespace std { using ::memcpy; using ::memset; }\n"},
      {"cuda.h", "#include <stddef.h>\n#include <stdint.h>\n"},
      {"cuda_runtime_api.h", ""},
      {"device_atomic_functions.h", ""},
      {"device_functions.h", ""},
      {"device_launch_parameters.h", ""},
      {"initializer_list", ""},
      {"inttypes.h", "#include <stdint.h>\n"},
      {"math_functions.h", "#include <math.h>\n"},
      {"new", ""},
      {"stdbool.h", ""},
      {"stdio.h", "#include <stddef.h>\n"},
      {"stdlib.h", "#include <stddef.h>\n"},
      {"string.h", "#include <stddef.h>\n"},
      {"sys/types.h",
       "#include <stddef.h>\ntypedef unsigned short ushort;\ntypedef unsigned int uint;\n"
       "typedef unsigned long ulong;\ntypedef long ssize_t;\n"},
      {"vector_functions.h", ""},
      {"vector_types.h", ""},
  };
  const auto files = standard_header_files();
  headers.append_range(files);
  return headers;
}

}  // namespace gpushim
