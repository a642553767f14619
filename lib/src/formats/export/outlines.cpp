#include <algorithm>
#include <map>
#include <tuple>

#include "collide/box_tree.h"
#include "formats/export/blueprint.h"
#include "formats/export/reshape.h"
#include "geometry/piece.h"
#include "geometry/segment.h"

// Seams between bodies snag as those within one do, so all the static bodies of one filter are
// united. Each ring goes to one of its bodies, and is in stretches where its surface changes.

namespace shapekit {
namespace {

bool becomes_chain(const Part& part) {
    return !part.is_round() && !part.surface.sensor && part.surface.one_way == Vec2{};
}

class Outliner {
public:
    Outliner(Blueprint& level, std::span<const std::size_t> bodies)
        : level_(level), least_edge_(0.008 * level.meter()) {
        for (const std::size_t index : bodies) {
            EngineBody& body = level.bodies[index];
            for (const Part& part : body.parts) {
                if (!becomes_chain(part)) continue;
                Piece& piece = pieces_.emplace_back(Piece{.vertices = part.points, .shape = index});
                for (Vec2& vertex : piece.vertices) vertex = body.to_world(vertex);
                PartSurface& surface = surfaces_.emplace_back(part.surface);
                surface.density = 1;
                surface.velocity = Rotation::of(body.settings.pose.angle)(surface.velocity);
            }
            std::erase_if(body.parts, becomes_chain);
        }
    }

    Result<void> run(Exported& losses) {
        const Result<Region> region = covered_region(pieces_);
        if (!region) return region.error();
        std::vector<Aabb> boxes;
        boxes.reserve(pieces_.size());
        for (const Piece& piece : pieces_) boxes.push_back(aabb_around(bounds_of(piece)));
        tree_.build(boxes);
        for (const Ring& ring : *region) {
            std::vector<Link> links;
            for (std::size_t i = 0; i < ring.size(); ++i)
                add_edge(links, ring[i], ring[(i + 1) % ring.size()]);
            while (links.size() > 1 && length(links.back().from - links[0].from) < least_edge_)
                links.pop_back();
            if (links.size() >= 3) {
                add_chains(std::move(links));
            } else if (signed_area(ring) > 0) {
                losses.lose("tiny outline", 1, "a chain's points must be 8 mm apart");
            }
        }
        return {};
    }

private:
    /// An edge of a ring, and the piece that it is a side of.
    struct Link {
        Vec2 from;
        std::size_t piece = 0;
    };

    /// The pieces that have a side along the edge, by how far along it that starts.
    std::map<double, std::size_t> sides_along(Vec2 from, Vec2 to) const {
        const double slack = least_edge_ / 10;
        const double reach = length(to - from);
        const Vec2 way = (to - from) / reach;
        const Bounds bounds = merged(Bounds{from, from}, to);
        std::vector<std::uint32_t> near;
        tree_.query(aabb_around({bounds.min - Vec2{slack, slack}, bounds.max + Vec2{slack, slack}}),
                    near);
        std::ranges::sort(near);
        std::map<double, std::size_t> sides;
        for (const std::uint32_t piece : near) {
            const Ring& ring = pieces_[piece].vertices;
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const Vec2 side = ring[(i + 1) % ring.size()] - ring[i];
                const double first = std::max(0.0, dot(ring[i] - from, way));
                const double last = std::min(reach, dot(ring[i] + side - from, way));
                const auto is_on_side = [&](double along) {
                    return distance_to_segment(from + along * way, ring[i], ring[i] + side) < slack;
                };
                if (last - first > slack && is_on_side(first) && is_on_side(last))
                    sides.emplace(first, piece);
            }
        }
        if (sides.empty()) sides.emplace(0, near.empty() ? 0 : near.front());
        return sides;
    }

    void add_link(std::vector<Link>& links, const Link& link) const {
        if (!links.empty() && length(link.from - links.back().from) < least_edge_) {
            links.back().piece = link.piece;
        } else {
            links.push_back(link);
        }
    }

