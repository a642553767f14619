#include "project/compare_bodies.h"

#include <fmt/format.h>
#include <shapekit/body.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "check/shape_view.h"
#include "formats/materials.h"
#include "geometry/elementary.h"
#include "geometry/piece.h"
#include "polygon/boundary.h"
#include "polygon/union.h"

namespace shapekit {
namespace {

constexpr std::array surface_keys{"density", "friction", "restitution",
                                  "sensor",  "one_way",  "surface_velocity"};

/// The value of each key, to the digits that a 32-bit float keeps.
using SurfaceWords = std::array<std::string, surface_keys.size()>;

std::string vector_words(Vec2 v) {
    const auto part = [&](double x) { return std::abs(x) > 1e-6 * length(v) ? x : 0; };
    return fmt::format("({:.6g}, {:.6g})", part(v.x), part(v.y));
}

/// What is not said is as it is simulated. Directions are in the world.
SurfaceWords surface_words(const LoadedBody& body, std::size_t shape) {
    static const BodySettings usual;
    const Material material = body.shape_materials.empty()
                                  ? body.material
                                  : inherited(body.shape_materials[shape], body.material);
    const auto number = [](double value) { return fmt::format("{:.6g}", value); };
    const Rotation turn = Rotation::of(body.pose.angle);
    const Vec2 side = turn(material.one_way.value_or(Vec2{}));
    return {number(material.density.value_or(usual.density)),
            number(material.friction.value_or(usual.friction)),
            number(material.restitution.value_or(usual.restitution)),
            material.sensor.value_or(false) ? "true" : "false",
            side == Vec2{} ? "false" : vector_words(side / length(side)),
            vector_words(turn(material.surface_velocity.value_or(Vec2{})))};
}

/// One side of a comparison, in the world.
struct Covering {
    explicit Covering(std::span<const LoadedBody> bodies) {
        for (const LoadedBody& body : bodies) {
            for (const Piece& piece : body.compound.pieces()) {
                pieces.push_back(posed(piece, body.pose));
                by_surface[surface_words(body, piece.shape)].push_back(pieces.back());
            }
        }
    }

    std::vector<Piece> pieces;
    std::map<SurfaceWords, std::vector<Piece>> by_surface;
};

/// A circle's sides stray by under a millionth of its radius, and keep its area.
std::vector<Ring> outlines_of(std::span<const Piece> pieces) {
    std::vector<Ring> rings;
    for (const Piece& piece : pieces)
        rings.push_back(piece.is_circle() ? ring_of_equal_area(piece, 2048) : piece.vertices);
    return rings;
}

bool are_identical(std::span<const Piece> a, std::span<const Piece> b) {
    return std::ranges::equal(a, b, [](const Piece& p, const Piece& q) {
        return p.vertices == q.vertices && p.center == q.center && p.radius == q.radius;
    });
}

/// How far rounding to 32-bit floats, and making polygons of circles, can move an outline.
double rounding_of(std::span<const Piece> pieces) {
    double most = 0;
    for (const Piece& piece : pieces) {
        const Bounds box = bounds_of(piece);
        const double reach = std::max({-box.min.x, -box.min.y, box.max.x, box.max.y});
        most =
            std::max(most, 2 * std::numeric_limits<float>::epsilon() * reach + 2e-6 * piece.radius);
    }
    return most;
}

/// How far an outline may have moved if one side has polygons where the other has circles.
double flattening_between(std::span<const Piece> a, std::span<const Piece> b) {
    const auto circles = [](std::span<const Piece> pieces) {
        return std::ranges::count_if(pieces, &Piece::is_circle);
    };
    if (circles(a) == circles(b)) return 0;
    constexpr double part_of_radius = 0.005;
    return part_of_radius *
           std::ranges::max(circles(a) > circles(b) ? a : b, {}, &Piece::radius).radius;
}

/// Hausdorff's distance between the two regions, neither of which is empty.
double distance_between(const Overlay& both, double slack) {
    const auto one_way = [&](const Region& from, const Region& to) {
        return from.empty() ? 0 : farthest_from(Boundary(to), from, slack);
    };
    return std::max(one_way(both.only_a, both.b), one_way(both.only_b, both.a));
}

class BodyComparison {
public:
    BodyComparison(std::span<const LoadedBody> before, std::span<const LoadedBody> after,
                   const CompareRules& rules)
        : before_(before), after_(after), old_(before), new_(after), rules_(rules) {
        const double rounding = std::max(rounding_of(old_.pieces), rounding_of(new_.pieces));
        const double flattening =
            rules.is_literal ? 0 : flattening_between(old_.pieces, new_.pieces);
        // 64-bit floats round too.
        within_ = rules.within.value_or(rounding + flattening) + 1e-7 * rounding;
        slack_ = std::min(within_, rounding) / 8;
    }

