#include "compile/includes.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <map>
#include <set>
#include <unordered_set>

#include "compile/directives.hpp"
#include "compile/flag_files.hpp"
#include "compile/standard_headers.hpp"
#include "compile/toolkit_notes.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

struct Text {
  std::string name;
  std::string contents;  // of a toolkit's header, only once its macros are needed
  enum Origin { user, built_in, toolkit } origin = user;
  std::size_t depth = 0;  // by the shortest way from the source
  struct statx status{};
};

class Scanner {
 public:
  Scanner(const Options& options, FunctionRef<std::vector<std::string>()> compiler_folders)
      : options_(options), ask_for_compiler_folders_(compiler_folders) {
    FlagFiles flags = read_flags(options);
    if (!flags.unknown.empty()) give_up(text("the flag ", flags.unknown, " may name a file"));
    folders_ = std::move(flags.folders);
    add({"the options", std::move(flags.text)});
  }

  void add(Text text) {
    join_spliced_lines(text.contents);
    texts_.push_back(std::move(text));
  }

  // A header that a macro names may define that macro anew, so this goes on until nothing more turns up.
  Includes run() {
    for (std::size_t done = 0; done < texts_.size();) {
      while (done < texts_.size()) scan(texts_[done++]);
      if (computed_.empty()) break;
      while (defined_ < texts_.size()) add_definitions(texts_[defined_++]);
      found_.computed.clear();
      for (const auto& [use, includer] : computed_) follow_macro(use.first, *includer);
    }
    if (notes_) notes_->store();
    return std::move(found_);
  }

 private:
  void give_up(std::string reason) {
    if (found_.unknown.empty()) found_.unknown = std::move(reason);
  }

  // A file that cannot be read is for the compiler to report, if it is really included.
  void unless_unreadable(FunctionRef<void()> read) {
    try {
      read();
    } catch (const Error& error) {
      if (error.status() != GPUSHIM_ERROR_FILE) throw;
      give_up(error.what());
    }
  }

  void scan(const Text& text) {
    if (text.origin == Text::toolkit) return unless_unreadable([&] { scan_notes(text); });
    if (const auto macro = text.origin == Text::user ? clock_macro(text.contents) : std::nullopt) {
      give_up(gpushim::text(text.name, " uses ", *macro));
    }
    for (const Operand& operand : included_by(text.contents)) {
      if (operand.form != Operand::macro) {
        follow(operand, text);
      } else if (text.origin == Text::user) {
        computed_.try_emplace({operand.name, folder_of(text.name)}, &text);
      }
    }
  }

  void scan_notes(const Text& header) {
    if (!notes_) {
      std::string roots;
      for (const Text& text : texts_) {
        if (text.origin == Text::toolkit) put_string(roots, text.name);
      }
      notes_.emplace(std::move(roots));
    }
    const ToolkitNotes::Note note = notes_->about(header.name, header.status);
    found_.contents += note.digest;
    for (const Operand& operand : note.includes) follow(operand, header);
  }

  void add_definitions(Text& text) {
    if (text.origin == Text::toolkit) {
      unless_unreadable([&] { text.contents = read_file(text.name, kMaxHeaderBytes); });
      join_spliced_lines(text.contents);
    }
    for (const auto& [macro, value] : definitions_in(text.contents)) definitions_.emplace(macro, value);
  }

  // Tries every definition that the macro has anywhere. With none, the directive cannot be one that compiles.
  void follow_macro(std::string_view macro, const Text& includer) {
    const auto is_macro = [&](std::string_view word) { return definitions_.contains(word); };
    std::set<std::string_view> seen = {macro};
    for (std::vector<std::string_view> left = {macro}; !left.empty();) {
      auto [definition, end] = definitions_.equal_range(left.back());
      for (left.pop_back(); definition != end; ++definition) {
        const Operand& value = definition->second;
        if (value.form == Operand::macro) {
          if (seen.insert(value.name).second) left.push_back(value.name);
        } else if (value.form == Operand::tokens && std::ranges::any_of(words_of(value.name), is_macro)) {
          follow(Operand(), includer);
        } else {
          found_.computed.push_back({includer.name, std::string(value.name), value.quoted});
          follow(value, includer);
        }
      }
    }
  }

