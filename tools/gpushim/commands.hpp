// The subcommands, once their arguments are parsed. Each throws on failure.
#pragma once

#include <string>
#include <vector>

namespace gpushim::command {

// False if the report holds an error, such as a back end that could not be loaded.
bool info(bool as_json);

struct PackRequest {
  std::string source;
  std::string output;
  std::vector<std::string> headers;
  std::string symbol;
  std::string depfile;
  std::vector<std::string> targets;
  std::vector<std::string> blocks;
  std::vector<std::string> options;  // as gpushim_module_compile takes them
  unsigned jobs = 0;
  bool quiet = false;
};
void pack(const PackRequest& request);

void inspect(const std::string& path, bool as_json);

void show_cache();
void clear_cache();

}  // namespace gpushim::command
