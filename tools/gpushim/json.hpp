#pragma once

#include <iostream>
#include <nlohmann/json.hpp>

namespace gpushim::command {

using Json = nlohmann::ordered_json;

// Paths and logs need not be UTF-8.
inline void print_json(const Json& value) {
  std::cout << value.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace gpushim::command