    BodyChange run() && {
        if (!are_identical(old_.pieces, new_.pieces)) compare_regions();
        if (before_.empty() || after_.empty()) {
            change_.status = before_.empty() ? BodyStatus::added : BodyStatus::removed;
        } else {
            if (before_.size() == 1 && after_.size() == 1) compare_heads(before_[0], after_[0]);
            compare_surfaces();
            if (change_.shift > within_ || !change_.details.empty())
                change_.status = BodyStatus::changed;
        }
        change_.pieces = std::move(new_.pieces);
        return std::move(change_);
    }

private:
    void compare_regions() {
        Overlay both = overlay(outlines_of(old_.pieces), outlines_of(new_.pieces));
        if (!both.a.empty() && !both.b.empty()) {
            const double shift = distance_between(both, slack_);
            if (shift <= slack_) return;
            change_.shift = shift;
        }
        change_.area_added = std::max(area_of(both.only_b), 0.0);
        change_.area_removed = std::max(area_of(both.only_a), 0.0);
        change_.added = std::move(both.only_b);
        change_.removed = std::move(both.only_a);
    }

    void tell(std::string_view key, std::string_view before, std::string_view after) {
        change_.details.push_back(fmt::format("{} {} -> {}", key, before, after));
    }

    void compare_heads(const LoadedBody& a, const LoadedBody& b) {
        const auto type_of = [](const LoadedBody& body) {
            constexpr std::array types{"static", "kinematic", "dynamic"};
            return body.type ? types.at(static_cast<std::size_t>(*body.type)) : "unset";
        };
        if (a.type != b.type && (rules_.is_literal || (a.type && b.type)))
            tell("type", type_of(a), type_of(b));
        if (!rules_.is_literal && (a.pose == Pose{} || b.pose == Pose{})) return;

        const double moved = length(b.pose.position - a.pose.position);
        double radius = 0;
        for (const Piece& piece : b.compound.pieces()) {
            radius = std::max(radius, length(piece.center) + piece.radius);
            for (const Vec2 vertex : piece.vertices) radius = std::max(radius, length(vertex));
        }
        const double turned =
            2 * radius * std::abs(portable::sin((b.pose.angle - a.pose.angle) / 2));
        if (moved > within_)
            tell("position", vector_words(a.pose.position), vector_words(b.pose.position));
        if (turned > within_)
            tell("angle", fmt::format("{:.6g}", a.pose.angle), fmt::format("{:.6g}", b.pose.angle));
        if (std::max(moved, turned) > slack_)
            change_.shift = std::max({change_.shift, moved, turned});
    }

    /// Tells of each key that has other values, or else of surfaces that have changed places.
    void compare_surfaces() {
        const std::size_t told = change_.details.size();
        for (std::size_t key = 0; key < surface_keys.size(); ++key) {
            const auto values = [&](const Covering& side) {
                std::set<std::string_view> words;
                for (const auto& [surface, pieces] : side.by_surface) words.insert(surface.at(key));
                return fmt::format("{}", fmt::join(words, " and "));
            };
            if (values(old_) != values(new_))
                tell(surface_keys.at(key), values(old_), values(new_));
        }
        if (change_.details.size() == told && have_surfaces_moved())
            change_.details.emplace_back("its surfaces cover other parts");
    }

    bool have_surfaces_moved() const {
        if (old_.by_surface.size() != new_.by_surface.size()) return true;
        return old_.by_surface.size() > 1 &&
               std::ranges::any_of(old_.by_surface, [&](const auto& was) {
                   const auto now = new_.by_surface.find(was.first);
                   if (now == new_.by_surface.end()) return true;
                   return !are_identical(was.second, now->second) &&
                          distance_between(
                              overlay(outlines_of(was.second), outlines_of(now->second)), slack_) >
                              std::max(within_, change_.shift * (1 + 1e-5) + slack_);
               });
    }

    std::span<const LoadedBody> before_;
    std::span<const LoadedBody> after_;
    Covering old_;
    Covering new_;
    const CompareRules& rules_;
    double within_ = 0;
    double slack_ = 0;  ///< A distance that is taken for none.
    BodyChange change_;
};

}  // namespace

BodyChange compare_bodies(std::span<const LoadedBody> before, std::span<const LoadedBody> after,
                          const CompareRules& rules) {
    return BodyComparison(before, after, rules).run();
}

}  // namespace shapekit
