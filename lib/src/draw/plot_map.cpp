#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "draw/plot_axis.h"
#include "draw/plot_painter.h"

namespace shapekit::draw {
namespace {

constexpr Color null_color = rgb(0xe3e7eb);
constexpr PaintStyle passed_outline{.line = rgb(0xe0301e), .width = 1.6};

/// From dark blue at 0 through green to yellow at 1, ever lighter.
Color ramp_color(double place) {
    constexpr std::array stops{rgb(0x1b2a5c), colors::blue, colors::green, rgb(0x9ccb5a),
                               colors::yellow};
    const double along = std::clamp(place, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    const auto mix = [&](std::uint8_t Color::* channel) {
        return static_cast<std::uint8_t>(std::lround(std::lerp(
            stops[stop].*channel, stops[stop + 1].*channel, along - static_cast<double>(stop))));
    };
    return {mix(&Color::red), mix(&Color::green), mix(&Color::blue), 1};
}

void append_pixel(ColorImage& image, Color color) {
    const std::uint8_t alpha = color.shows() ? 255 : 0;
    image.pixels.insert(image.pixels.end(), {color.red, color.green, color.blue, alpha});
}

/// Colours the runs by their record, or else by their status.
class MapColors {
public:
    explicit MapColors(const PlotData& data) : data_(data), range_(data.record_range()) {
        if (range_) scale_ = {range_->first, range_->second, 0};
    }

    Color of(const PlotRun& run) const {
        if (data_.record.empty() || run.status == RunStatus::error)
            return status_colors.at(static_cast<std::size_t>(run.status));
        return run.record ? ramp_color(scale_.place(*run.record)) : null_color;
    }

    /// The ramp between its ends, and what it stands for.
    void add_bar(PictureLayout& layout) const {
        if (data_.record.empty()) return;
        const Bounds room = layout.take(28);
        Vec2 at{room.min.x, room.max.y - 6};
        const auto write = [&](std::string text, Color color) {
            const double width = text_width(text, 12);
            layout.picture().add(TextLine{at, std::move(text), 12, color});
            at.x += width + 8;
        };
        write(shortened(data_.record, 50) + ' ', colors::ink);
        if (!range_) return;
        const auto [least, greatest] = *range_;
        write(fmt::format("{:.5g}", least + 0.0), colors::muted);
        ColorImage ramp{100, 1};
        for (int i = 0; i < 100; ++i)
            append_pixel(ramp, ramp_color(scale_.place(std::lerp(least, greatest, i / 99.0))));
        layout.picture().add(Bitmap{{at - Vec2{0, 11}, at + Vec2{200, 2}}, std::move(ramp)});
        at.x += 208;
        write(fmt::format("{:.5g}", greatest + 0.0), colors::muted);
    }

private:
    const PlotData& data_;
    std::optional<std::pair<double, double>> range_;
    LinearScale scale_{0, 1, 0};
};

/// The run that each cell shows, row after row from the top. Where several share a cell, one that
/// passed is shown.
class MapCells {
public:
    MapCells(const PlotData& data, const PlotAxis& across, const PlotAxis& up, Vec2 most)
        : columns_(std::min(std::ssize(across.places), static_cast<std::ptrdiff_t>(most.x))),
          rows_(std::min(std::ssize(up.places), static_cast<std::ptrdiff_t>(most.y))),
          runs_(static_cast<std::size_t>(columns_ * rows_)) {
        const auto cell = [](double place, std::ptrdiff_t count) {
            return std::min(static_cast<std::ptrdiff_t>(place * static_cast<double>(count)),
                            count - 1);
        };
        for (const PlotRun& run : data.runs) {
            const PlotRun*& shown = runs_[index(cell(across.places[run.values[0]], columns_),
                                                cell(1 - up.places[run.values[1]], rows_))];
            if (shown == nullptr || run.status < shown->status) shown = &run;
        }
    }

    ColorImage image(const MapColors& palette) const {
        ColorImage image{static_cast<std::size_t>(columns_), static_cast<std::size_t>(rows_)};
        for (const PlotRun* run : runs_)
            append_pixel(image, run == nullptr ? Color{} : palette.of(*run));
        return image;
    }

    /// Each edge that has a run that passed on just one side.
    void add_outline(Picture& picture, const Bounds& box) const {
        const auto corner = [&](std::ptrdiff_t x, std::ptrdiff_t y) {
            return box.min +
                   Vec2{size_of(box).x * static_cast<double>(x) / static_cast<double>(columns_),
                        size_of(box).y * static_cast<double>(y) / static_cast<double>(rows_)};
        };
        PaintStyle paint = passed_outline;
        paint.width = std::min(
            {paint.width, 0.25 * (corner(1, 1) - box.min).y, 0.25 * (corner(1, 1) - box.min).x});
        for (std::ptrdiff_t y = 0; y <= rows_; ++y) {
            for (std::ptrdiff_t x = 0; x <= columns_; ++x) {
                if (has_passed(x, y) != has_passed(x - 1, y))
                    picture.add(Polyline{{corner(x, y), corner(x, y + 1)}, paint, false});
                if (has_passed(x, y) != has_passed(x, y - 1))
                    picture.add(Polyline{{corner(x, y), corner(x + 1, y)}, paint, false});
            }
        }
    }

private:
    std::size_t index(std::ptrdiff_t x, std::ptrdiff_t y) const {
        return static_cast<std::size_t>(y * columns_ + x);
    }

    bool has_passed(std::ptrdiff_t x, std::ptrdiff_t y) const {
        if (x < 0 || y < 0 || x >= columns_ || y >= rows_) return false;
        const PlotRun* run = runs_[index(x, y)];
        return run != nullptr && run->status == RunStatus::passed;
    }

    std::ptrdiff_t columns_;
    std::ptrdiff_t rows_;
    std::vector<const PlotRun*> runs_;
};

bool needs_outline(const PlotData& data) {
    return !data.record.empty() && data.has(RunStatus::passed) && data.has(RunStatus::failed);
}

std::vector<LegendEntry> cell_legend(const PlotData& data) {
    std::vector<LegendEntry> entries;
    if (needs_outline(data)) entries.push_back(swatch("passed", passed_outline));
    for (const RunStatus status : {RunStatus::passed, RunStatus::failed, RunStatus::error}) {
        if (data.has(status) && (data.record.empty() || status == RunStatus::error))
            entries.push_back(swatch(std::string(name(status)),
                                     {status_colors.at(static_cast<std::size_t>(status))}));
    }
    return entries;
}

}  // namespace

void add_map(PictureLayout& layout, const PlotData& data) {
    // Cases that do not lie on a grid are marks, to scale, unless there are too many to tell apart.
    const std::size_t cells = data.keys[0].values.size() * data.keys[1].values.size();
    const bool is_grid = cells <= 4 * data.runs.size() || data.runs.size() > 20'000;
    const PlotAxis across(data.keys[0].values, is_grid);
    const PlotAxis up(data.keys[1].values, is_grid);
    Picture& picture = layout.picture();
    const PlotFrame frame(picture, layout.take(560), across.ticks, up.ticks, !is_grid);
    const MapColors palette(data);
    if (is_grid) {
        const MapCells grid(data, across, up, size_of(frame.box()) / 2);
        picture.add(Bitmap{frame.box(), grid.image(palette)});
        if (needs_outline(data)) grid.add_outline(picture, frame.box());
    } else {
        for (const PlotRun& run : data.runs) {
            const Vec2 at = frame.pixel({across.places[run.values[0]], up.places[run.values[1]]});
            add_run_mark(picture, at, run.status, data.runs.size() > 1000 ? 3 : 6,
                         data.record.empty() ? Color{} : palette.of(run));
        }
    }
    frame.add_titles(data.keys[0].name, data.keys[1].name);
    palette.add_bar(layout);
    std::vector<LegendEntry> legend =
        is_grid ? cell_legend(data)
                : run_mark_legend(data, data.record.empty() ? Color{} : colors::muted);
    if (data.has_null()) legend.push_back(swatch("null", {null_color}));
    layout.add_legend(legend);
}

}  // namespace shapekit::draw
