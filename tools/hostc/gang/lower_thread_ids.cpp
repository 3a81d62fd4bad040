// Writes a thread's ids in terms of its gang, which all lanes share, and its row and column in the gang.
//
//   thread_idx(0), thread_idx(1)    =>    gang(0) * 32 + column(), gang(1)         for 32 lanes along x
//                                   =>    column(), gang(0) * 2 + row()            for 2 rows of a (16, 16) block
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

using Ids = std::array<Value*, 3>;

class Lowering {
 public:
  Lowering(Function& kernel, const Gang& gang)
      : builder_(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()), gang_(gang) {}

  // Counted from the gang's first axis.
  Ids ids() {
    if (gang_.layout == Gang::Layout::kAlongX) {
      Value* piece = gang_index(0, gang_.extent(0), gang_.width());
      return {combine(piece, gang_.width(), lane_in_gang(builder_, gang_)), gang_index(1, gang_.extent(1), 1),
              gang_index(2, gang_.extent(2), 1)};
    }
    Value* index = gang_index(0, gang_.block[0] * gang_.block[1] * gang_.block[2], gang_.width());
    if (!gang_.knows_block() || gang_.extent(0) % gang_.columns != 0) {
      Value* thread = combine(index, gang_.width(), lane_in_gang(builder_, gang_));
      return with_line(builder_.CreateURem(thread, extent(0)), builder_.CreateUDiv(thread, extent(0)));
    }
    Value* row = combine(index, gang_.rows, call(builder_, Primitive::kRow, std::nullopt, gang_.rows));
    Value* rows_in_line = builder_.getInt32(gang_.extent(0) / gang_.columns);
    Value* column = call(builder_, Primitive::kColumn, std::nullopt, gang_.columns);
    return with_line(combine(builder_.CreateURem(row, rows_in_line), gang_.columns, column),
                     builder_.CreateUDiv(row, rows_in_line));
  }

  Value* lane_in_warp(const Ids& ids) {
    if (gang_.lockstep) return lane_in_gang(builder_, gang_);
    Value* line = builder_.CreateAdd(builder_.CreateMul(ids[2], extent(1)), ids[1]);
    return builder_.CreateAnd(builder_.CreateAdd(builder_.CreateMul(line, extent(0)), ids[0]), kWarpSize - 1);
  }

 private:
  Value* extent(unsigned axis) {
    return gang_.knows_block() ? builder_.getInt32(gang_.extent(axis)) : call(builder_, Primitive::kBlockDim, axis);
  }

  Value* gang_index(unsigned axis, uint32_t threads, unsigned step) {
    return call(builder_, Primitive::kGang, axis, gang_.knows_block() ? divideCeil(threads, step) : 0);
  }

  Value* combine(Value* high, unsigned radix, Value* low) {
    return builder_.CreateAdd(builder_.CreateMul(high, builder_.getInt32(radix), "", true, true), low, "", true, true);
  }

  Ids with_line(Value* x, Value* line) {
    if (gang_.extent(2) == 1) return {x, line, builder_.getInt32(0)};
    return {x, builder_.CreateURem(line, extent(1)), builder_.CreateUDiv(line, extent(1))};
  }

  Builder builder_;
  const Gang& gang_;
};

}  // namespace

void lower_thread_ids(Function& kernel, const Gang& gang) {
  Lowering lowering(kernel, gang);
  const Ids ids = lowering.ids();
  Value* lane = lowering.lane_in_warp(ids);
  for (CallInst* id : calls_of(kernel, Primitive::kLane)) replace(id, lane);
  for (CallInst* id : calls_of(kernel, Primitive::kThreadIdx)) replace(id, ids.at(axis_of(id) - gang.first_axis()));
}

}  // namespace gpushim::hostc
