#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "draw/plot_axis.h"
#include "draw/plot_painter.h"

namespace shapekit::draw {
namespace {

constexpr Color null_color = rgb(0xe3e7eb);

/// It shows on every colour of the ramp.
void add_passed_dot(Picture& picture, Vec2 at, double radius) {
    picture.add(Disc{at, radius, {colors::paper, colors::ink, radius / 3}});
}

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

    /// Parts the cells, if they are large.
    void add_lines(Picture& picture, const Bounds& box) const {
        const Vec2 cell = cell_size(box);
        const auto add = [&](Vec2 from, Vec2 along) {
            picture.add(Polyline{{from, from + along}, {.line = colors::paper.faded(0.6F)}, false});
        };
        if (std::min(cell.x, cell.y) < 12) return;
        for (std::ptrdiff_t x = 1; x < columns_; ++x)
            add(box.min + Vec2{static_cast<double>(x) * cell.x, 0}, {0, size_of(box).y});
        for (std::ptrdiff_t y = 1; y < rows_; ++y)
            add(box.min + Vec2{0, static_cast<double>(y) * cell.y}, {size_of(box).x, 0});
    }

    void add_passed_dots(Picture& picture, const Bounds& box) const {
        const Vec2 cell = cell_size(box);
        for (std::ptrdiff_t y = 0; y < rows_; ++y) {
            for (std::ptrdiff_t x = 0; x < columns_; ++x) {
                const PlotRun* run = runs_[index(x, y)];
                if (run == nullptr || run->status != RunStatus::passed) continue;
                const Vec2 middle{(static_cast<double>(x) + 0.5) * cell.x,
                                  (static_cast<double>(y) + 0.5) * cell.y};
                add_passed_dot(picture, box.min + middle, std::min({cell.x / 5, cell.y / 5, 4.0}));
            }
        }
    }

private:
    std::size_t index(std::ptrdiff_t x, std::ptrdiff_t y) const {
        return static_cast<std::size_t>(y * columns_ + x);
    }

    Vec2 cell_size(const Bounds& box) const {
        return {size_of(box).x / static_cast<double>(columns_),
                size_of(box).y / static_cast<double>(rows_)};
    }

    std::ptrdiff_t columns_;
    std::ptrdiff_t rows_;
    std::vector<const PlotRun*> runs_;
};

bool needs_dots(const PlotData& data) {
    return !data.record.empty() && data.has(RunStatus::passed) && data.has(RunStatus::failed);
}

std::vector<LegendEntry> cell_legend(const PlotData& data) {
    std::vector<LegendEntry> entries;
    if (needs_dots(data))
        entries.push_back(
            {"passed", [](Picture& picture, Vec2 at) { add_passed_dot(picture, at, 4); }});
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
        const MapCells grid(data, across, up, size_of(frame.box()) / (needs_dots(data) ? 4 : 2));
        picture.add(Bitmap{frame.box(), grid.image(palette)});
        grid.add_lines(picture, frame.box());
        if (needs_dots(data)) grid.add_passed_dots(picture, frame.box());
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
