// The gpushim command: its arguments and its exit status.
#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.hpp"

namespace {

namespace command = gpushim::command;

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

CLI::App* add_pack(CLI::App& app, command::PackRequest& request) {
  CLI::App* pack = app.add_subcommand("pack", "Compile a source file into a bundle; needs no GPU");
  const auto list = [&](const char* name, std::vector<std::string>& values, const char* type, const char* help) {
    return pack->add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  pack->add_option("source", request.source, "CUDA C++ source")->type_name("FILE")->required();
  pack->add_option("-o,--output", request.output, "The bundle; with the ending .c, C source to link in")
      ->type_name("FILE")
      ->required();
  list("--target", request.targets, "LIST",
       "Such as sm_80,compute_80,gfx90a,x86-64-v3; cuda, hip and host each stand for a usual set. "
       "Default: the sets of the compilers found")
      ->delimiter(',');
  list("--block", request.blocks, "X[,Y[,Z]]", "Also specialise the host code for this block size; may be repeated");
  list("--header", request.headers, "FILE", "Declare the linked-in bundle: a C header, or a Fortran module (.f90)");
  pack->add_option("--symbol", request.symbol, "The linked-in bundle's name. Default: NAME_bundle for NAME.c")
      ->type_name("NAME");
  pack->add_option("--depfile", request.depfile, "List the headers that were read, for Make and Ninja")
      ->type_name("FILE");
  pack->add_option("-j,--jobs", request.jobs, "Targets to compile at once. Default: one for each core")->type_name("N");
  pack->add_flag("-q,--quiet", request.quiet, "Print only warnings and errors");

  // These go on to the library as they were written, and in their order.
  const auto pass_on = [&](const std::string& name, const char* type, const char* help) {
    const std::string prefix = name.starts_with("--") ? name + "=" : name;
    pack->add_option_function<std::string>(
            name, [&request, prefix](const std::string& value) { request.options.push_back(prefix + value); }, help)
        ->type_name(type)
        ->trigger_on_parse()
        ->group("Compile options");
  };
  pass_on("-D", "NAME[=VALUE]", "Define a macro");
  pass_on("-U", "NAME", "Undefine a macro");
  pass_on("-I", "DIR", "Search this folder for headers");
  pass_on("--std", "c++NN", "c++11, c++14, c++17 (the default) or c++20");
  pass_on("--kernel", "EXPR", "Instantiate a template kernel");
  pass_on("--name", "FILE", "The source's name in messages and for quoted includes");
  pass_on("--nvrtc", "FLAG", "A flag for NVRTC only");
  pass_on("--hiprtc", "FLAG", "A flag for hiprtc only");
  pass_on("--hostc", "FLAG", "A flag for the host compiler only");
  pack->add_flag_callback(
          "--fast-math", [&request] { request.options.emplace_back("--fast-math"); }, "Faster, less exact arithmetic")
      ->group("Compile options");
  pack->footer("A bundle is code: trust one as you would a shared library.");
  return pack;
}

int run(int argc, char** argv) {
  CLI::App app("Runs CUDA C++ kernels on whatever the node has", "gpushim");
  app.set_version_flag("--version", "gpushim " GPUSHIM_VERSION);
  app.require_subcommand(0, 1);
  bool as_json = false;

  CLI::App* info = app.add_subcommand("info", "Show the back end, devices, compilers and cache, and why");
  info->add_flag("--json", as_json, "Print JSON");

  command::PackRequest request;
  const CLI::App* pack = add_pack(app, request);

  std::string bundle;
  CLI::App* inspect = app.add_subcommand("inspect", "Check a bundle, and show its targets, kernels and parameters");
  inspect->add_option("bundle", bundle, "A file from gpushim pack")->type_name("FILE")->required();
  inspect->add_flag("--json", as_json, "Print JSON");

  CLI::App* cache = app.add_subcommand("cache", "Show the cache's place and size");
  const CLI::App* clear = cache->add_subcommand("clear", "Remove every entry");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }

  if (*info) return command::info(as_json) ? 0 : kFailed;
  if (*pack) {
    command::pack(request);
  } else if (*inspect) {
    command::inspect(bundle, as_json);
  } else if (*clear) {
    command::clear_cache();
  } else if (*cache) {
    command::show_cache();
  } else {
    std::cerr << app.help();
    return kBadUsage;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = run(argc, argv);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "gpushim: " << error.what() << '\n';
    return kFailed;
  }
}
