#pragma once

#include <shapekit/batch.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The text in a results folder's files, as shapekit-results(5) lays it down.

namespace shapekit {

std::string plan_text(const BatchPlan& plan);

/// Fails with a `corrupt` or `unsupported` finding in `path`.
Result<BatchPlan> parse_plan(std::string_view text, const std::string& path);

/// With its line feed.
std::string row_line(const BatchPlan& plan, const BatchRow& row);

/// A row without its run, which depends on where its scene stands in the plan.
struct StoredRow {
    std::uint64_t scene_digest = 0;
    std::uint64_t variation = 0;
    BatchRow row;
};

/// Takes a line without its line feed. Nothing if it is torn or damaged, or if its values and
/// records are not as many as the plan's.
std::optional<StoredRow> parse_row(const BatchPlan& plan, std::string_view line);

}  // namespace shapekit
