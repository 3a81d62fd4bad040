#include "core/module.hpp"

#include <algorithm>

#include "compile/bundle.hpp"
#include "compile/compiler.hpp"
#include "compile/image.hpp"
#include "compile/names.hpp"
#include "compile/saved_text.hpp"
#include "core/memory.hpp"
#include "core/profile.hpp"
#include "core/runtime.hpp"
#include "support/log.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kNamesShown = 100;

std::string listing(std::vector<std::string> names) {
  if (names.empty()) return "none";
  std::ranges::sort(names);
  const std::size_t more = names.size() - std::min(names.size(), kNamesShown);
  names.resize(names.size() - more);
  return join(names) + (more > 0 ? text(" and ", more, " more") : "");
}

// A driver may refuse code that suits its GPU, if a later toolkit made it. The next best then has its turn.
std::unique_ptr<Module> load_best(Context& context, const Bundle& bundle) {
  const Target target = context.device().target();
  std::string refusals;
  for (const Bundle::Entry& entry : bundle.entries_for(target)) {
    try {
      auto module = std::make_unique<Module>(context, entry.program(), "");
      log(GPUSHIM_LOG_INFO, "loaded the bundle's code for ", entry.target);
      return module;
    } catch (const Error& error) {
      if (error.status() != GPUSHIM_ERROR_INVALID_IMAGE) throw;
      refusals += text("\n", entry.target, ", from ", entry.origin, ": ", error.what());
    }
  }
  fail(GPUSHIM_ERROR_INVALID_IMAGE, "the bundle has no code that ", context.label(), " can run: it has ",
       join(bundle.targets()), ", and ", target.architecture,
       " is needed; pack it with --target=", context.is_gpu() ? target.architecture : "host", " too", refusals);
}

}  // namespace

std::unique_ptr<Module> Module::compile(Context& context, std::string source, const Options& options) {
  const profile::Call call("compile", options.file_name());
  Compiled compiled =
      gpushim::compile(clean_source(std::move(source), options.file_name()), options, context.device().target());
  return std::make_unique<Module>(context, std::move(compiled.program), std::move(compiled.log));
}

std::unique_ptr<Module> Module::load(Context& context, std::string_view image) {
  if (Bundle::is_one(image)) return load_best(context, Bundle(image));
  return std::make_unique<Module>(context, read_image(std::string(image)), "");
}

Module::Module(Context& context, Program program, std::string log)
    : context_(context),
      code_(context.device().load(std::move(program))),
      log_(std::move(log)),
      kernels_(code_->program().kernels.size()) {}

Module::~Module() {
  // Ending the handles waits for launches in progress, and the kernels must outlive the work that those began.
  for (Found& found : kernels_) {
    if (found.handle != nullptr) found.kernel = take_handle<Kernel>(found.handle);
  }
  context_.batches.forget_kernels();
  quietly([&] { context_.sync(); });
  for (const void* variable : variables_) registry().remove(variable, Registry::Origin::variable);
}

std::size_t Module::find_kernel(const std::string& name) {
  const std::vector<KernelInfo>& kernels = code_->program().kernels;
  const std::string key = name_key(name);
  // These name one kernel, whatever else has the same source name, and need no demangling.
  if (kernels_by_symbol_.empty()) {
    Index index;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      index[kernels[i].symbol] = {i};
      for (const std::string& expression : kernels[i].expressions) index[name_key(expression)] = {i};
    }
    kernels_by_symbol_ = std::move(index);
  }
  if (const auto exact = kernels_by_symbol_.find(key); exact != kernels_by_symbol_.end()) return exact->second.front();
  if (kernels_by_name_.empty()) {
    Index index;
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const Demangled parts = demangle(kernels[i].symbol);
      index[name_key(parts.name)].push_back(i);
      index[name_key(parts.name + parts.parameters)] = {i};
    }
    kernels_by_name_ = std::move(index);
  }
  const auto found = kernels_by_name_.find(key);
  std::vector<std::string> names;
  if (found != kernels_by_name_.end()) {
    if (found->second.size() == 1) return found->second.front();
    for (const std::size_t i : found->second) names.push_back(signature(kernels[i].symbol));
    fail(GPUSHIM_ERROR_NOT_FOUND, "kernel '", name, "' is overloaded; ask for one of: ", listing(names));
  }
  names.reserve(kernels.size());
  for (const KernelInfo& kernel : kernels) names.push_back(shown_name(kernel));
  fail(GPUSHIM_ERROR_NOT_FOUND, "the module has no kernel '", name, "'; it has: ", listing(names),
       name.contains('<') ? text("; a template needs the option --kernel=", name) : "");
}

gpushim_kernel Module::kernel(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto asked = asked_kernels_.find(name); asked != asked_kernels_.end()) return asked->second;
  const std::size_t index = find_kernel(std::string(name));
  gpushim_kernel& handle = kernels_[index].handle;
  if (handle == nullptr)
    handle = make_handle(std::make_unique<Kernel>(context_, *code_, code_->program().kernels[index]));
  return asked_kernels_.emplace(name, handle).first->second;
}

std::span<std::byte> Module::global(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  if (const auto asked = asked_globals_.find(name); asked != asked_globals_.end()) return asked->second;
  return asked_globals_.emplace(name, find_global(std::string(name))).first->second;
}

std::span<std::byte> Module::find_global(const std::string& name) {
  const std::vector<std::string>& symbols = code_->program().globals;
  if (variables_by_name_.empty()) {
    Index index;
    for (std::size_t i = 0; i < symbols.size(); ++i) index[name_key(source_name(symbols[i]))].push_back(i);
    variables_by_name_ = std::move(index);
  }
  const auto found = variables_by_name_.find(name_key(name));
  const auto memory = code_->global(found != variables_by_name_.end() ? symbols[found->second.front()] : name);
  if (!memory) {
    std::vector<std::string> names(symbols.size());
    std::ranges::transform(symbols, names.begin(), source_name);
    fail(GPUSHIM_ERROR_NOT_FOUND, "the module has no variable '", name, "'; it has: ", listing(names));
  }
  // Listed with its own size, so that a copy cannot run on into its neighbour.
  const bool managed = locate(memory->data()).kind == GPUSHIM_MEMORY_MANAGED;
  variables_.reserve(variables_.size() + 1);
  const Place place{managed ? GPUSHIM_MEMORY_MANAGED : GPUSHIM_MEMORY_DEVICE, &context_, *memory};
  if (!memory->empty() && registry().add({place, Registry::Origin::variable})) variables_.push_back(memory->data());
  return *memory;
}

}  // namespace gpushim
