#include "compile/hiprtc_library.hpp"

#include <algorithm>
#include <map>

#include "support/files.hpp"
#include "support/loader_path.hpp"
#include "support/mutex.hpp"
#include "support/once.hpp"
#include "support/rocm.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

constexpr std::string_view kTriple = "amdgcn-amd-amdhsa--";

Library open_or_fail(const std::string& path) {
  Attempts attempts;
  auto library = Library::open(path, attempts);
  if (!library) fail(GPUSHIM_ERROR_LIBRARY_MISSING, "hiprtc does not load: ", describe(attempts));
  return *library;
}

// Before ROCm 7, hiprtc opens comgr by its bare name, and crashes if that fails. Loading it here settles which it gets.
Library open_comgr(const Library& hiprtc, const std::string& folder) {
  if (hiprtc.symbol("amd_comgr_get_isa_count") != nullptr) return hiprtc;
  const auto beside = matching_paths(folder, "libamd_comgr.so.[0-9]");
  return open_or_fail(beside.empty() ? "libamd_comgr.so.2" : beside.back());
}

// hiprtcVersion says 9.0 whatever the release, but the file is named like libhiprtc.so.6.3.42134.
std::string release_of(const std::string& real_path) {
  const std::size_t suffix = real_path.rfind(".so.");
  if (suffix == std::string::npos) return "";
  const std::string numbers = real_path.substr(suffix + 4);
  return numbers.substr(0, numbers.find('.', numbers.find('.') + 1));
}

struct Loaded {
  LongMutex mutex;
  std::map<std::string, Hiprtc> by_path;
};

}  // namespace

std::vector<std::string> hiprtc_candidates(int major, Attempts& attempts) {
  const auto named = [&](const std::string& name) {
    const auto path = LoaderPath().find(name, attempts);
    return path ? std::vector{*path} : std::vector<std::string>();
  };
  if (const auto chosen = environment("GPUSHIM_HIPRTC")) return named(*chosen);
  const auto runtime = environment("GPUSHIM_HIP_RUNTIME");
  std::vector<std::string> paths;
  // The one that came with a runtime is beside it, or in ROCm 5 may be inside it.
  for (const std::string& path : runtime ? named(*runtime) : find_rocm_libraries("libamdhip64", major, attempts)) {
    const std::string real = real_path(path);
    const auto beside = matching_paths(folder_of(real), text("libhiprtc.so.", release_of(real).substr(0, 1)));
    paths.push_back(beside.empty() ? path : beside.front());
  }
  for (std::string& path : find_rocm_libraries("libhiprtc", major, attempts)) {
    if (!std::ranges::contains(paths, path)) paths.push_back(std::move(path));
  }
  return paths;
}

Hiprtc::Hiprtc(const std::string& path) {
  const Library library = open_or_fail(path);
  bind(library, GPUSHIM_BACKEND_HIP);
  const std::string real = real_path(library.path());
  const std::string release = release_of(real);
  description_ = release.empty() ? "hiprtc" : "hiprtc " + release;
  const Library comgr = open_comgr(library, folder_of(real));
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) comgr.resolve(member##_, #symbol, required);
#include "compile/comgr_functions.def"
#undef GPUSHIM_FUNCTION
}

const Hiprtc& Hiprtc::load(const std::string& path) {
  auto& loaded = immortal<Loaded>();
  const std::scoped_lock lock(loaded.mutex);
  return loaded.by_path.try_emplace(path, path).first->second;
}

void Hiprtc::require(const std::string& architecture) const {
  std::vector<std::string> known;
  std::size_t count = 0;
  isa_count_(&count);
  for (std::size_t i = 0; i < count; ++i) {
    const char* isa = nullptr;
    if (isa_name_(i, &isa) == 0 && std::string_view(isa).starts_with(kTriple)) known.emplace_back(isa + kTriple.size());
  }
  const std::string processor = architecture.substr(0, architecture.find(':'));
  if (!std::ranges::contains(known, processor)) {
    fail(GPUSHIM_ERROR_LIBRARY_MISSING, description_, " does not know ", processor,
         ", which may need a newer ROCm; it knows ", join(known));
  }
  ComgrNode node{};
  if (isa_metadata_(text(kTriple, architecture).c_str(), &node) != 0) {
    fail(GPUSHIM_ERROR_LIBRARY_MISSING, description_, " does not know the features of ", architecture,
         "; some GPUs have :sramecc and :xnack, each followed by + or -");
  }
  destroy_metadata_(node);
}

}  // namespace gpushim
