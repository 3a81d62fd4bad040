// Adds the tables of kernel_abi.h. In a specialised image the code finds each variable through its table entry.
//
//   load @counter    =>    load (load @variables[0].address)
#include "backends/host/kernel_abi.h"
#include "finish/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

// LLVM lays these structs out as C does, so listing their fields in order is enough.
class Tables {
 public:
  explicit Tables(Module& module) : module_(module), builder_(module.getContext()) {}

  Constant* kernel(const CompiledKernel& kernel) {
    SmallVector<Constant*> variants;
    for (const auto& [block, entry] : kernel.variants) {
      variants.push_back(record({u32(block[0]), u32(block[1]), u32(block[2]), u32(0), entry.scratch_bytes, entry.run}));
    }
    return record({string(kernel.symbol), table(variants), u32(variants.size()), u32(kernel.max_threads),
                   builder_.getInt64(kernel.shared_bytes)});
  }

  Constant* variable(GlobalVariable* variable, bool is_own) {
    return record({string(variable->getName()), is_own ? variable : null(),
                   builder_.getInt64(bytes_of(module_, variable->getValueType()))});
  }

  void export_module(ArrayRef<Constant*> kernels, GlobalVariable* variables, size_t variable_count, StringRef recipe) {
    GlobalVariable* exported =
        define(record({u32(GPUSHIM_HOST_ABI_VERSION), u32(kernels.size()), table(kernels), variables,
                       builder_.getInt64(variable_count), recipe.empty() ? null() : string(recipe),
                       builder_.getInt64(recipe.size())}));
    if (GlobalValue* namesake = module_.getNamedValue(GPUSHIM_HOST_MODULE_SYMBOL)) namesake->setName("");
    exported->setName(GPUSHIM_HOST_MODULE_SYMBOL);
    exported->setLinkage(GlobalValue::ExternalLinkage);
    exported->setDSOLocal(false);
  }

  GlobalVariable* table(ArrayRef<Constant*> records) { return define(record(records)); }

 private:
  Constant* u32(uint32_t value) { return builder_.getInt32(value); }
  Constant* null() { return ConstantPointerNull::get(builder_.getPtrTy()); }
  Constant* record(ArrayRef<Constant*> fields) { return ConstantStruct::getAnon(module_.getContext(), fields); }
  Constant* string(StringRef text) { return define(ConstantDataArray::getString(module_.getContext(), text)); }
  GlobalVariable* define(Constant* value) {
    return new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
  }

  Module& module_;
  Builder builder_;
};

void use_original_variables(Module& module, ArrayRef<GlobalVariable*> variables, GlobalVariable* table) {
  table->setConstant(false);
  table->setExternallyInitialized(true);
  for (size_t i = 0; i < variables.size(); ++i) {
    for (Function& function : module) {
      replace_variable_in(function, variables[i], [&](Builder& builder) {
        return load_field(builder, builder.getPtrTy(), table,
                          i * sizeof(gpushim_host_variable) + offsetof(gpushim_host_variable, address));
      });
    }
  }
}

}  // namespace

std::vector<Parameter> parameters_of(const Function& kernel) {
  const DataLayout& layout = kernel.getParent()->getDataLayout();
  std::vector<Parameter> parameters;
  uint64_t end = 0;
  for (const Argument& argument : kernel.args()) {
    Type* type = argument.getType();
    uint64_t size = layout.getTypeAllocSize(type);
    Align alignment = layout.getABITypeAlign(type);
    Kind kind = type->isIntegerTy()         ? kInteger
                : type->isFloatingPointTy() ? kFloat
                : type->isPointerTy()       ? kPointer
                                            : kStruct;
    if (kernel.getAttributes().hasParamAttr(argument.getArgNo(), kByValueAttribute)) {
      size = argument.getDereferenceableBytes();
      alignment = argument.getParamAlign().valueOrOne();
      kind = kStruct;
    }
    const uint64_t offset = alignTo(end, alignment);
    parameters.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(size), kind});
    end = offset + size;
  }
  return parameters;
}

std::vector<GlobalVariable*> module_variables(Module& module) {
  std::vector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration() || is_shared_variable(&variable)) continue;
    // A constant that holds an address counts too, since a copy of it would point into the wrong image.
    if (!variable.isConstant() || variable.getInitializer()->needsRelocation()) variables.push_back(&variable);
  }
  return variables;
}

void describe_module(Module& module, ArrayRef<CompiledKernel> kernels, ArrayRef<GlobalVariable*> variables,
                     bool is_original, StringRef recipe) {
  Tables tables(module);
  SmallVector<Constant*> variable_records;
  for (GlobalVariable* variable : variables) variable_records.push_back(tables.variable(variable, is_original));
  GlobalVariable* variable_table = tables.table(variable_records);
  if (!is_original) use_original_variables(module, variables, variable_table);
  for (GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration()) value.setLinkage(GlobalValue::InternalLinkage);
  }
  SmallVector<Constant*> kernel_records;
  for (const CompiledKernel& kernel : kernels) kernel_records.push_back(tables.kernel(kernel));
  tables.export_module(kernel_records, variable_table, variables.size(), recipe);
}

}  // namespace gpushim::hostc
