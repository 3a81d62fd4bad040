// Loads and stores, in the cheapest form that the address's stride allows. The stride's guards are known to hold.
//
//   load float, stride 4              =>    load <32 x float>, under the mask if there is one
//   load float, stride 0              =>    one load and a splat
//   load <2 x double>, stride 16      =>    load <64 x double>, and a shuffle for each field
//   load float, any other address     =>    32 loads, or a gather instruction
#include <llvm/Analysis/VectorUtils.h>

#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

// A row that is read with gaps is still read as vectors if at least this share of the elements is wanted.
constexpr int64_t kWidestStep = 4;

struct Shape {
  Shape(const Lanes& lanes, Instruction* access)
      : type(getLoadStoreType(access)),
        element(type->getScalarType()),
        element_bytes(static_cast<int64_t>(bytes_of(*access->getModule(), element))),
        fields(static_cast<int>(field_types(type).size())),
        alignment(commonAlignment(getLoadStoreAlignment(access), element_bytes)),
        strided(Strided::of(address_of(access), lanes.gang)),
        in_scratch(is_in_scratch(strided ? strided->original() : address_of(access))) {
    const DataLayout& layout = access->getModule()->getDataLayout();
    is_plain = element->isSingleValueType() &&
               layout.getTypeSizeInBits(element) == layout.getTypeAllocSizeInBits(element) && !access->isAtomic() &&
               (in_scratch || !access->isVolatile());
    const auto* stride = strided ? dyn_cast<ConstantInt>(strided->stride()) : nullptr;
    if (!is_plain || !stride || stride->getSExtValue() % element_bytes != 0) return;
    const int64_t elements = stride->getSExtValue() / element_bytes;
    const bool readable =
        elements <= 1 ? elements >= -1 : elements >= fields && elements <= kWidestStep * fields && elements <= 8;
    if (elements == fields || (elements == -1 && fields == 1) || (isa<LoadInst>(access) && readable))
      step = static_cast<int>(elements);
  }

  Type* type;
  Type* element;
  int64_t element_bytes;
  int fields;
  Align alignment;
  std::optional<Strided> strided;
  bool in_scratch;
  bool is_plain;
  std::optional<int> step;  // in elements from lane to lane, if rows are moved as vectors
};

Value* concatenate(Builder& builder, ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors[0] : concatenateVectors(builder, vectors);
}

class Access : Shape {
 public:
  Access(Lanes& lanes, Instruction* access, Value* mask)
      : Shape(lanes, access),
        lanes_(lanes),
        builder_(lanes.builder),
        access_(access),
        mask_(mask),
        columns_(static_cast<int>(lanes.gang.columns)),
        width_(lanes.gang.width()) {}

  Fields load() {
    if (!step) return uses_gathers() ? gather() : deinterleave(load_each_lane(), fields);
    if (*step >= 2) return deinterleave(load_rows(0, *step), *step);
    Fields result;
    for (int field = 0; field < fields; ++field) result.push_back(load_rows(field, *step));
    return result;
  }

  void store(const Fields& values) {
    if (!step && uses_gathers()) return scatter(values);
    Value* flat = interleave(values);
    if (!step) return store_each_lane(flat);
    const int length = columns_ * fields;
    for (unsigned row = 0; row < lanes_.gang.rows; ++row) {
      Value* part = builder_.CreateShuffleVector(flat, createSequentialMask(row * length, length, 0));
      if (*step < 0) part = builder_.CreateVectorReverse(part);
      Value* address = row_address(row, 0);
      if (lanes_.is_full(mask_)) {
        builder_.CreateAlignedStore(part, address, alignment);
      } else if (in_scratch) {
        // Nobody else writes here, and putting back the old elements is quicker than a masked store.
        Value* old = builder_.CreateAlignedLoad(part->getType(), address, alignment);
        builder_.CreateAlignedStore(builder_.CreateSelect(row_conditions(row, *step, fields), part, old), address,
                                    alignment);
      } else {
        builder_.CreateMaskedStore(part, address, alignment, row_conditions(row, *step, fields));
      }
    }
  }