  void follow(const Operand& operand, const Text& includer) {
    const bool from_user = includer.origin == Text::user;
    if (operand.form == Operand::unknown) {
      if (from_user) give_up(text(includer.name, " computes the name of a header"));
      return;
    }
    const std::string_view name = operand.name;
    if (!from_user && !operand.quoted && searched_.contains(name)) return;
    const Wanted wanted{name, includer.depth + 1, operand.use == Operand::data};
    const Text::Origin same_origin = from_user ? Text::user : Text::toolkit;
    if (name.starts_with('/')) return try_file(std::string(name), wanted, same_origin);
    const EmbeddedFile* const stand_in = built_in(name);
    if (from_user || (operand.quoted && stand_in == nullptr)) {
      try_in(folder_of(includer.name), wanted, same_origin);
    }
    if (from_user && operand.quoted && stand_in != nullptr && hides_neighbour(name, includer)) {
      found_.repair = std::max(found_.repair, Repair::for_nvrtc);
    }
    if (!searched_.insert(name).second) return;
    for (const std::string& folder : folders_) try_in(folder, wanted, origin_in(folder));
    if (stand_in != nullptr) return add({std::string(name), std::string(stand_in->contents), Text::built_in});
    for (const std::string& folder : compiler_folders()) try_in(folder, wanted, Text::toolkit);
  }

  const std::vector<std::string>& compiler_folders() {
    if (!compiler_folders_) compiler_folders_ = ask_for_compiler_folders_();
    return *compiler_folders_;
  }

  // People give -I for the CUDA toolkit out of habit, and its headers are the compiler's all the same.
  Text::Origin origin_in(const std::string& folder) {
    const auto [place, is_new] = origins_.try_emplace(folder, Text::user);
    const auto is_it = [&](const std::string& other) { return real_path(other) == real_path(folder); };
    if (is_new && (exists(folder + "/cuda_fp16.h") || exists(folder + "/cuda/std")) &&
        std::ranges::any_of(compiler_folders(), is_it)) {
      place->second = Text::toolkit;
    }
    return place->second;
  }

  // NVRTC takes a built-in header for the one beside the includer, unless a folder of -I has that name too.
  bool hides_neighbour(std::string_view name, const Text& includer) const {
    const auto has_it = [&](const std::string& folder) { return exists(text(folder, "/", name)); };
    return has_it(folder_of(includer.name)) && std::ranges::none_of(options_.folders, has_it);
  }

  const EmbeddedFile* built_in(std::string_view name) {
    if (built_in_.empty()) built_in_ = standard_headers();
    const auto found = std::ranges::find(built_in_, name, &EmbeddedFile::name);
    return found != built_in_.end() ? &*found : nullptr;
  }

  struct Wanted {
    std::string_view name;
    std::size_t depth;
    bool is_data;
  };

  // One look shows that a folder has none of the hundreds of headers that start with "cuda/".
  void try_in(const std::string& folder, const Wanted& wanted, Text::Origin origin) {
    const std::size_t slash = wanted.name.find('/');
    if (slash != std::string_view::npos && !folder_number(text(folder, "/", wanted.name.substr(0, slash)))) return;
    try_file(text(folder, "/", wanted.name), wanted, origin);
  }

  // On NFS, plain stat may tell how things were a minute ago.
  std::optional<struct statx> status_of(const std::string& path) {
    struct statx status{};
    if (statx(AT_FDCWD, path.c_str(), AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &status) == 0) return status;
    if (errno != ENOENT && errno != ENOTDIR && errno != EACCES && errno != ENAMETOOLONG) {
      give_up(text(path, ": ", system_error_text()));
    }
    return std::nullopt;
  }

