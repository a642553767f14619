#include "draw/trails.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "world/motion.h"

namespace shapekit::draw {
namespace {

constexpr std::uint64_t most_trail_points = 100'000;  ///< Of all together.
constexpr std::array trail_colors{colors::blue,  colors::green, rgb(0x9c3f73),
                                  rgb(0xb87800), colors::ink,   colors::sky};

PaintStyle trail_paint(Color color) { return {.line = color, .width = 1.5}; }

LegendEntry trail_entry(std::string label, Color color) {
    return {
        std::move(label), [color](Picture& picture, Vec2 at) {
            picture.add(Polyline{{at - Vec2{9, 0}, at + Vec2{9, 0}}, trail_paint(color), false});
        }};
}

void extend(std::vector<Vec2>& points, Vec2 point) {
    if (points.empty() || points.back() != point) points.push_back(point);
}

}  // namespace

Trails::Trails(std::span<const BodyId> bodies, const World& world, std::uint64_t steps, double rate)
    : last_step_(steps),
      stride_(1 + steps / std::max<std::uint64_t>(most_trail_points / (bodies.size() + 1), 4)),
      rate_(rate) {
    const double seconds = nice_step(static_cast<double>(steps + 1) / rate / 20);
    beat_ = static_cast<std::uint64_t>(std::max(std::round(seconds * rate), 1.0));
    for (const BodyId body : bodies)
        if (world.type(body) != BodyType::fixed) trails_.push_back({body});
    watch(world);
}

void Trails::watch(const World& world) {
    const std::uint64_t step = world.step_count();
    const bool is_beat = step % beat_ == 0 && trails_.size() <= trail_colors.size();
    if (step % stride_ != 0 && step != last_step_ && !is_beat) return;
    for (Trail& trail : trails_) {
        const Vec2 position = motion_of(world, trail.body).pose.position;
        extend(trail.points, position);
        if (is_beat) extend(trail.beats, position);
    }
}

std::vector<LegendEntry> Trails::add_to(Panel& panel, const World& world) const {
    std::vector<LegendEntry> legend;
    const bool has_few = trails_.size() <= trail_colors.size();
    std::size_t drawn = 0;
    for (const auto& [body, points, beats] : trails_) {
        if (points.size() < 2) continue;
        const Color color = trail_colors.at(drawn++ % trail_colors.size());
        const std::string name = shortened(world.name(body), 24);
        Polyline path{{}, trail_paint(color), false, "trail of " + name};
        for (const Vec2 point : points) path.points.push_back(panel.to_pixels()(point));
        const Vec2 start = path.points.front();
        panel.add_path(std::move(path));
        for (const Vec2 beat : beats) panel.add_disc({panel.to_pixels()(beat), 2.2, {color}});
        panel.add_disc({start, has_few ? 3.5 : 2, {colors::paper, color, 1.5}});
        if (has_few) legend.push_back(trail_entry(name, color));
    }
    if (drawn == 0) return legend;
    if (!has_few) legend.push_back(trail_entry("trail", trail_colors.front()));
    legend.push_back({"start", [](Picture& picture, Vec2 at) {
                          picture.add(Disc{at, 3.5, {colors::paper, colors::muted, 1.5}});
                      }});
    if (!has_few) return legend;
    legend.push_back(
        {fmt::format("every {:.3g} s", static_cast<double>(beat_) / rate_),
         [](Picture& picture, Vec2 at) { picture.add(Disc{at, 2.2, {colors::muted}}); }});
    return legend;
}

}  // namespace shapekit::draw
