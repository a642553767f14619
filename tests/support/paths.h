#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace shapekit::test {

/// A file of the checkout, such as "samples/crate.shape".
std::filesystem::path source_path(std::string_view relative);

/// The built command.
std::filesystem::path tool_path();

/// Other people's files, kept beside the checkout. Says that the test is skipped if they are
/// absent.
std::optional<std::filesystem::path> real_files();

}  // namespace shapekit::test
