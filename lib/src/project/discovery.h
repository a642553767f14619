#pragma once

#include <shapekit/asset.h>
#include <shapekit/project.h>

#include <cstdint>
#include <optional>

// Which of the files in a folder are other tools', and which of those a search takes.

namespace shapekit {

enum class Claim : std::uint8_t {
    none,    ///< Its name is that of no format.
    own,     ///< Shapes or a scene in one of shapekit's formats.
    taken,   ///< Another tool's, which `include` or `all` asks for.
    passed,  ///< Another tool's, which nothing asks for.
};

/// Judges files by their names and settings.
class Discovery {
public:
    explicit Discovery(Projects& projects) : projects_(projects) {}

    Claim claim_on(const std::string& path) const;

    /// The first of the other tools' formats that has this file's ending.
    const FormatInfo* format_by_name(const std::string& path) const;

    /// Whether files that have nothing to do with shapes share its ending, such as ".json".
    static bool is_ambiguous(const std::string& path);

private:
    Projects& projects_;
    std::vector<FormatInfo> formats_ = formats();
};

}  // namespace shapekit
