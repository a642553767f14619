#pragma once

#include <string>
#include <vector>

// Patterns of files and folders, as in .gitignore.

namespace shapekit {

/// A file or a folder, as seen from the folder in which patterns start.
class PatternPath {
public:
    /// `root` is a real path.
    PatternPath(const std::string& path, const std::string& root);

    /// `**` is any number of folders, and a bare name matches at any depth. With `by_parents`, a
    /// match of any folder above it counts too.
    bool matches(const std::string& pattern, bool by_parents) const;

private:
    std::vector<std::string> parts_;
};

}  // namespace shapekit
