#include "backends/gpu/driver.hpp"

#include <algorithm>

namespace gpushim::gpu {

void Driver::bind_shared_functions() {
  const bool is_cuda = vendor_ == GPUSHIM_BACKEND_CUDA;
  const auto bind_either = [&](auto& function, const char* cuda, const char* hip, bool required) {
    bind(function, is_cuda ? cuda : hip, required);
  };
#define GPUSHIM_FUNCTION(member, required, cuda, hip, parameters) bind_either(api_.member, #cuda, #hip, required);
#include "backends/gpu/functions.def"
#undef GPUSHIM_FUNCTION
}

Error Driver::explain(int result, const char* function) const {
  const auto known = std::ranges::find(results_, result, &Result::value);
  const char* name = known != results_.end() ? known->name : result_name(result);
  const std::string code =
      text(" (", function, " gave ", name != nullptr ? name : "an unknown error", ", ", result, ")");
  if (known == results_.end()) return {GPUSHIM_ERROR_VENDOR, "the driver failed" + code};
  if (known->status != GPUSHIM_ERROR_KERNEL_FAULT) return {known->status, known->meaning + code};
  return {known->status, text(kRuinedContext, " with ", known->meaning, code,
                              "; only a new process can use the GPU again, and GPUSHIM_CHECK=1 names the kernel")};
}

backend::Probe Driver::probe(std::unique_ptr<Driver> driver, Attempts& attempts) {
  try {
    driver->find_devices();
    if (driver->device_count_ == 0) throw driver->explain(kNoDevice, driver->api_.device_count.name);
    driver->start();
  } catch (const Error& error) {
    attempts.back().outcome = error.what();
    const gpushim_status status = error.status();
    const bool named = status == GPUSHIM_ERROR_NO_DEVICE || status == GPUSHIM_ERROR_SYMBOL_MISSING;
    return {.status = named ? status : GPUSHIM_ERROR_DRIVER_UNUSABLE,
            .reason = error.what(),
            .gpu_unusable = driver->device_count_ > 0 || (status != GPUSHIM_ERROR_NO_DEVICE && driver->node_has_gpu())};
  }
  std::string reason =
      text(counted(static_cast<std::size_t>(driver->device_count_), "device"), ", ", driver->description());
  return {.driver = std::move(driver), .reason = std::move(reason)};
}

bool hides_all(const char* variable) {
  const char* visible = secure_getenv(variable);
  return visible != nullptr && (*visible == '\0' || *visible == '-');
}

backend::Probe cannot_load(const Attempts& attempts) {
  return {.status = GPUSHIM_ERROR_DRIVER_UNUSABLE,
          .reason = "the driver is installed and cannot be loaded: " + describe(attempts),
          .gpu_unusable = true};
}

}  // namespace gpushim::gpu
