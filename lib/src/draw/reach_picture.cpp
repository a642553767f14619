#include <fmt/core.h>
#include <shapekit/reach.h>
#include <shapekit/text.h>

#include <algorithm>
#include <map>

#include "base/name_pattern.h"
#include "draw/draw.h"
#include "draw/figure.h"
#include "draw/labels.h"
#include "draw/layout.h"
#include "draw/scene_style.h"
#include "draw/symbols.h"
#include "draw/terrain.h"
#include "dynamics/surface.h"
#include "geometry/piece.h"

namespace shapekit {
namespace draw {
namespace {

constexpr double reach_width = 1200;
constexpr std::size_t most_named_targets = 30;
constexpr double widest_framed = 15'000;  ///< In metres; a wider piece is a floor without end.

/// Indexes `reach_styles`. Later ones are drawn over earlier ones.
enum class ReachLook : std::uint8_t { solid, one_way, left_out, avoided, reached, missed, player };

constexpr std::array<BodyStyle, 7> reach_styles{{
    {"solid", {rgb(0xdde2e7), rgb(0xb4bdc7), 0.6}},
    {"one-way", {rgb(0xf4f6f8), colors::muted, 0.8}},
    {"moves, and is left out", {{}, colors::muted, 1, 3}},
    {"avoided", {colors::purple.faded(0.3F), rgb(0x9c3f73), 1.2, 0, rgb(0x9c3f73)}},
    {"reached", {colors::sky.faded(0.7F), colors::blue, 1.2}},
    {"no way found", {rgb(0xfbe3d0), colors::vermilion, 2, 0, colors::vermilion}},
    {"start", style_of(StyleId::player).paint},
}};

constexpr PaintStyle walked_line{.line = colors::green, .width = 3.5};
constexpr PaintStyle way_line{.line = colors::blue, .width = 1.1};
constexpr PaintStyle fall_line{.line = colors::vermilion, .width = 1.6, .dash = 4};

void add_fall_mark(Picture& picture, Vec2 at) {
    picture.add(Polyline{{at + Vec2{-6, -5}, at + Vec2{6, -5}, at + Vec2{0, 6}},
                         {colors::vermilion, colors::paper}});
}

LegendEntry line_entry(std::string label, const PaintStyle& paint) {
    return {std::move(label), [paint](Picture& picture, Vec2 at) {
                picture.add(Polyline{{at - Vec2{9, 0}, at + Vec2{9, 0}}, paint, false});
            }};
}

/// The static bodies and the ways, but not the falls, which go far below.
Bounds level_frame(const Scene& scene, const Reachability& reach) {
    const double widest = widest_framed * scene.settings().units_per_meter;
    Bounds frame = terrain_bounds(scene.settings().terrain);
    for (BodyId id = 0; id < scene.body_count(); ++id) {
        const BodySettings body = scene.body(id);
        if (body.type != BodyType::fixed && id != reach.player) continue;
        for (const Piece& piece : body.shape.pieces()) {
            const Bounds box = bounds_of(piece, Rotation::of(body.pose.angle), body.pose.position);
            if (span_of(box) < widest) frame = merged(frame, box);
        }
    }
    for (const std::vector<Vec2>& path : reach.paths)
        for (const Vec2 point : path) frame = merged(frame, point);
    return frame;
}

class ReachPainter {
public:
    ReachPainter(const Scene& scene, const Reachability& reach, Panel& panel)
        : scene_(scene), reach_(reach), panel_(panel), player_(scene.body(reach.player)) {
        for (const ReachTarget& target : reach.targets) targets_[target.name] = target.reached;
    }

    void add_bodies() {
        if (!scene_.settings().terrain.points.empty()) {
            add_figure(panel_, {terrain_outline(scene_.settings())}, {}, use(ReachLook::solid),
                       "terrain");
        }
        std::vector<std::pair<ReachLook, BodyId>> order;
        std::size_t pieces = 0;
        for (BodyId id = 0; id < scene_.body_count(); ++id) {
            const BodySettings body = scene_.body(id);
            order.emplace_back(id == reach_.player ? ReachLook::player : look_of(body), id);
            pieces += body.shape.pieces().size();
        }
        std::ranges::sort(order);
        panel_.expect(pieces);
        for (const auto& [look, id] : order) add_body(scene_.body(id), look);
        panel_.add_dots();
        panel_.expect(0);
    }

    void add_ways() {
        for (const std::vector<Vec2>& line : reach_.ground) add_line(line, walked_line);
        for (const LevelFall& fall : reach_.falls) add_line(fall.path, fall_line);
        for (const std::vector<Vec2>& path : reach_.paths) add_line(path, way_line);
        for (const LevelFall& fall : reach_.falls)
            add_fall_mark(panel_.picture(), panel_.to_pixels()(fall.path.front()));
        for (const ReachTarget& target : reach_.targets) {
            if (target.reached) continue;
            for (const Piece& piece : player_.shape.pieces())
                add_figure(panel_, piece, Affine::of({target.way.end, player_.pose.angle}),
                           nearest_style, "nearest to " + shortened(target.name, 40));
        }
    }

