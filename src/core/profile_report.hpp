// What a profile has measured: totals for the report, and a trace in Chrome's format.
#pragma once

#include <map>
#include <string>

#include "support/files.hpp"

namespace gpushim::profile {

struct Span {
  std::string category;  // "kernel", "copy", "compile" or "range"
  std::string name;
  std::string track;  // a stream or a thread
  std::size_t bytes = 0;
  double start = 0;  // microseconds
  double duration = 0;
};

class Report {
 public:
  // With a rank, that goes before the name's extension.
  void open_trace(std::string path);

  void add(const Span& span);

  // Ends the trace, and gives the table of totals.
  std::string finish();

 private:
  struct Total {
    std::size_t calls = 0;
    std::size_t bytes = 0;
    double duration = 0;
  };

  void trace(const Span& span);
  void write_out();

  std::map<std::string, std::map<std::string, Total>> totals_;
  std::map<std::string, std::size_t> tracks_;
  std::string path_;
  int rank_ = 0;
  Descriptor file_;
  std::string unwritten_;
};

}  // namespace gpushim::profile
