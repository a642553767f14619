#include "draw/plot_axis.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "draw/panel.h"

namespace shapekit::draw {
namespace {

constexpr double axis_text_size = 11;
constexpr std::size_t longest_tick = 22;
constexpr Color plot_grid = colors::muted.faded(0.14F);

/// None unless every value is a finite number.
std::vector<double> numbers_in(std::span<const std::string> values) {
    std::vector<double> numbers;
    for (const std::string& value : values) {
        const std::optional<double> number = parse_number(value);
        if (!number || !std::isfinite(*number)) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

/// Of a value that is no number. The end of a path says the most.
std::string value_label(std::string_view value) {
    if (value.size() > longest_tick) value.remove_prefix(value.rfind('/') + 1);
    return value.empty() ? "(not set)" : shortened(value, longest_tick);
}

}  // namespace

LinearScale::LinearScale(double least, double greatest, double margin)
    : from_(least / 2), to_(greatest / 2) {
    // What differs only by rounding is shown as one value.
    const double size = std::max({std::abs(from_), std::abs(to_), 1e-100});
    const bool is_flat = to_ - from_ < 1e-9 * size;
    const double extra = is_flat ? std::max(0.1 * size, 0.5) : margin * (to_ - from_);
    from_ -= extra;
    to_ += extra;
}

std::vector<AxisTick> LinearScale::ticks() const {
    std::vector<AxisTick> ticks;
    const double step = nice_step((to_ - from_) / 2.5);
    const double first = std::ceil(2 * from_ / step);
    for (int i = 0; i < 20 && place((first + i) * step) <= 1; ++i) {
        const double value = (first + i) * step + 0.0;
        ticks.push_back({place(value), fmt::format("{:.12g}", value)});
    }
    return ticks;
}

PlotAxis::PlotAxis(std::span<const std::string> values, bool in_cells) : places(values.size()) {
    const std::vector<double> numbers = numbers_in(values);
    is_numeric = !numbers.empty();
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    if (is_numeric) std::ranges::stable_sort(order, {}, [&](std::size_t i) { return numbers[i]; });
    const auto count = static_cast<double>(values.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const std::size_t i = order[rank];
        places[i] = (static_cast<double>(rank) + 0.5) / count;
        ticks.push_back(
            {places[i], is_numeric ? fmt::format("{:.6g}", numbers[i]) : value_label(values[i])});
    }
    if (numbers.size() < 2) return;

    const LinearScale scale(numbers[order.front()], numbers[order.back()],
                            in_cells ? 0.5 / (count - 1) : 0.03);
    const auto is_in_its_cell = [&](std::size_t i) {
        return std::abs(scale.place(numbers[i]) - places[i]) < 0.01 / count;
    };
    // Round numbers read better than those of many cells, if the cells are to scale.
    if (in_cells && (count <= 12 || !std::ranges::all_of(order, is_in_its_cell))) return;
    ticks = scale.ticks();
    for (const std::size_t i : order) places[i] = scale.place(numbers[i]);
}

PlotFrame::PlotFrame(Picture& picture, const Bounds& room, std::span<const AxisTick> across,
                     std::span<const AxisTick> up, bool has_grid)
    : picture_(&picture), room_(room) {
    double widest = 0;
    for (const AxisTick& tick : up)
        widest = std::max(widest, text_width(tick.text, axis_text_size));
    box_ = {room.min + Vec2{std::ceil(widest) + 10, 24}, room.max - Vec2{0, 42}};
    add_across(across, has_grid);
    add_up(up, has_grid);
}

void PlotFrame::add_rule(Vec2 from, Vec2 to, Color color) const {
    picture_->add(Polyline{{from, to}, {.line = color}, false});
}

void PlotFrame::add_across(std::span<const AxisTick> ticks, bool has_grid) const {
    double free_from = 0;
    for (const auto& [place, text] : ticks) {
        const Vec2 at = pixel({place, 0});
        const double half = text_width(text, axis_text_size) / 2;
        if (at.x - half < free_from || at.x + half > picture_->width) continue;
        free_from = at.x + half + 14;
        if (has_grid) add_rule(at, pixel({place, 1}), plot_grid);
        add_rule(at, at + Vec2{0, 4}, colors::muted);
        picture_->add(
            TextLine{at + Vec2{0, 17}, text, axis_text_size, colors::muted, TextAlign::middle});
    }
}

void PlotFrame::add_up(std::span<const AxisTick> ticks, bool has_grid) const {
    double free_from = box_.max.y + 1;
    for (const auto& [place, text] : ticks) {
        const Vec2 at = pixel({0, place});
        if (at.y > free_from) continue;
        free_from = at.y - 18;
        if (has_grid) add_rule(at, pixel({1, place}), plot_grid);
        add_rule(at, at - Vec2{4, 0}, colors::muted);
        picture_->add(
            TextLine{at + Vec2{-8, 4}, text, axis_text_size, colors::muted, TextAlign::end});
    }
}

void PlotFrame::add_titles(std::string_view across, std::string_view up) const {
    picture_->add(Polyline{corners(box_), {.line = colors::border}});
    picture_->add(TextLine{room_.min + Vec2{0, 14}, shortened(up, 100)});
    picture_->add(TextLine{.at = {middle_of(box_).x, room_.max.y - 6},
                           .text = shortened(across, 80),
                           .align = TextAlign::middle});
}

}  // namespace shapekit::draw
