// A call goes through three forms. Scalar calls use the vector function too, so that a result depends neither on the
// variant nor on what the neighbouring threads do.
//
//   expf(%x)    =>    gpushim.maths.expf.16(<16 x float> %x)    =>    _ZGVdN8v_expf(%low), _ZGVdN8v_expf(%high)
#include "maths.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/VectorUtils.h>

namespace gpushim::hostc {
namespace {

constexpr StringLiteral kSealed = "gpushim.maths.";

// Each list names the double-precision functions; those with an `f` added are meant too.
constexpr StringLiteral kVectorised = " cos exp log pow sin ";
constexpr StringLiteral kVectorisedSinceGlibc235 =
    " acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp10 exp2 expm1 hypot log10 log1p log2 sinh tan tanh ";
constexpr StringLiteral kPure =
    " fdim fmod ilogb j0 j1 jn ldexp lgamma llrint llround logb lrint lround nextafter remainder scalbln scalbn tgamma "
    "y0 y1 yn ";
constexpr StringLiteral kWithPointers =
    " frexp modf nan remquo sincos free malloc memcmp memcpy memmove memset strlen ";

bool lists(StringRef list, StringRef name) {
  const auto has = [&](StringRef word) { return list.contains((" " + word + " ").str()); };
  return has(name) || (name.ends_with("f") && has(name.drop_back()));
}

bool has_vector_form(StringRef name) { return lists(kVectorised, name) || lists(kVectorisedSinceGlibc235, name); }

Intrinsic::ID instruction_for(StringRef name) {
  name.consume_back("f");
  return StringSwitch<Intrinsic::ID>(name)
      .Case("ceil", Intrinsic::ceil)
      .Case("copysign", Intrinsic::copysign)
      .Case("fabs", Intrinsic::fabs)
      .Case("floor", Intrinsic::floor)
      .Case("fma", Intrinsic::fma)
      .Case("fmax", Intrinsic::maxnum)
      .Case("fmin", Intrinsic::minnum)
      .Case("nearbyint", Intrinsic::nearbyint)
      .Case("rint", Intrinsic::rint)
      .Case("round", Intrinsic::round)
      .Case("sqrt", Intrinsic::sqrt)
      .Case("trunc", Intrinsic::trunc)
      .Default(Intrinsic::not_intrinsic);
}

void make_pure(Function& function) {
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
}

// All the functions in question take values of the type that they return.
Function* declare(Module& module, const Twine& name, Type* type, size_t arguments) {
  const SmallVector<Type*> types(arguments, type);
  auto* function =
      cast<Function>(module.getOrInsertFunction(name.str(), FunctionType::get(type, types, false)).getCallee());
  make_pure(*function);
  return function;
}

Value* call_by_name(Builder& builder, const Twine& name, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(declare(module, name, arguments[0]->getType(), arguments.size()), arguments);
}

unsigned length_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

Value* call_for_each_element(Builder& builder, StringRef name, ArrayRef<Value*> vectors) {
  Value* result = PoisonValue::get(vectors[0]->getType());
  for (unsigned i = 0; i < length_of(result); ++i) {
    SmallVector<Value*> elements;
    for (Value* vector : vectors) elements.push_back(builder.CreateExtractElement(vector, i));
    result = builder.CreateInsertElement(result, call_by_name(builder, name, elements), i);
  }
  return result;
}

// A bundle may run on an older glibc than it was built with, so the newer functions are weak and have a stand-in.
Function* with_stand_in(Function* vector_function, StringRef name) {
  Module& module = *vector_function->getParent();
  Function* function = declare(module, vector_function->getName() + ".checked", vector_function->getReturnType(),
                               vector_function->arg_size());
  if (!function->isDeclaration()) return function;
  function->setLinkage(GlobalValue::InternalLinkage);
  vector_function->setLinkage(GlobalValue::ExternalWeakLinkage);
  const SmallVector<Value*> arguments(make_pointer_range(function->args()));
  Builder builder(BasicBlock::Create(module.getContext(), "", function));
  BasicBlock* present = new_block(builder, "present");
  BasicBlock* absent = new_block(builder, "absent");
  branch_likely(builder, builder.CreateIsNotNull(vector_function), present, absent);
  builder.SetInsertPoint(present);
  CallInst* result = builder.CreateCall(vector_function, arguments);
  result->setTailCall();
  builder.CreateRet(result);
  builder.SetInsertPoint(absent);
  builder.CreateRet(call_for_each_element(builder, name, arguments));
  return function;
}

Value* call_in_pieces(Builder& builder, StringRef name, ArrayRef<Value*> vectors, const Cpu& cpu) {
  if (cpu.libmvec_isa == 0) return call_for_each_element(builder, name, vectors);
  Type* element = vectors[0]->getType()->getScalarType();
  const unsigned length = length_of(vectors[0]);
  const unsigned piece = cpu.vector_bytes * 8 / element->getScalarSizeInBits();
  const std::string symbol = "_ZGV" + std::string(1, cpu.libmvec_isa) + "N" + std::to_string(piece) +
                             std::string(vectors.size(), 'v') + "_" + name.str();
  Function* callee =
      declare(*builder.GetInsertBlock()->getModule(), symbol, FixedVectorType::get(element, piece), vectors.size());
  if (!lists(kVectorised, name)) callee = with_stand_in(callee, name);
  SmallVector<Value*> results;
  for (unsigned first = 0; first < length; first += piece) {
    SmallVector<int> elements;
    for (unsigned i = 0; i < piece; ++i) elements.push_back(static_cast<int>(std::min(first + i, length - 1)));
    SmallVector<Value*> arguments;
    for (Value* vector : vectors) arguments.push_back(builder.CreateShuffleVector(vector, elements));
    results.push_back(builder.CreateCall(callee, arguments));
  }
  Value* whole = results.size() == 1 ? results[0] : concatenateVectors(builder, results);
  return builder.CreateShuffleVector(whole, createSequentialMask(0, length, 0));
}

// llvm.sin.f32 is sinf.
std::string library_name(const Function& function) {
  StringRef name = function.getName();
  if (!name.consume_front("llvm.")) return name.str();
  if (name.consume_back(".f32")) return name.str() + "f";
  return name.consume_back(".f64") ? name.str() : "";
}

std::vector<CallInst*> calls_to(Function& function) {
  std::vector<CallInst*> calls;
  for (User* user : function.users()) calls.push_back(cast<CallInst>(user));
  return calls;
}

}  // namespace

bool is_library_function(StringRef name) {
  return has_vector_form(name) || lists(kPure, name) || lists(kWithPointers, name);
}

void describe_maths(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isDeclaration()) continue;
    if (has_vector_form(function.getName()) || lists(kPure, function.getName())) make_pure(function);
    const Intrinsic::ID instruction = instruction_for(function.getName());
    if (instruction == Intrinsic::not_intrinsic) continue;
    for (CallInst* call : calls_to(function)) {
      replace(call, Builder(call).CreateIntrinsic(call->getType(), instruction, SmallVector<Value*>(call->args())));
    }
  }
}

