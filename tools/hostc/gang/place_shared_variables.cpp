// Gives a kernel's shared variables their places in the block's memory.
//
//   load @tile, load @counts, load @dynamic    =>    load shared(), load shared() + 1024, load shared() + 1152
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {

uint64_t dynamic_shared_offset(uint64_t static_bytes) { return alignTo(static_bytes, 128); }

uint64_t place_shared_variables(Function& kernel) {
  Module& module = *kernel.getParent();
  uint64_t bytes = 0;
  for (const bool dynamic : {false, true}) {
    for (GlobalVariable& variable : module.globals()) {
      if (!is_shared_variable(&variable) || variable.isDeclaration() != dynamic) continue;
      replace_variable_in(kernel, &variable, [&](Builder& builder) {
        const uint64_t size = bytes_of(module, variable.getValueType());
        // An array of whole cache lines starts on one, which costs the next variable nothing.
        const Align alignment = std::max(variable.getAlign().valueOrOne(), Align(MinAlign(size, 64)));
        const uint64_t offset = alignTo(dynamic ? dynamic_shared_offset(bytes) : bytes, alignment);
        if (!dynamic) bytes = offset + size;
        return field_address(builder, call(builder, Primitive::kShared), offset);
      });
    }
  }
  return bytes;
}

}  // namespace gpushim::hostc