 private:
  Value* offset_by(Value* address, int64_t elements) {
    return builder_.CreatePtrAdd(address, builder_.getInt64(elements * element_bytes));
  }

  // The lowest address that a row uses. A row with no running lane may point anywhere, and is sent to the stack.
  Value* row_address(unsigned row, int field) {
    Value* address = offset_by(lanes_.scalar(strided->first(row)), field + (*step < 0 ? 1 - columns_ : 0));
    if (lanes_.is_full(mask_) || lanes_.gang.rows == 1 || (*step != 0 && !in_scratch)) return address;
    const uint32_t row_lanes = ((1U << columns_) - 1) << (row * columns_);
    Value* nowhere = lanes_.new_array(ArrayType::get(element, std::max(*step, 1)));
    return builder_.CreateSelect(builder_.CreateIsNotNull(builder_.CreateAnd(mask_, row_lanes)), address, nowhere);
  }

  // Which of a row's elements in memory belong to running lanes.
  Value* row_conditions(unsigned row, int row_step, int wanted) {
    SmallVector<int> owners;
    for (int column = 0; column < columns_; ++column) {
      const int lane = static_cast<int>(row) * columns_ + (row_step < 0 ? columns_ - 1 - column : column);
      for (int i = 0; i < std::abs(row_step); ++i) owners.push_back(i < wanted ? lane : -1);
    }
    return lanes_.to_conditions(mask_, element, owners);
  }

  Value* load_row(unsigned row, int field, int row_step) {
    Value* address = row_address(row, field);
    if (row_step == 0)
      return builder_.CreateVectorSplat(columns_, builder_.CreateAlignedLoad(element, address, alignment));
    const int length = columns_ * std::abs(row_step);
    auto* whole = FixedVectorType::get(element, length);
    // Scratch memory has margins, so what lies beside a valid address can be read.
    if (in_scratch || (lanes_.is_full(mask_) && row_step <= fields))
      return builder_.CreateAlignedLoad(whole, address, alignment);
    if (!lanes_.is_full(mask_)) {
      return builder_.CreateMaskedLoad(whole, address, alignment, row_conditions(row, row_step, fields),
                                       Constant::getNullValue(whole));
    }
    // The gap after the last lane may be past the array's end, so the second half is read from further back.
    const int gap = row_step - fields;
    const int low_length = (length + 1) / 2;
    auto* half = FixedVectorType::get(element, low_length);
    const int high_start = length - gap - low_length;
    Value* low = builder_.CreateAlignedLoad(half, address, alignment);
    Value* high = builder_.CreateAlignedLoad(half, offset_by(address, high_start), alignment);
    SmallVector<int> picks;
    for (int i = 0; i < length; ++i)
      picks.push_back(i < low_length ? i : i < length - gap ? i - high_start + low_length : -1);
    return builder_.CreateShuffleVector(low, high, picks);
  }

  Value* load_rows(int field, int row_step) {
    SmallVector<Value*> rows;
    for (unsigned row = 0; row < lanes_.gang.rows; ++row) {
      Value* loaded = load_row(row, field, row_step);
      rows.push_back(row_step < 0 ? builder_.CreateVectorReverse(loaded) : loaded);
    }
    return concatenate(builder_, rows);
  }

  Fields deinterleave(Value* flat, int row_step) {
    if (row_step == 1) return {flat};
    Fields result;
    for (int field = 0; field < fields; ++field)
      result.push_back(builder_.CreateShuffleVector(flat, createStrideMask(field, row_step, width_)));
    return result;
  }

  Value* interleave(const Fields& values) {
    if (fields == 1) return values[0];
    // Structs that are only copied need not be taken apart.
    const auto* first = dyn_cast<ShuffleVectorInst>(values[0]);
    const bool copied = first && first->getOperand(0)->getType() == FixedVectorType::get(element, width_ * fields) &&
                        all_of(enumerate(values), [&](const auto& field) {
                          const auto* part = dyn_cast<ShuffleVectorInst>(field.value());
                          return part && part->getOperand(0) == first->getOperand(0) &&
                                 equal(part->getShuffleMask(), createStrideMask(field.index(), fields, width_));
                        });
    if (copied) return first->getOperand(0);
    return builder_.CreateShuffleVector(concatenate(builder_, values), createInterleaveMask(width_, fields));
  }

