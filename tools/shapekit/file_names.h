#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

// Names that go into the file system and into build files.

namespace shapekit::tool {

/// Gives each name a file of its own inside one folder, whatever the name holds.
class FolderNames {
public:
    FolderNames(std::string folder, std::string_view extension);

    std::string path_for(std::string_view name);

private:
    std::string folder_;
    std::string_view extension_;
    /// In lower case, since some file systems ignore case; with the last number added to each.
    std::unordered_map<std::string, std::size_t> taken_;
};

/// "targets: sources", as Make and Ninja read it. Each source is listed once.
std::string make_rule(std::span<const std::string> targets, std::span<const std::string> sources);

}  // namespace shapekit::tool
