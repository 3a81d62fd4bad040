// A kernel of kernels.cu with its data, and a plain OpenMP loop that computes the same.
#pragma once

#include <gpushim/gpushim.h>

#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace bench {

using Argument = std::variant<int, float, double, std::vector<int>, std::vector<float>, std::vector<double>>;

struct Problem {
  std::string kernel;
  std::string size;
  gpushim_dim3 grid;
  gpushim_dim3 block;
  std::vector<Argument> arguments;                // the last is the result
  std::function<void(void* const* arrays)> loop;  // gets the arguments that are arrays
  bool streams = false;                           // has no barrier, and little to do but move memory
};

// Each makes its data when called, so that only one problem is in memory at a time.
std::vector<std::pair<std::string, std::function<Problem()>>> problems();

// One way to run a problem, with its own copy of the arrays.
class Contender {
 public:
  virtual ~Contender() = default;
  virtual void run() = 0;
  virtual void read_result(void* to, size_t bytes) = 0;
};

// Null if `folder` has no PoCL.
std::unique_ptr<Contender> make_pocl(const std::string& folder, const std::string& source, const Problem& problem);

// Calls scalar(value) or array(data, bytes).
template <class Scalar, class Array>
void for_each_argument(const Problem& problem, Scalar scalar, Array array) {
  for (const Argument& argument : problem.arguments) {
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (std::is_arithmetic_v<T>) {
            scalar(value);
          } else {
            array(static_cast<const void*>(value.data()), value.size() * sizeof value[0]);
          }
        },
        argument);
  }
}

}  // namespace bench
