#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace ktest {

/// Returns the environment variables that make a program and its descendants use `library` in place of any
/// other shared libclBLAS. They refer to symbolic links, which are created in `linkDirectory`.
std::map<std::string, std::string> preparePreload(const std::filesystem::path& library,
                                                  const std::filesystem::path& linkDirectory);

}  // namespace ktest
