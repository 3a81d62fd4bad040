#include "core/recording.hpp"

#include <algorithm>
#include <cstring>

#include "support/bytes.hpp"

namespace gpushim {
namespace {

struct Shape {
  gpushim_dim3 grid;
  gpushim_dim3 block;
  std::uint64_t shared_bytes;
};

constexpr std::size_t kShapeWords = sizeof(Shape) / 8;
constexpr std::size_t kMaxWords = kShapeWords + backend::kMaxParameterBytes / 8 + GPUSHIM_MAX_ARGS;

}  // namespace

void Recording::add(const Launchable& kernel, const backend::Launch& launch) {
  const std::size_t begin = items_.empty() ? 0 : items_.back().end;
  if (words_.size() < begin + kMaxWords) [[unlikely]]
    words_.resize(2 * begin + kMaxWords);
  std::uint64_t* word = words_.data() + begin;
  const Shape shape{launch.grid, launch.block, launch.shared_bytes};
  std::memcpy(word, &shape, sizeof shape);
  word += kShapeWords;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const std::size_t bytes = kernel.parameters[i].size;
    if (bytes <= 8) {
      std::memcpy(word++, launch.values[i], 8);  // a pack pads with zeros
    } else {
      word[(bytes - 1) / 8] = 0;
      std::memcpy(word, launch.values[i], bytes);
      word += divide_up(bytes, 8);
    }
  }
  items_.push_back({kernel, begin, static_cast<std::size_t>(word - words_.data())});
  hash_ = std::rotl(hash_ * 0x9E3779B97F4A7C15, 23) + reinterpret_cast<std::uintptr_t>(kernel.code);
}

void Recording::clear() {
  items_.clear();
  hash_ = 0;
}

backend::Launch Recording::launch(std::size_t index, Values& values) const {
  const Item& item = items_[index];
  Shape shape{};
  std::memcpy(&shape, &words_[item.begin], sizeof shape);
  for (std::size_t i = 0, word = item.begin + kShapeWords; const Parameter& parameter : item.kernel.parameters) {
    values[i++] = &words_[word];
    word += divide_up(parameter.size, 8);
  }
  return {shape.grid, shape.block, static_cast<std::uint32_t>(shape.shared_bytes), values.data()};
}

bool Recording::has_kernels_of(const Recording& other) const {
  return std::ranges::equal(items_, other.items_,
                            [](const Item& a, const Item& b) { return a.kernel.code == b.kernel.code; });
}

bool Recording::agrees(const Recording& other, std::size_t index) const {
  const Item& item = items_[index];
  return std::equal(&words_[item.begin], words_.data() + item.end, &other.words_[item.begin]);
}

}  // namespace gpushim
