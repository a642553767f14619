#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace shapekit {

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

}  // namespace shapekit