void seal_maths(Module& module) {
  for (Function& function : module) {
    const std::string name = library_name(function);
    if (!function.isDeclaration() || !has_vector_form(name)) continue;
    for (CallInst* call : calls_to(function)) {
      Builder builder(call);
      replace(call, call_by_name(builder, kSealed + name, SmallVector<Value*>(call->args())));
    }
  }
}

bool is_sealed_maths(const Value* call) {
  return isa<CallInst>(call) && cast<CallInst>(call)->getCalledOperand()->getName().starts_with(kSealed);
}

Value* call_sealed_maths(Builder& builder, const CallInst* scalar, ArrayRef<Value*> vectors) {
  return call_by_name(builder, scalar->getCalledOperand()->getName() + "." + Twine(length_of(vectors[0])), vectors);
}

void call_vector_maths(Module& module, const Cpu& cpu) {
  for (Function& function : module) {
    if (!function.getName().starts_with(kSealed)) continue;
    const StringRef name = function.getName().drop_front(kSealed.size()).split('.').first;
    const bool scalar = !function.getReturnType()->isVectorTy();
    for (CallInst* call : calls_to(function)) {
      Builder builder(call);
      SmallVector<Value*> vectors;
      for (Value* argument : call->args())
        vectors.push_back(scalar ? builder.CreateVectorSplat(1, argument) : argument);
      Value* result = call_in_pieces(builder, name, vectors, cpu);
      replace(call, scalar ? builder.CreateExtractElement(result, uint64_t{0}) : result);
    }
  }
}

std::vector<std::string> needed_libraries(const Module& module) {
  // The code generator adds calls of its own to libm and, for 128-bit and 16-bit arithmetic, to libgcc_s.
  std::vector<std::string> libraries = {"libm.so.6", "libc.so.6", "libgcc_s.so.1"};
  if (any_of(module, [](const Function& function) { return function.getName().starts_with("_ZGV"); })) {
    libraries.emplace_back("libmvec.so.1");
  }
  return libraries;
}

}  // namespace gpushim::hostc