    /// Missed targets come first, and get a badge however small they are.
    void add_names() {
        Labeller labels(panel_);
        std::ranges::reverse(named_);
        for (const auto& [name, look, box] : named_) {
            labels.keep_clear(box);
            if (look == ReachLook::missed && span_of(box) < 12)
                add_badge(panel_.picture(), middle_of(box), Severity::error);
        }
        named_.resize(std::min(named_.size(), most_named_targets));
        for (const auto& [name, look, box] : named_) {
            if (look != ReachLook::reached || reach_.targets.size() < most_named_targets)
                labels.add_name(name, box, true);
        }
    }

    std::vector<LegendEntry> legend() const {
        std::vector<LegendEntry> entries{line_entry("ground reached", walked_line),
                                         line_entry("way", way_line)};
        for (std::size_t i = 0; i < reach_styles.size(); ++i) {
            if (used_.at(i))
                entries.push_back(
                    swatch(std::string(reach_styles.at(i).name), reach_styles.at(i).paint));
        }
        if (!std::ranges::all_of(reach_.targets, &ReachTarget::reached))
            entries.push_back(swatch("nearest approach", nearest_style));
        if (!reach_.falls.empty()) entries.push_back({"falls out of the level", add_fall_mark});
        return entries;
    }

private:
    static constexpr PaintStyle nearest_style{colors::yellow.faded(0.35F), colors::ink, 0.8, 2};

    ReachLook look_of(const BodySettings& body) const {
        if (body.type != BodyType::fixed) return ReachLook::left_out;
        if (const auto target = targets_.find(body.name); target != targets_.end())
            return target->second ? ReachLook::reached : ReachLook::missed;
        const auto matches = [&](const std::string& glob) { return matches_name(glob, body.name); };
        return std::ranges::any_of(reach_.avoid, matches) ? ReachLook::avoided : ReachLook::solid;
    }

    PaintStyle use(ReachLook look) {
        used_.at(static_cast<std::size_t>(look)) = true;
        return reach_styles.at(static_cast<std::size_t>(look)).paint;
    }

    void add_body(const BodySettings& body, ReachLook look) {
        // The end of a long path of nodes says the most.
        const std::size_t start = body.name.size() > 24 ? body.name.rfind('/') + 1 : 0;
        const std::string name = shortened(body.name.substr(start), 24);
        for (const Piece& piece : body.shape.pieces()) {
            const Surface surface = surface_of(body, piece.shape);
            if (look == ReachLook::solid && surface.sensor) continue;
            const bool is_ledge = look == ReachLook::solid && surface.is_one_way();
            add_figure(panel_, piece, Affine::of(body.pose),
                       use(is_ledge ? ReachLook::one_way : look), name);
        }
        const Bounds box = panel_.pixels_of(body.shape.bounds(body.pose));
        if (look >= ReachLook::reached && overlaps(box, panel_.box()))
            named_.emplace_back(name, look, box);
    }

    /// Without the points that are within two pixels of the last.
    void add_line(std::span<const Vec2> points, const PaintStyle& paint) {
        std::vector<Vec2> pixels;
        for (const Vec2& point : points) {
            const Vec2 pixel = panel_.to_pixels()(point);
            if (pixels.empty() || length(pixel - pixels.back()) > 2 || &point == &points.back())
                pixels.push_back(pixel);
        }
        panel_.add_path({std::move(pixels), paint, false});
    }

    const Scene& scene_;
    const Reachability& reach_;
    Panel& panel_;
    BodySettings player_;
    std::map<std::string_view, bool> targets_;  ///< Whether each was reached.
    std::array<bool, reach_styles.size()> used_{};
    std::vector<std::tuple<std::string, ReachLook, Bounds>> named_;
};

}  // namespace
}  // namespace draw

Result<Drawing> draw_reach(const Scene& scene, const Reachability& reach,
                           const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    const Bounds frame = options.region.value_or(level_frame(scene, reach));
    const auto reached = std::ranges::count(reach.targets, true, &ReachTarget::reached);
    PictureLayout layout(
        options.title,
        fmt::format("{} of {} reached, {}", reached, counted(reach.targets.size(), "target"),
                    counted(reach.falls.size(), "fall")),
        reach_width);
    const double height =
        std::clamp(size_of(frame).y / size_of(frame).x * reach_width + 60, 260.0, reach_width);
    const YAxis y_axis = scene.settings().gravity.value_or(Vec2{}).y > 0 ? YAxis::down : YAxis::up;
    Panel panel(layout.picture(), layout.take(std::round(height)), frame, y_axis,
                options.region ? 0 : 40);
    panel.add_grid();
    ReachPainter painter(scene, reach, panel);
    painter.add_bodies();
    painter.add_ways();
    painter.add_names();
    panel.finish(true);
    layout.add_legend(painter.legend());
    for (const std::string& note : reach.notes) layout.add_paragraph(note);
    if (const std::string note = panel.note(); !note.empty()) layout.add_paragraph(note);
    return encode(std::move(layout).finish(), options.format);
}

}  // namespace shapekit
