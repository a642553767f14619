#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "draw/picture.h"

// The axes of a plot. A place along one is a fraction: 0 at the left or bottom, 1 at the other end.

namespace shapekit::draw {

struct AxisTick {
    double place = 0;
    std::string text;
};

/// From the least of some numbers to the greatest, with `margin` times that span beyond each.
class LinearScale {
public:
    LinearScale(double least, double greatest, double margin);

    double place(double value) const { return (value / 2 - from_) / (to_ - from_); }
    std::vector<AxisTick> ticks() const;

private:
    double from_;  ///< Both are halved, so that their difference is finite.
    double to_;
};

/// The values of a swept key, laid along an axis.
struct PlotAxis {
    std::vector<double> places;  ///< Of each value.
    std::vector<AxisTick> ticks;
    bool is_numeric = false;

    /// Numbers go in rising order, and anything else as it is given. With `in_cells`, each value is
    /// in the middle of an equal share; otherwise numbers are to scale.
    PlotAxis(std::span<const std::string> values, bool in_cells);
};

/// The box of a plot's data, and what is written around it.
class PlotFrame {
public:
    /// Draws the ticks and titles within `room`, and a grid if asked.
    PlotFrame(Picture& picture, const Bounds& room, std::span<const AxisTick> across,
              std::span<const AxisTick> up, bool has_grid);

    const Bounds& box() const { return box_; }
    Vec2 pixel(Vec2 place) const {
        return {box_.min.x + place.x * size_of(box_).x, box_.max.y - place.y * size_of(box_).y};
    }

    /// Also draws the border, so call it after the data.
    void add_titles(std::string_view across, std::string_view up) const;

private:
    void add_across(std::span<const AxisTick> ticks, bool has_grid) const;
    void add_up(std::span<const AxisTick> ticks, bool has_grid) const;
    void add_rule(Vec2 from, Vec2 to, Color color) const;

    Picture* picture_;
    Bounds room_;
    Bounds box_;
};

}  // namespace shapekit::draw