    void add_edge(std::vector<Link>& links, Vec2 from, Vec2 to) const {
        const std::map<double, std::size_t> sides = sides_along(from, to);
        add_link(links, {from, sides.begin()->second});
        for (const auto& [along, piece] : sides) {
            if (surfaces_[piece] != surfaces_[links.back().piece] &&
                along < length(to - from) - least_edge_)
                add_link(links, {from + along / length(to - from) * (to - from), piece});
        }
    }

    void add_chains(std::vector<Link> links) {
        const auto differ = [&](const Link& a, const Link& b) {
            return surfaces_[a.piece] != surfaces_[b.piece];
        };
        EngineBody& body =
            level_.bodies[pieces_[std::ranges::min(links, {}, &Link::piece).piece].shape];
        const auto change = std::ranges::adjacent_find(links, differ);
        const bool is_loop = change == links.end();
        if (!is_loop) std::ranges::rotate(links, change + 1);
        const std::size_t size = links.size();
        for (std::size_t first = 0, end = 0; first < size; first = end) {
            while (end < size && !differ(links[first], links[end])) ++end;
            Part& part = body.parts.emplace_back(Part{
                is_loop ? PartKind::loop : PartKind::chain, {}, surfaces_[links[first].piece]});
            part.surface.velocity =
                Rotation::of(body.settings.pose.angle).inverse()(part.surface.velocity);
            const std::size_t from = is_loop ? 0 : first + size - 1;
            for (std::size_t i = 0; i < end - first + (is_loop ? 0 : 3); ++i)
                part.points.push_back(body.to_local(links[(from + i) % size].from));
        }
    }

    Blueprint& level_;
    double least_edge_;          ///< Over Box2D's 5 mm, and under the 1 cm of a level's lines.
    std::vector<Piece> pieces_;  ///< In the world; `shape` is the body.
    std::vector<PartSurface> surfaces_;
    BoxTree tree_;
};

void drop_emptied_bodies(Blueprint& level, const std::vector<bool>& is_held, Exported& losses) {
    std::vector<BodyId> ids;
    std::vector<EngineBody> kept;
    for (EngineBody& body : level.bodies) {
        const bool stays = is_held[ids.size()] || !body.parts.empty();
        ids.push_back(static_cast<BodyId>(kept.size()));
        if (stays) kept.push_back(std::move(body));
    }
    losses.lose("body name", ids.size() - kept.size(), "static bodies that touch share an outline");
    level.bodies = std::move(kept);
    for (JointSettings& joint : level.joints) {
        if (joint.a) joint.a = ids[*joint.a];
        joint.b = ids[joint.b];
    }
    for (auto& [a, b] : level.apart) std::tie(a, b) = std::pair(ids[a], ids[b]);
}

}  // namespace

Result<void> outline_static_bodies(Blueprint& level, Exported& losses) {
    // A body that something is kept apart from must keep its own shapes.
    std::vector<bool> is_held(level.bodies.size());
    std::vector<bool> is_alone(level.bodies.size());
    for (const JointSettings& joint : level.joints) {
        for (const BodyId end : {joint.a.value_or(joint.b), joint.b}) {
            is_held[end] = true;
            if (!joint.collide) is_alone[end] = true;
        }
    }
    for (const auto& [a, b] : level.apart)
        is_held[a] = is_held[b] = is_alone[a] = is_alone[b] = true;

    std::map<std::tuple<GroupMask, GroupMask, int, std::size_t>, std::vector<std::size_t>> sets;
    for (std::size_t i = 0; i < level.bodies.size(); ++i) {
        const BodySettings& body = level.bodies[i].settings;
        if (body.type != BodyType::fixed) continue;
        sets[{body.filter.belongs_to, body.filter.collides_with, level.bodies[i].group,
              is_alone[i] ? i + 1 : 0}]
            .push_back(i);
    }
    for (const auto& [filter, bodies] : sets) {
        if (Result<void> done = Outliner(level, bodies).run(losses); !done) return done;
    }
    drop_emptied_bodies(level, is_held, losses);
    return {};
}

}  // namespace shapekit