  Value* in_lane(Value* old, unsigned lane) {
    if (!lanes_.varies(old)) return lanes_.scalar(old);
    if (!Lanes::is_address_step(old)) return builder_.CreateExtractElement(lanes_.vector(old), lane);
    Instruction* copy = cast<Instruction>(old)->clone();
    for (Use& operand : copy->operands()) operand.set(in_lane(operand, lane));
    return builder_.Insert(copy);
  }

  Value* lane_address(unsigned lane) {
    if (!strided) return in_lane(address_of(access_), lane);
    Value* distance = builder_.CreateMul(lanes_.scalar(strided->stride()), builder_.getInt64(lane % columns_));
    return builder_.CreatePtrAdd(lanes_.scalar(strided->first(lane / columns_)), distance);
  }

  Value* load_each_lane() {
    SmallVector<Value*> loaded;
    for (unsigned lane = 0; lane < width_; ++lane)
      loaded.push_back(builder_.CreateAlignedLoad(type, lane_address(lane), alignment));
    return type->isVectorTy() ? concatenate(builder_, loaded) : join_fields(builder_, lanes_.vector_of(type), loaded);
  }

  void store_each_lane(Value* flat) {
    for (unsigned lane = 0; lane < width_; ++lane) {
      Value* own = fields == 1 ? builder_.CreateExtractElement(flat, lane)
                               : builder_.CreateShuffleVector(flat, createSequentialMask(lane * fields, fields, 0));
      builder_.CreateAlignedStore(own, lane_address(lane), alignment);
    }
  }

  bool uses_gathers() {
    return !lanes_.is_full(mask_) ||
           (lanes_.cpu.has_mask_registers && isa<LoadInst>(access_) && !strided && fields == 1 && element_bytes >= 4);
  }

  Value* conditions() { return lanes_.to_conditions(mask_, element, createSequentialMask(0, width_, 0)); }

  Fields gather() {
    FixedVectorType* vector = lanes_.vector_of(element);
    Fields result;
    for (int field = 0; field < fields; ++field) {
      result.push_back(builder_.CreateMaskedGather(vector, offset_by(lanes_.vector(address_of(access_)), field),
                                                   alignment, conditions(), Constant::getNullValue(vector)));
    }
    return result;
  }

  void scatter(const Fields& values) {
    for (int field = 0; field < fields; ++field) {
      builder_.CreateMaskedScatter(values[field], offset_by(lanes_.vector(address_of(access_)), field), alignment,
                                   conditions());
    }
  }

  Lanes& lanes_;
  Builder& builder_;
  Instruction* access_;
  Value* mask_;
  int columns_;
  unsigned width_;
};

}  // namespace

bool has_masked_form(const Lanes& lanes, Instruction* access) {
  if (!isa<LoadInst, StoreInst>(access)) return false;
  const Shape shape(lanes, access);
  if (!shape.step)
    return shape.is_plain && lanes.cpu.has_mask_registers && shape.element_bytes >= 4 && shape.element_bytes <= 8;
  const unsigned narrowest = lanes.cpu.narrowest_masked_bytes;
  return shape.in_scratch || *shape.step == 0 ||
         (narrowest != 0 && shape.element_bytes >= narrowest && shape.element_bytes <= 8);
}

bool widen_memory_access(Lanes& lanes, Instruction* access, Value* mask) {
  if (!(lanes.is_full(mask) ? Shape(lanes, access).is_plain : has_masked_form(lanes, access))) return false;
  if (auto* store = dyn_cast<StoreInst>(access)) {
    Access(lanes, access, mask).store(lanes.vectors(store->getValueOperand()));
  } else {
    lanes.define(access, Access(lanes, access, mask).load());
  }
  return true;
}

}  // namespace gpushim::hostc
