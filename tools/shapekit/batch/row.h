#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit::tool {

enum class RunStatus : std::uint8_t { passed, failed, error };
inline constexpr std::array<std::string_view, 3> status_names{"passed", "failed", "error"};

/// What came of one run.
struct Row {
    std::uint64_t run = 0;
    std::vector<std::string> values;  ///< One for each `--set`, as YAML.
    RunStatus status = RunStatus::error;

    // Unless the status is `error`.
    std::string state_hash;
    std::uint64_t begins = 0;
    std::uint64_t ends = 0;
    std::string expectations;  ///< A JSON list; empty if the scene has none.

    // Unless the status is `passed`.
    std::string message;  ///< A line for each fault, fit for a terminal.
    std::string repeat;   ///< The `simulate` command, for a shell.

    std::string_view status_name() const {
        return status_names.at(static_cast<std::size_t>(status));
    }
};

/// How many rows had each status.
struct RowCounts {
    std::array<std::uint64_t, 3> by_status{};

    void add(const Row& row) { ++by_status.at(static_cast<std::size_t>(row.status)); }
    std::uint64_t of(RunStatus status) const {
        return by_status.at(static_cast<std::size_t>(status));
    }
    std::uint64_t total() const { return by_status[0] + by_status[1] + by_status[2]; }
    bool all_passed() const { return of(RunStatus::passed) == total(); }
};

}  // namespace shapekit::tool
