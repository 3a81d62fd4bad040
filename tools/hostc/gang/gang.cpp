#include "gang/gang.hpp"

#include <bit>

#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

constexpr unsigned kMostRows = 8;

bool reads_y_or_z(Function& kernel) {
  return any_of(calls_of(kernel, Primitive::kThreadIdx), [](const CallInst* id) { return axis_of(id) != 0; });
}

// The lanes that one register has for the data that the kernel mostly moves and computes.
unsigned register_lanes(Function& kernel, const Cpu& cpu) {
  int balance = 0;
  for (const Instruction& instruction : instructions(kernel)) {
    Type* type = instruction.getType();
    if (!type->isFloatingPointTy() && !isa<LoadInst>(instruction)) continue;
    if (!type->isPointerTy()) balance += type->getScalarSizeInBits() >= 64 ? 2 : -1;
  }
  return cpu.vector_bytes / (balance > 0 ? 8 : 4);
}

// Several registers to a value share the scalar work and hide latency, until the values no longer fit.
unsigned registers_per_value(Function& kernel) {
  const auto work = count_if(instructions(kernel), [](const Instruction& instruction) {
    return instruction.getType()->isFloatingPointTy() || address_of(&instruction) != nullptr;
  });
  if (work > 60) return work <= 200 ? 2 : 1;
  // A recurrence in a loop waits on itself, whereas a stencil loses on each partly active gang at an edge.
  const auto is_recurrence = [](const PHINode* phi) {
    return phi->getType()->isFloatingPointTy() && is_contained(phi->blocks(), phi->getParent());
  };
  if (any_of(all<PHINode>(kernel), is_recurrence)) return 8;
  return reads_y_or_z(kernel) && calls_of(kernel, Primitive::kBarrier).empty() ? 2 : 4;
}

SmallVector<Gang, 2> warps(Function& kernel, Gang gang, unsigned lanes) {
  gang.columns = kWarpSize;
  if (gang.knows_block()) {
    const uint32_t line = gang.extent(0);
    if (line % kWarpSize == 0 || gang.extent(1) * gang.extent(2) == 1) return {gang};
    if (const unsigned piece = 1U << std::countr_zero(line); piece * kMostRows >= kWarpSize) gang.columns = piece;
  } else if (reads_y_or_z(kernel)) {
    gang.columns = std::clamp(lanes * 2, 8U, 16U);
  } else {
    Gang rare = gang;
    rare.layout = Gang::Layout::kLinear;
    rare.compact = true;
    return {gang, rare};
  }
  gang.layout = Gang::Layout::kLinear;
  gang.rows = kWarpSize / gang.columns;
  return {gang};
}

// Prefers a shape that leaves no lane empty.
void fit_to_block(Gang& gang, unsigned lanes) {
  const unsigned width = gang.columns;
  const uint32_t line = gang.extent(0);
  const uint32_t lines = gang.extent(1) * gang.extent(2);
  if (line >= 2 * width || (line > width && line > kWarpSize)) {
    if (const unsigned piece = 1U << std::countr_zero(line); piece >= lanes) gang.columns = std::min(piece, width);
    return;
  }
  gang.columns = line;
  gang.rows = std::clamp(width / line, 1U, kMostRows);
  while (lines % gang.rows != 0) --gang.rows;
  if (gang.rows > 1) gang.layout = Gang::Layout::kLinear;
}

}  // namespace

SmallVector<Gang, 2> choose_gangs(Function& kernel, const BlockSize& block, const Cpu& cpu) {
  Gang gang{.block = block, .lockstep = needs_lockstep(kernel)};
  const unsigned lanes = register_lanes(kernel, cpu);
  if (gang.lockstep) return warps(kernel, gang, lanes);
  gang.columns = std::min(lanes * registers_per_value(kernel), kWarpSize);
  if (gang.knows_block()) {
    fit_to_block(gang, lanes);
  } else if (reads_y_or_z(kernel)) {
    gang.columns = std::min(gang.columns, 16U);  // such blocks often have short lines
  }
  return {gang};
}

std::array<Gang, 2> narrower_gangs(Function& kernel, const BlockSize& block, const Cpu& cpu) {
  Gang narrow{.block = block, .columns = register_lanes(kernel, cpu)};
  if (narrow.knows_block()) fit_to_block(narrow, narrow.columns);
  return {narrow, Gang{.block = block}};
}

Value* lane_in_gang(Builder& builder, const Gang& gang) {
  Value* column = call(builder, Primitive::kColumn, std::nullopt, gang.columns);
  if (gang.rows == 1) return column;
  Value* row = call(builder, Primitive::kRow, std::nullopt, gang.rows);
  return builder.CreateNUWAdd(builder.CreateNUWMul(row, builder.getInt32(gang.columns)), column);
}

}  // namespace gpushim::hostc