  std::optional<std::uint64_t> folder_number(const std::string& path) {
    const auto [place, is_new] = folder_numbers_.try_emplace(path);
    if (const auto status = is_new ? status_of(path) : std::nullopt) place->second = status->stx_ino;
    return place->second;
  }

  void try_file(const std::string& path, const Wanted& wanted, Text::Origin origin) {
    const auto status = tried_.insert(path).second ? status_of(path) : std::nullopt;
    if (!status || S_ISDIR(status->stx_mode)) return;
    if (S_ISFIFO(status->stx_mode)) fail(GPUSHIM_ERROR_FILE, "the header ", path, " is a pipe; make it a file");
    if (!S_ISREG(status->stx_mode)) return give_up(path + " is not a regular file");
    // "../a/../a/x.h" can grow for ever. But a link to a file from another folder has other neighbours.
    const std::array<std::uint64_t, 4> identity = {status->stx_dev_major, status->stx_dev_minor, status->stx_ino,
                                                   folder_number(folder_of(path)).value_or(0)};
    const auto [place, is_new] = places_.try_emplace(identity, places_.size());
    put_string(found_.contents, path);
    put(found_.contents, place->second);
    if (!is_new) return;
    check_limits(path, wanted.depth, status->stx_size);
    found_.paths.push_back(path);
    found_.versions += version_of(*status);
    if (origin == Text::toolkit) return add({path, "", origin, 0, *status});
    unless_unreadable([&] { read_own(path, wanted); });
  }

  void read_own(const std::string& path, const Wanted& wanted) {
    std::string contents = read_file(path, kMaxHeaderBytes);
    found_.contents += Digest(contents).bytes();
    const Repair repair = make_plain_source(contents);
    if (!wanted.is_data) {
      found_.repair = std::max(found_.repair, repair);
      if (repair == Repair::for_all) found_.for_all.push_back(path);
    }
    add({path, std::move(contents), Text::user, wanted.depth});
  }

  void check_limits(const std::string& path, std::size_t depth, std::uint64_t bytes) {
    const auto refuse = [&](const auto&... why) { fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "with ", path, ", ", why...); };
    if (depth > kMaxIncludeDepth) refuse("includes are nested deeper than the limit of ", kMaxIncludeDepth);
    if (places_.size() > kMaxHeaders) refuse("there are more headers than the limit of ", kMaxHeaders);
    if (bytes > kMaxHeaderBytes - bytes_) {
      refuse("the headers are larger than the limit of ", readable_bytes(kMaxHeaderBytes));
    }
    bytes_ += bytes;
  }

  const Options& options_;
  FunctionRef<std::vector<std::string>()> ask_for_compiler_folders_;
  std::vector<std::string> folders_;
  std::optional<std::vector<std::string>> compiler_folders_;
  std::map<std::string_view, Text::Origin> origins_;  // by folder
  std::vector<EmbeddedFile> built_in_;
  std::optional<ToolkitNotes> notes_;

  std::deque<Text> texts_;
  std::size_t defined_ = 0;  // texts whose macros are in definitions_
  std::multimap<std::string_view, Operand> definitions_;
  std::map<std::pair<std::string_view, std::string>, const Text*> computed_;  // by macro and folder

  std::unordered_set<std::string_view> searched_;
  std::unordered_set<std::string> tried_;
  std::unordered_map<std::string, std::optional<std::uint64_t>> folder_numbers_;
  std::map<std::array<std::uint64_t, 4>, std::size_t> places_;
  std::size_t bytes_ = 0;
  Includes found_;
};

}  // namespace

Includes scan_includes(std::string_view source, const Options& options,
                       FunctionRef<std::vector<std::string>()> compiler_folders) {
  Scanner scanner(options, compiler_folders);
  scanner.add({options.file_name(), std::string(source)});
  return scanner.run();
}

Includes scan_own_includes(std::string_view source, const Options& options) {
  return scan_includes(source, options, [] { return std::vector<std::string>(); });
}

}  // namespace gpushim
