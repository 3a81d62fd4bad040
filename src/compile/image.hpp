// Images that users bring: checked against their length, which drivers do not take, and read for their kernels.
#pragma once

#include <string>
#include <string_view>

#include "compile/limits.hpp"
#include "support/program.hpp"

namespace gpushim {

// An image or a bundle. A file that does not start as one is refused before the rest is read.
std::string read_image_file(const std::string& path);

// Tells the format by its first bytes. Throws GPUSHIM_ERROR_INVALID_IMAGE for one that is unknown or damaged.
Program read_image(std::string image);

// Each gives a program without its image.
Program describe_ptx(std::string_view ptx);
Program describe_cubin(std::string_view cubin);
Program describe_fatbin(std::string_view fatbin);
Program describe_code_object(std::string_view code);
Program describe_offload_bundle(std::string_view bundle);

}  // namespace gpushim
