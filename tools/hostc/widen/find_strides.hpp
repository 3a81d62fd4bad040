#pragma once

#include "gang/gang.hpp"

namespace gpushim::hostc {

// What find_strides() found out about an address or a branch's condition: if all the guards hold, its value in each
// row starts at first(row) and grows by stride() from one column to the next. None of these vary between lanes.
class Strided {
 public:
  static std::optional<Strided> of(Value* value, const Gang& gang);

  Value* original() const { return marker_->getArgOperand(0); }
  Value* stride() const { return marker_->getArgOperand(1); }
  Value* first(unsigned row) const { return marker_->getArgOperand(2 + row); }
  auto guards() const { return drop_begin(marker_->args(), 2 + rows_); }

 private:
  Strided(CallInst* marker, unsigned rows) : marker_(marker), rows_(rows) {}

  CallInst* marker_;
  unsigned rows_;
};

// The region's control flow must be simplified.
void find_strides(Function& region, const Gang& gang);

}  // namespace gpushim::hostc
