#pragma once

#include <shapekit/batch.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "draw/layout.h"

namespace shapekit::draw {

/// What differs between the runs of a batch.
struct PlotKey {
    std::string name;
    std::vector<std::string> values;
};

struct PlotRun {
    std::array<std::uint32_t, 2> values{};  ///< An index of each key's.
    RunStatus status = RunStatus::error;
    std::optional<double> record;
};

struct PlotData {
    std::vector<PlotKey> keys;
    std::string record;  ///< Its expression; empty if only the status is shown.
    std::vector<PlotRun> runs;

    /// The least and the greatest record, if any run has one.
    std::optional<std::pair<double, double>> record_range() const;

    bool has(RunStatus status) const;
    bool has_null() const;
};

/// By `RunStatus`. They differ in lightness as well as in hue.
inline constexpr std::array status_colors{colors::green, rgb(0xf6d3b8), rgb(0x7a2a5a)};

/// A disc, a ring or a cross. `fill` is for a run that has no error.
void add_run_mark(Picture& picture, Vec2 at, RunStatus status, double radius, Color fill = {});

/// Those marks, for the statuses that occur.
std::vector<LegendEntry> run_mark_legend(const PlotData& data, Color fill = {});

/// Against one key.
void add_graph(PictureLayout& layout, const PlotData& data);

/// Over two.
void add_map(PictureLayout& layout, const PlotData& data);

}  // namespace shapekit::draw
