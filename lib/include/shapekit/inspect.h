#pragma once

#include <shapekit/asset.h>
#include <shapekit/export.h>
#include <shapekit/finding.h>
#include <shapekit/result.h>
#include <shapekit/vec2.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// For editors and viewers, which show faulty shapes and point at the faults.

namespace shapekit {

/// Where in an asset a finding lies.
struct Site {
    std::size_t body = 0;   ///< In `Asset::bodies`.
    std::size_t shape = 0;  ///< In `AssetBody::shapes`.
    /// The vertices at fault, or where edges cross, in the body's coordinates. None if the fault
    /// is of the whole shape.
    std::vector<Vec2> points;
};

struct SitedFinding {
    Finding finding;
    std::optional<Site> site;  ///< Unset unless it is about one shape of the asset.
};

struct Inspection {
    Asset asset;  ///< All that could be read, errors included. It may have no bodies.
    std::vector<SitedFinding> flaws;  ///< One for each finding that `validate_content` gives.
    std::vector<std::string> files;   ///< The others that were read, such as a map's tilesets.
};

/// A file's shapes as written, and what is wrong with them. A flaw is not a failure: this fails
/// only with `Errc::invalid_argument`, for an option that is out of range.
[[nodiscard]] SHAPEKIT_API Result<Inspection> inspect(std::string_view content,
                                                      const std::string& name,
                                                      const LoadOptions& options = {});

}  // namespace shapekit
