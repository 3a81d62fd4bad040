#include "frontend.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/FileManager.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compile/standard_headers.hpp"
#include "prelude_parts.hpp"
#include "support/error.hpp"

namespace gpushim {
std::span<const EmbeddedFile> prelude_files();
}

namespace gpushim::hostc {
namespace {

constexpr StringLiteral kPreamble = "gpushim-preamble.h";
constexpr StringLiteral kExpressionVariable = "__gpushim_expression_";

constexpr size_t kMostTokens = 20'000'000;

// The preamble makes every function a device function, and Clang then refuses `template __global__ void k<int>();`.
void unmark_kernel_templates(clang::DeclContext* scope) {
  for (clang::Decl* declaration : scope->decls()) {
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration))
      unmark_kernel_templates(cast<clang::DeclContext>(declaration));
    clang::FunctionDecl* function = declaration->isTemplateDecl() ? declaration->getAsFunction() : nullptr;
    if (!function || !function->hasAttr<clang::CUDAGlobalAttr>()) continue;
    const auto unmark = [](clang::FunctionDecl* kernel) {
      kernel->dropAttrs<clang::CUDAHostAttr, clang::CUDADeviceAttr>();
    };
    unmark(function);
    for_each(cast<clang::FunctionTemplateDecl>(declaration)->specializations(), unmark);
  }
}

class KeepModule : public clang::EmitLLVMOnlyAction {
 public:
  KeepModule(LLVMContext& context, std::unique_ptr<Module>& result) : EmitLLVMOnlyAction(&context), result_(result) {}

 private:
  void ExecuteAction() override {
    // Its count of errors would name the GPU that Clang is told of.
    getCompilerInstance().setVerboseOutputStream(nulls());
    getCompilerInstance().getPreprocessor().setTokenWatcher([this](const clang::Token& token) { watch(token); });
    EmitLLVMOnlyAction::ExecuteAction();
  }

  void watch(const clang::Token& token) {
    if (++tokens_ > kMostTokens)
      report_fatal_error("the source has more than 20 million tokens once its macros are expanded", false);
    const bool names_a_member =
        std::exchange(after_access_, token.isOneOf(clang::tok::period, clang::tok::arrow, clang::tok::coloncolon));
    if (std::exchange(after_template_, token.is(clang::tok::kw_template) && !names_a_member) &&
        token.isNot(clang::tok::less))
      unmark_kernel_templates(getCompilerInstance().getASTContext().getTranslationUnitDecl());
  }

  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    result_ = takeModule();
  }

  std::unique_ptr<Module>& result_;
  size_t tokens_ = 0;
  bool after_access_ = false;
  bool after_template_ = false;
};

// Taking a kernel's address instantiates it, and the variable then tells its symbol.
std::string with_expressions(StringRef source, const std::vector<std::string>& expressions) {
  std::string whole = source.str() + "\n\n";
  for (size_t i = 0; i < expressions.size(); ++i) {
    const StringRef expression = StringRef(expressions[i]).ltrim("& ");
    if (expression.find_first_of(";\n\r") != StringRef::npos) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, "--kernel=", expressions[i], " is not the name of a kernel");
    }
    whole += text("#line 1 \"--kernel\"\n__attribute__((device)) void* ", kExpressionVariable.str(), i, " = (void*)&",
                  expression.str(), ";\n");
  }
  return whole;
}

// The user's macros come after the prelude, which -DT=double would otherwise rewrite. Functions with no __device__ are
// device functions too, as NVRTC is told.
std::string preamble(const std::string& source, const Options& options) {
  std::string lines = include_prelude(source, options);
  for (const StringRef option : options.macros) {
    const StringRef macro = option.drop_front(2).take_until([](char c) { return c == '\n' || c == '\r'; });
    const auto [name, value] = macro.split('=');
    lines += text("#line 1 \"<command line>\"\n#undef ", name.split('(').first.str(), "\n");
    if (option[1] == 'D') lines += text("#define ", name.str(), " ", macro.contains('=') ? value.str() : "1", "\n\n");
  }
  return lines + "#include \"assert.h\"\n#pragma clang force_cuda_host_device begin\n";
}

IntrusiveRefCntPtr<vfs::FileSystem> file_system(StringRef name, const std::string& source, const Options& options) {
  auto files = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
  auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  files->pushOverlay(memory);
  const auto add = [&](const Twine& path, std::string_view contents) {
    memory->addFile(path, 0, MemoryBuffer::getMemBufferCopy(contents));
  };
  for (const EmbeddedFile& file : prelude_files()) add(kBuiltInFolder + "gpushim-prelude/" + file.name, file.contents);
  for (const EmbeddedFile& file : standard_headers()) add(kBuiltInFolder + file.name, file.contents);
  for (const auto& [header, contents] : refused_headers()) add(kBuiltInFolder + header, contents);
  add(kBuiltInFolder + kPreamble, preamble(source, options));
  add(name, source);
  return files;
}

// These are flags of Clang's front end. Its driver would look for a CUDA toolkit, and the result would depend on it.
std::vector<std::string> command_line(const Options& options, StringRef cpu_triple, const std::string& name) {
  std::vector<std::string> flags = {"clang", "-cc1", "-triple", "nvptx64-nvidia-cuda", "-aux-triple", cpu_triple.str()};
  SmallVector<StringRef> fixed;
  StringRef(
      "-x cuda -fcuda-is-device -target-cpu sm_70 -std=c++17 -O2 -disable-llvm-passes -ffp-contract=fast "
      "-relaxed-aliasing -fdeclspec -fno-rtti -fno-threadsafe-statics -nostdsysteminc -nobuiltininc "
      "-source-date-epoch 0 -debug-info-kind=line-tables-only -discard-value-names -ferror-limit 20 "
      "-fbracket-depth 10000 -ftemplate-depth=2048 -Wno-stack-exhausted -Wno-unknown-pragmas -Wno-c++11-narrowing")
      .split(fixed, ' ');
  flags.insert(flags.end(), fixed.begin(), fixed.end());
  flags.append_range(options.clang_flags);
  flags.insert(flags.end(),
               {"-isystem", kBuiltInFolder.drop_back().str(), "-include", (kBuiltInFolder + kPreamble).str(), name});
  return flags;
}

}  // namespace

ParsedSource parse_source(StringRef source, const Options& options, StringRef cpu_triple, LLVMContext& context) {
  const std::string name = StringRef(options.name).starts_with("-") ? "./" + options.name : options.name;
  const std::string whole = with_expressions(source, options.kernels);
  const auto files =
      makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), file_system(name, whole, options));
  ParsedSource parsed;
  clang::tooling::ToolInvocation invocation(command_line(options, cpu_triple, name),
                                            std::make_unique<KeepModule>(context, parsed.module), files.get());
  if (!invocation.run() || !parsed.module) fail(GPUSHIM_ERROR_COMPILE_FAILED, options.name, " did not compile");

  for (size_t i = 0; i < options.kernels.size(); ++i) {
    GlobalVariable* variable = parsed.module->getNamedGlobal(text(kExpressionVariable.str(), i));
    const Value* named = variable ? variable->getInitializer()->stripPointerCasts() : nullptr;
    if (!isa_and_nonnull<Function>(named)) {
      fail(GPUSHIM_ERROR_COMPILE_FAILED, "--kernel=", options.kernels[i], " is not the name of a kernel");
    }
    parsed.expressions[named->getName().str()].push_back(options.kernels[i]);
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setSection("llvm.metadata");
  }
  return parsed;
}

}  // namespace gpushim::hostc
