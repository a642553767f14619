#pragma once

#include <shapekit/export.h>
#include <shapekit/finding.h>
#include <shapekit/result.h>
#include <shapekit/shape.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// A rule's one definition.
struct RuleInfo {
    Rule rule = Rule::syntax;
    std::string_view name;
    Severity severity = Severity::error;  ///< Unless settings change it.
    bool adjustable = false;              ///< Whether settings and comments may change it.
    std::string_view summary;             ///< One line: when it is reported.
    std::string_view explanation;         ///< Why it matters and what to do.
    std::string_view repair;              ///< What fixing does; empty if it takes a person.
    std::string_view example;             ///< `.shape` text that breaks it; may be empty.
};

/// Every rule, in the order of `Rule`.
[[nodiscard]] SHAPEKIT_API std::span<const RuleInfo> rules();

/// An engine whose own limits the shapes must also meet.
enum class Target : std::uint8_t { none, box2d };

inline constexpr int default_max_vertices = 8;
inline constexpr int least_max_vertices = 3;
inline constexpr int greatest_max_vertices = 64;

struct Include;  // In settings.h.

/// What shapes are held to.
struct CheckOptions {
    /// Decides which order is counter-clockwise in a file that records no axis; unset: up.
    std::optional<YAxis> y_axis;
    /// A polygon's limit, from 3 to 64. Unset: what the file records, or else 8.
    std::optional<int> max_vertices;
    Target target = Target::none;
    double target_scale = 1;              ///< The target's metres in one unit of the file.
    std::map<Rule, Severity> severities;  ///< For adjustable rules, in place of the defaults.

    std::optional<double> gap;  ///< Cracks narrower than this are findings.
    std::optional<double> lip;  ///< Likewise steps in a floor that are lower than this.

    /// How other tools' files are read, wherever the caller or a scene does not say. May be null.
    std::shared_ptr<const std::vector<Include>> include;
};

/// Every flaw in a shape file of any format, in order of position. A flaw is not a failure: these
/// fail only with `Errc::io`, or with `Errc::invalid_argument` for an option out of range.
/// `threads` is the most to use, 0 for one a core; it does not change the findings.
[[nodiscard]] SHAPEKIT_API Result<Findings> validate_file(const std::string& path,
                                                          const CheckOptions& options = {},
                                                          int threads = 1);

/// The same for a file's `content`, text or binary. `name` is the file in the findings.
[[nodiscard]] SHAPEKIT_API Result<Findings> validate_content(std::string_view content,
                                                             const std::string& name,
                                                             const CheckOptions& options = {},
                                                             int threads = 1);

struct Fixed {
    std::string content;       ///< Unchanged if `repaired` is 0.
    std::size_t repaired = 0;  ///< How many findings were mended.
    Findings findings;         ///< What is left, at its place in the new content.
};

/// Repairs what is fixable and not silenced. The region covered, the comments, the other lines and
/// the encoding stay, and fixing the result changes nothing. Fails with `Errc::invalid_input` if
/// the edit would change something else, as through a YAML alias. Another tool's file is only
/// checked.
[[nodiscard]] SHAPEKIT_API Result<Fixed> fix_content(std::string_view content,
                                                     const std::string& name,
                                                     const CheckOptions& options = {},
                                                     int threads = 1);

}  // namespace shapekit
