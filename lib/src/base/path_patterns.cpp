#include "base/path_patterns.h"

#include <filesystem>

#include "base/files.h"
#include "base/glob.h"
#include "base/words.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

/// A pattern's backslashes are escapes on every platform.
std::vector<std::string> segments(std::string_view path) {
    std::vector<std::string> parts;
    for (const std::string_view part : split_at(path, '/')) {
        if (!part.empty() && part != ".") parts.emplace_back(part);
    }
    return parts;
}

}  // namespace

PatternPath::PatternPath(const std::string& path, const std::string& root) {
    const fs::path given = path;
    const fs::path whole = real_path((given.parent_path() / ".").string()) / given.filename();
    parts_ = segments(whole.lexically_relative(root).generic_string());
}

bool PatternPath::matches(const std::string& pattern, bool by_parents) const {
    std::vector<std::string> parts = segments(pattern);
    if (parts.empty()) return false;
    if (pattern.find('/') >= pattern.size() - 1) parts.insert(parts.begin(), "**");
    std::vector<bool> reached(parts_.size() + 1);  // How many of the path's parts can be used up.
    reached[0] = true;
    for (const std::string& part : parts) {
        std::vector<bool> next(reached.size());
        for (std::size_t i = 0; i < next.size(); ++i) {
            next[i] = part == "**" ? reached[i] || (i > 0 && next[i - 1])
                                   : i > 0 && reached[i - 1] &&
                                         matches_glob(part, parts_[i - 1], GlobSyntax::files);
        }
        reached = std::move(next);
    }
    return by_parents ? reached != std::vector<bool>(reached.size()) : reached.back();
}

}  // namespace shapekit
