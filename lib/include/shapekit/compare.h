#pragma once

#include <shapekit/asset.h>
#include <shapekit/decompose.h>
#include <shapekit/export.h>
#include <shapekit/files.h>
#include <shapekit/project.h>
#include <shapekit/result.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The work of shapekit-diff(1).

namespace shapekit {

struct CompareOptions {
    /// How far an outline or a pose may move in a body that is the same. Unset: as far as rounding
    /// to 32-bit floats could move it.
    std::optional<double> within;
    bool merge = false;  ///< Whether all of a file's bodies count as one.
    /// Where both files are taken to be, for their settings and the files that they name. Empty:
    /// where they are.
    std::string as;
    LoadOptions load;  ///< Its `check` gives way to each file's settings.
    FileReader reader;
};

enum class BodyStatus : std::uint8_t { same, changed, added, removed };

/// "same", "changed", "added" or "removed".
[[nodiscard]] SHAPEKIT_API std::string_view name(BodyStatus status);

/// What became of one body. Regions are in the world, with outlines counter-clockwise and holes
/// clockwise.
struct BodyChange {
    std::string name;
    BodyStatus status = BodyStatus::same;
    double area_added = 0;
    double area_removed = 0;
    /// The farthest that a point of either region is from the other, or that the pose moves one.
    /// 0 for a body that was added or removed.
    double shift = 0;
    std::vector<std::string> details;  ///< What else differs, such as "friction 0.6 -> 0.2".
    std::vector<Ring> added;
    std::vector<Ring> removed;
    std::vector<Piece> pieces;  ///< As it is now, in the world.
};

struct Comparison {
    std::vector<BodyChange> bodies;  ///< In the new file's order, and then those that were removed.
    Findings findings;               ///< What was repaired or left out, as warnings.
    std::vector<std::string> files;  ///< All that were read.
    YAxis y_axis = YAxis::up;
};

/// Compares two shape files or scenes, of any formats, by what their bodies cover and by those
/// bodies' poses, types and surfaces. Bodies go by their names, unless each file has one. A file
/// without shapes has no bodies. Fails as `load_file`, `load_scene` and `load_settings` do.
[[nodiscard]] SHAPEKIT_API Result<Comparison> compare_files(const std::string& old_path,
                                                            const std::string& new_path,
                                                            Projects& projects,
                                                            const CompareOptions& options = {});

}  // namespace shapekit
