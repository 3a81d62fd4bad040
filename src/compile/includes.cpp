#include "compile/includes.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <map>
#include <set>

#include "compile/directives.hpp"
#include "compile/standard_headers.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

constexpr std::size_t kMaxBytes = 4 * kMaxSourceBytes;

struct Text {
  std::string name;
  std::string contents;
  // The compiler's own headers wrap __has_include in macros, and test only for each other.
  bool compilers_own = false;
};

// The rest of a flag that starts in one of these ways.
std::optional<std::string> value_of(std::string_view flag, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (flag.starts_with(prefix) && flag.size() > prefix.size()) return std::string(flag.substr(prefix.size()));
  }
  return std::nullopt;
}

// Whether a flag that we do not know could make the compiler read or write a file.
bool may_name_file(std::string_view flag) {
  constexpr std::array kSigns = {"/", "include", "file", "path", "dir", "config", "pch", "dump", "temps", "-Wp,"};
  const std::size_t equals = flag.rfind('=');
  return !flag.starts_with('-') || flag.starts_with("-i") || flag.starts_with("-I") ||
         std::ranges::any_of(kSigns, [&](const char* sign) { return flag.find(sign) != std::string_view::npos; }) ||
         (equals != std::string_view::npos && exists(std::string(flag.substr(equals + 1))));
}

class Scanner {
 public:
  Scanner(const Options& options, FunctionRef<std::vector<std::string>()> compiler_folders)
      : ask_for_compiler_folders_(compiler_folders), folders_(options.folders) {
    // NVRTC searches the source's folder for every include.
    folders_.push_back(folder_of(options.file_name()));
    for (const std::string& macro : options.macros) read_flag(macro);
    for (const auto* flags : {&options.nvrtc_flags, &options.hiprtc_flags, &options.hostc_flags}) {
      for (const std::string& flag : *flags) read_flag(value_of(flag, {"--clang="}).value_or(flag));
    }
    for (const std::string& expression : options.kernels) from_options_ += expression + "\n";
    add({"the options", std::move(from_options_)});
  }

  void add(Text text) {
    join_spliced_lines(text.contents);
    texts_.push_back(std::move(text));
  }

  // A header that a macro names may define that macro anew, so this goes on until nothing more turns up.
  Includes run() {
    for (std::size_t done = 0; done < texts_.size();) {
      while (done < texts_.size()) scan(texts_[done++]);
      for (const auto& [macro, text] : computed_) {
        std::set<std::string_view> expanding;
        follow_macro(macro, *text, expanding);
      }
    }
    return std::move(found_);
  }

 private:
  void give_up(std::string reason) {
    if (found_.unknown.empty()) found_.unknown = std::move(reason);
  }

  void read_flag(const std::string& flag) {
    if (auto definition = value_of(flag, {"-D", "--define-macro="})) {
      if (const std::size_t at = definition->find('='); at != std::string::npos) (*definition)[at] = ' ';
      from_options_ += text("#define ", *definition, "\n");
    } else if (const auto folder = value_of(flag, {"--include-path=", "-I=", "-I", "-isystem", "-iquote"})) {
      folders_.push_back(*folder);
    } else if (const auto file = value_of(flag, {"--pre-include=", "-include="})) {
      from_options_ += text("#include \"", *file, "\"\n");
    } else if (may_name_file(flag)) {
      give_up(text("the flag ", flag, " may name a file"));
    }
  }

  void scan(const Text& text) {
    if (!text.compilers_own) {
      if (const auto macro = clock_macro(text.contents)) give_up(gpushim::text(text.name, " uses ", *macro));
    }
    std::set<std::string_view> macros;
    for (const Operand& operand : included_by(text.contents)) {
      if (operand.form != Operand::macro) {
        follow(operand, text);
      } else if (!text.compilers_own && macros.insert(operand.name).second) {
        computed_.emplace_back(operand.name, &text);
      }
    }
  }

  // Tries every definition that the macro has anywhere. With none, the directive cannot be one that compiles.
  void follow_macro(std::string_view macro, const Text& includer, std::set<std::string_view>& expanding) {
    if (!expanding.insert(macro).second) return;
    for (std::size_t i = 0; i < texts_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows on the way
      for (const Operand& operand : definitions_of(macro, texts_[i].contents)) {
        if (operand.form == Operand::macro) {
          follow_macro(operand.name, includer, expanding);
        } else if (operand.form == Operand::tokens && has_macro(operand.name)) {
          follow(Operand(), includer);
        } else {
          follow(operand, includer);
        }
      }
    }
  }

  bool has_macro(std::string_view tokens) const {
    return std::ranges::any_of(words_of(tokens), [&](std::string_view word) {
      return std::ranges::any_of(texts_,
                                 [&](const Text& text) { return !definitions_of(word, text.contents).empty(); });
    });
  }

  void follow(const Operand& operand, const Text& includer) {
    if (operand.form == Operand::unknown) {
      if (!includer.compilers_own) give_up(text(includer.name, " computes the name of a header"));
      return;
    }
    const std::string name(operand.name);
    if (name.starts_with('/')) return try_file(name, includer.compilers_own);
    if (built_in_.empty()) built_in_ = standard_headers();
    const auto built_in = std::ranges::find(built_in_, name, &EmbeddedFile::name);
    const bool is_built_in = built_in != built_in_.end();
    if (!is_built_in || !includer.compilers_own) {
      try_file(text(folder_of(includer.name), "/", name), includer.compilers_own);
    }
    if (!searched_.insert(name).second) return;
    for (const std::string& folder : folders_) try_file(text(folder, "/", name), false);
    if (is_built_in) return add({name, std::string(built_in->contents), true});
    if (!compiler_folders_) compiler_folders_ = ask_for_compiler_folders_();
    for (const std::string& folder : *compiler_folders_) try_file(text(folder, "/", name), true);
  }

  void try_file(const std::string& path, bool compilers_own) {
    if (!tried_.insert(path).second) return;
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      if (errno != ENOENT && errno != ENOTDIR && errno != EACCES && errno != ENAMETOOLONG) {
        give_up(text(path, ": ", system_error_text()));
      }
      return;
    }
    if (S_ISDIR(status.st_mode)) return;
    if (!S_ISREG(status.st_mode)) return give_up(path + " is not a regular file");
    // "../a/../a/x.h" can grow for ever. But a link to a file from another folder has other neighbours.
    struct stat folder{};
    stat(folder_of(path).c_str(), &folder);
    const auto [place, is_new] = places_.try_emplace({status.st_dev, status.st_ino, folder.st_ino}, places_.size());
    put_string(found_.contents, path);
    put(found_.contents, place->second);
    if (!is_new) return;
    try {
      std::string contents = read_file(path, kMaxBytes - bytes_);
      bytes_ += contents.size();
      found_.paths.push_back(path);
      found_.contents += Digest(contents).bytes();
      found_.versions += text(status.st_ino, " ", status.st_ctim.tv_sec, " ", status.st_ctim.tv_nsec, " ");
      add({path, std::move(contents), compilers_own});
    } catch (const Error& error) {
      give_up(error.what());
    }
  }

  FunctionRef<std::vector<std::string>()> ask_for_compiler_folders_;
  std::vector<std::string> folders_;
  std::optional<std::vector<std::string>> compiler_folders_;
  std::vector<EmbeddedFile> built_in_;
  std::string from_options_;

  std::deque<Text> texts_;
  std::vector<std::pair<std::string_view, const Text*>> computed_;
  std::set<std::string> searched_;
  std::set<std::string> tried_;
  std::map<std::array<std::uint64_t, 3>, std::size_t> places_;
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

}  // namespace gpushim
