#include <fmt/core.h>
#include <shapekit/query.h>

#include <algorithm>
#include <iterator>

#include "base/words.h"
#include "collide/box_tree.h"
#include "dynamics/surface.h"
#include "geometry/piece.h"
#include "scene/joined_pairs.h"
#include "scene/reading.h"
#include "world/ground.h"

namespace shapekit {
namespace {

/// "Deep" is more than this part of a dynamic body's width or height, whichever is less.
constexpr double deep_part = 0.2;

struct Solid {
    std::uint32_t group = 0;
    std::uint32_t copy = 0;
};

Compound solid_part(const BodySettings& body) {
    const auto is_solid = [&](const Piece& piece) {
        const Surface surface = surface_of(body, piece.shape);
        return !surface.sensor && !surface.is_one_way();
    };
    if (std::ranges::all_of(body.shape.pieces(), is_solid)) return body.shape;
    std::vector<Piece> pieces;
    std::ranges::copy_if(body.shape.pieces(), std::back_inserter(pieces), is_solid);
    return CheckedPieces::compound(std::move(pieces));
}

class StartCheck {
public:
    explicit StartCheck(SceneReading& reading)
        : reading_(reading),
          groups_(reading.scene.groups),
          joined_(reading.scene.joints),
          reported_(groups_.size()) {
        const WorldSettings& settings = reading.scene.settings;
        if (settings.view == View::map) ground_.emplace(settings.terrain.height_map, 0);
        for (std::uint32_t i = 0; i < groups_.size(); ++i) add(i);
        tree_.build(boxes_);
    }

    void run() {
        // Bodies that are heaped in one place and filtered apart would take quadratic time.
        std::size_t budget = 20'000'000 + 64 * solids_.size();
        std::vector<std::uint32_t> near;
        for (std::uint32_t i = 0; i < solids_.size(); ++i) {
            if (!is_dynamic(i) || reported_[solids_[i].group]) continue;
            near.clear();
            tree_.query(boxes_[i], near);
            if (near.size() > budget) return;
            budget -= near.size();
            std::ranges::sort(near);
            for (const std::uint32_t other : near) {
                // Of two dynamic bodies, the later one is taken to be in the way.
                if (other > i && is_dynamic(other)) {
                    compare(solids_[other], solids_[i]);
                } else if (other != i) {
                    compare(solids_[i], solids_[other]);
                }
            }
        }
    }

private:
    void add(std::uint32_t index) {
        const BodyGroup& group = groups_[index];
        shapes_.push_back(reading_.unsound_groups.contains(index) ? Compound{}
                                                                  : solid_part(group.first));
        if (shapes_.back().pieces().empty()) return;
        const Bounds bounds = shapes_.back().bounds({{}, group.first.pose.angle});
        if (solids_.empty()) origin_ = group.first.pose.position;
        for (std::uint32_t copy = 0; copy < group.count; ++copy) {
            const Vec2 shift = group.pose(copy).position - origin_;
            solids_.push_back({index, copy});
            boxes_.push_back(aabb_around({bounds.min + shift, bounds.max + shift}));
        }
    }

    bool is_dynamic(std::uint32_t solid) const {
        return groups_[solids_[solid].group].first.type == BodyType::dynamic;
    }

    static double thickness(const BodySettings& body) {
        const Bounds bounds = body.shape.bounds();
        return std::min(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    }

    /// Always so in the side view.
    bool share_heights(Solid a, Solid b) const {
        if (!ground_) return true;
        const auto underside = [&](Solid solid) {
            const BodyGroup& group = groups_[solid.group];
            return group.first.elevation.value_or(ground_->height(group.pose(solid.copy).position));
        };
        const double height_a = groups_[a.group].first.height;
        const double height_b = groups_[b.group].first.height;
        const double depth = std::min(underside(a) + height_a - underside(b),
                                      underside(b) + height_b - underside(a));
        return depth > deep_part * std::min(height_a, height_b);
    }

    void compare(Solid moving, Solid other) {
        const BodyGroup& a = groups_[moving.group];
        const BodyGroup& b = groups_[other.group];
        if (reported_[moving.group] || !can_collide(a.first.filter, b.first.filter)) return;
        if (joined_.contains(a.first_id + moving.copy, b.first_id + other.copy)) return;
        if (!share_heights(moving, other)) return;
        const double depth = collide(shapes_[moving.group], a.pose(moving.copy),
                                     shapes_[other.group], b.pose(other.copy))
                                 .depth;
        if (depth == 0) return;
        double size = thickness(a.first);
        if (b.first.type == BodyType::dynamic) size = std::min(size, thickness(b.first));
        if (depth <= deep_part * size) return;

        reported_[moving.group] = true;
        reading_.advise(Rule::starts_overlapping, reading_.body_nodes[moving.group],
                        fmt::format("{} starts {:.3g} deep inside {}", quote(a.name(moving.copy)),
                                    depth, quote(b.name(other.copy))),
                        moving.group == other.group ? "give `repeat` a larger `offset`"
                                                    : "move one of them, or filter the pair");
    }

    SceneReading& reading_;
    const Patched<BodyGroup>& groups_;
    JoinedPairs joined_;
    std::vector<bool> reported_;    ///< By group: one finding speaks for all its copies.
    std::vector<Compound> shapes_;  ///< By group: what is solid from every side.
    std::optional<Ground> ground_;
    std::vector<Solid> solids_;
    Vec2 origin_;  ///< Of the boxes, since single precision is coarse far away.
    std::vector<Aabb> boxes_;
    BoxTree tree_;
};

}  // namespace

void check_start(SceneReading& reading) {
    const Severity severity = severity_of(Rule::starts_overlapping, reading.references.check());
    if (severity == Severity::off || reading.scene.groups.empty()) return;
    if (reading.view_in_doubt || reading.joints_in_doubt) return;
    StartCheck(reading).run();
}

}  // namespace shapekit
