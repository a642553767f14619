#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace shapekit::test {

/// A file of the checkout, such as "samples/crate.shape".
std::filesystem::path source_path(std::string_view relative);

/// The built command, or the script in SHAPEKIT_EMULATED_TOOL that starts another platform's.
std::filesystem::path tool_path();

/// Other people's files, kept beside the checkout. Skips the test if they are absent.
std::optional<std::filesystem::path> real_files();

/// The value of NODE_PATH with which Node.js finds `package`, one of tests/package.json. Skips the
/// test if it is not installed.
std::optional<std::filesystem::path> node_modules(std::string_view package);

/// Whether /usr/bin/python3 can import `modules`, such as "json, yaml". Skips the test if not.
bool has_python(const std::string& modules);

}  // namespace shapekit::test
