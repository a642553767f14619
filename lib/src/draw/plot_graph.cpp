#include <algorithm>
#include <cmath>
#include <set>

#include "draw/plot_axis.h"
#include "draw/plot_painter.h"

namespace shapekit::draw {
namespace {

/// The vertical axis: a row for each status, or the record above a row for the runs that lack it.
class GraphHeights {
public:
    explicit GraphHeights(const PlotData& data)
        : shows_record_(!data.record.empty()), floor_(data.has_null() ? 0.12 : 0) {
        if (!shows_record_) {
            rows_ = data.has(RunStatus::error) ? 3 : 2;
            for (const RunStatus status : {RunStatus::error, RunStatus::failed, RunStatus::passed})
                if (const double at = place({.status = status}); at > 0)
                    ticks_.push_back({at, std::string(name(status))});
            return;
        }
        if (floor_ > 0) ticks_.push_back({place({}), "null"});
        const auto range = data.record_range();
        if (!range) return;
        scale_ = {range->first, range->second, 0.05};
        for (const auto& [at, text] : scale_.ticks()) ticks_.push_back({above_floor(at), text});
    }

    double place(const PlotRun& run) const {
        if (!shows_record_) return 1 - (static_cast<double>(run.status) + 0.5) / rows_;
        return run.record ? above_floor(scale_.place(*run.record)) : 0.4 * floor_;
    }

    const std::vector<AxisTick>& ticks() const { return ticks_; }

private:
    double above_floor(double place) const { return std::lerp(floor_, 1.0, place); }

    bool shows_record_;
    double floor_;
    double rows_ = 0;
    LinearScale scale_{0, 1, 0};
    std::vector<AxisTick> ticks_;
};

/// Joins each value to the next, from left to right. A run without one breaks the line.
void add_graph_line(Picture& picture, std::vector<std::pair<Vec2, bool>> points) {
    std::ranges::stable_sort(points, {}, [](const auto& point) { return point.first.x; });
    Polyline line{{}, {.line = colors::muted.faded(0.4F)}, false};
    points.emplace_back();
    for (const auto& [at, has_value] : points) {
        if (has_value) {
            line.points.push_back(at);
            continue;
        }
        if (line.points.size() > 1) picture.add(line);
        line.points.clear();
    }
}

}  // namespace

void add_run_mark(Picture& picture, Vec2 at, RunStatus status, double radius, Color fill) {
    if (status == RunStatus::error) {
        for (const Vec2 arm : {Vec2{radius, radius}, Vec2{radius, -radius}})
            picture.add(
                Polyline{{at - arm, at + arm}, {.line = status_colors[2], .width = 1.5}, false});
    } else if (status == RunStatus::passed) {
        picture.add(Disc{at, radius, {fill.shows() ? fill : colors::green}});
    } else {
        const Color line = fill.shows() ? fill : colors::vermilion;
        picture.add(Disc{at, 0.8 * radius, {colors::paper, line, 0.4 * radius}});
    }
}

std::vector<LegendEntry> run_mark_legend(const PlotData& data, Color fill) {
    std::vector<LegendEntry> entries;
    for (const RunStatus status : {RunStatus::passed, RunStatus::failed, RunStatus::error}) {
        if (!data.has(status)) continue;
        entries.push_back({std::string(name(status)), [=](Picture& picture, Vec2 at) {
                               add_run_mark(picture, at, status, 4, fill);
                           }});
    }
    return entries;
}

void add_graph(PictureLayout& layout, const PlotData& data) {
    constexpr std::size_t most_joined = 2000;
    const PlotAxis across(data.keys[0].values, false);
    const GraphHeights up(data);
    const PlotFrame frame(layout.picture(), layout.take(data.record.empty() ? 200 : 440),
                          across.ticks, up.ticks(), true);
    std::vector<std::pair<Vec2, bool>> points;
    points.reserve(data.runs.size());
    for (const PlotRun& run : data.runs)
        points.emplace_back(frame.pixel({across.places[run.values[0]], up.place(run)}),
                            run.record.has_value());
    if (across.is_numeric && points.size() <= most_joined) add_graph_line(layout.picture(), points);

    // One mark of a kind to every few pixels bounds the file. Those that passed go on top.
    const double radius = points.size() > 150 ? 2.5 : 4;
    for (const RunStatus status : {RunStatus::failed, RunStatus::error, RunStatus::passed}) {
        std::set<std::pair<long, long>> taken;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec2 at = points[i].first;
            if (data.runs[i].status == status &&
                taken.emplace(std::lround(at.x / 2.5), std::lround(at.y / 2.5)).second)
                add_run_mark(layout.picture(), at, status, radius);
        }
    }
    frame.add_titles(data.keys[0].name, data.record.empty() ? "status" : data.record);
    layout.add_legend(run_mark_legend(data));
}

}  // namespace shapekit::draw
