#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/words.h"
#include "geometry/vector.h"
#include "scene/joined_pairs.h"
#include "scene/reading.h"
#include "world/ground.h"

// An engine keeps about 600 bytes for each pair of pieces whose boxes overlap, and n bodies in one
// place make n^2 / 2 pairs. They are counted here, up to the limit, while a k-d tree is built.

namespace shapekit {
namespace {

constexpr std::size_t pair_limit = 5'000'000;
constexpr std::size_t pairs_a_piece = 8;  ///< On top of the limit: a large pile has as many.

/// Along x, y and upwards. Boxes that only touch do not overlap.
struct Room {
    std::array<double, 3> min{};
    std::array<double, 3> max{};

    bool overlaps(const Room& other) const {
        return min[0] < other.max[0] && other.min[0] < max[0] && min[1] < other.max[1] &&
               other.min[1] < max[1] && min[2] < other.max[2] && other.min[2] < max[2];
    }
};

struct CrowdedPiece {
    Room room;
    const BodyGroup* group = nullptr;
    std::uint32_t copy = 0;
    std::uint32_t overlaps = 0;  ///< Found so far.

    BodyId body() const { return group->first_id + copy; }
    const Filter& filter() const { return group->first.filter; }
    bool moves() const { return group->first.type != BodyType::fixed; }
};

/// A node of the tree, with enough about its pieces to rule out all their pairs at once.
struct Cluster {
    std::span<CrowdedPiece> pieces;
    Room room;
    GroupMask belongs_to = 0;  ///< Of any of them.
    GroupMask collides_with = 0;
    bool moves = false;
    bool has_one_filter = true;
    std::vector<Cluster> halves;  ///< Empty in a leaf.

    explicit Cluster(std::span<CrowdedPiece> all) : pieces(all), room(all.front().room) {
        for (const CrowdedPiece& piece : pieces) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                room.min[axis] = std::min(room.min[axis], piece.room.min[axis]);
                room.max[axis] = std::max(room.max[axis], piece.room.max[axis]);
            }
            belongs_to |= piece.filter().belongs_to;
            collides_with |= piece.filter().collides_with;
            moves = moves || piece.moves();
            has_one_filter = has_one_filter && piece.filter() == pieces.front().filter();
        }
    }

    bool may_meet(const Cluster& other) const {
        if (!(moves || other.moves) || !room.overlaps(other.room)) return false;
        if (has_one_filter && other.has_one_filter)
            return can_collide(pieces.front().filter(), other.pieces.front().filter());
        return (belongs_to & other.collides_with) != 0 && (other.belongs_to & collides_with) != 0;
    }
};

/// Parts the pieces at their middle: along the axis with the widest gap between two of them or,
/// if they all overlap, by what else could keep them from colliding.
void halve(std::span<CrowdedPiece> pieces) {
    Room shared = pieces.front().room;
    std::array<double, 3> gaps{};
    for (const CrowdedPiece& piece : pieces) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            shared.min[axis] = std::max(shared.min[axis], piece.room.min[axis]);
            shared.max[axis] = std::min(shared.max[axis], piece.room.max[axis]);
            gaps[axis] = shared.min[axis] - shared.max[axis];
        }
    }
    const auto middle = pieces.begin() + std::ssize(pieces) / 2;
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(gaps) - gaps.begin());
    if (gaps[axis] >= 0) {
        std::ranges::nth_element(pieces, middle, {}, [&](const CrowdedPiece& piece) {
            return piece.room.min[axis] + piece.room.max[axis];
        });
        return;
    }
    std::ranges::nth_element(pieces, middle, {}, [](const CrowdedPiece& piece) {
        const Filter& filter = piece.filter();
        return std::tuple(piece.moves(), filter.belongs_to, filter.collides_with, filter.group_id,
                          filter.sub_group);
    });
}

/// Counts the overlapping pairs of pieces that can collide, until they pass a limit.
class PairCount {
public:
    PairCount(std::span<CrowdedPiece> pieces, const JoinedPairs& joined, std::size_t limit)
        : joined_(joined), limit_(limit) {
        Cluster all(pieces);
        count_within(all);
    }

    bool passes_limit() const { return pairs_ > limit_; }

    /// Of the pairs, that whose pieces both overlap the most others.
    const std::array<CrowdedPiece, 2>& worst() const { return worst_; }

private:
    /// Also gives up on a heap that only a table's many sub-groups keep apart, pair by pair.
    bool is_done() const { return passes_limit() || tries_ > 16 * limit_; }

    void count_within(Cluster& cluster) {
        constexpr std::size_t leaf_size = 8;
        if (is_done()) return;
        const std::span<CrowdedPiece> pieces = cluster.pieces;
        if (pieces.size() <= leaf_size) {
            for (std::size_t i = 1; i < pieces.size(); ++i) count_with(pieces[i], pieces.first(i));
            return;
        }
        halve(pieces);
        cluster.halves = {Cluster(pieces.first(pieces.size() / 2)),
                          Cluster(pieces.subspan(pieces.size() / 2))};
        for (Cluster& half : cluster.halves) count_within(half);
        count_between(cluster.halves[0], cluster.halves[1]);
    }

    void count_between(const Cluster& a, const Cluster& b) {
        if (is_done() || !a.may_meet(b)) return;
        if (!a.halves.empty()) {
            for (const Cluster& half : a.halves) count_between(b, half);
        } else if (!b.halves.empty()) {
            count_between(b, a);
        } else {
            for (CrowdedPiece& piece : a.pieces)
                if (piece.room.overlaps(b.room)) count_with(piece, b.pieces);
        }
    }

    void count_with(CrowdedPiece& a, std::span<CrowdedPiece> others) {
        tries_ += others.size();
        for (CrowdedPiece& b : others) {
            if (!a.room.overlaps(b.room) || a.body() == b.body()) continue;
            if (!(a.moves() || b.moves()) || !can_collide(a.filter(), b.filter())) continue;
            if (joined_.contains(a.body(), b.body())) continue;
            ++pairs_;
            if (std::min(++a.overlaps, ++b.overlaps) >
                std::min(worst_[0].overlaps, worst_[1].overlaps))
                worst_ = {a, b};
        }
    }

    const JoinedPairs& joined_;
    std::size_t limit_;
    std::size_t pairs_ = 0;
    std::size_t tries_ = 0;
    std::array<CrowdedPiece, 2> worst_;
};

/// Of those of these groups that were read soundly, with at most `most_copies` of each.
std::vector<CrowdedPiece> placed_pieces(const SceneReading& reading,
                                        std::span<const std::size_t> places,
                                        std::uint32_t most_copies) {
    const bool is_map = reading.scene.settings.view == View::map;
    const Ground ground(reading.scene.settings.terrain.height_map, 0);
    std::vector<CrowdedPiece> placed;
    for (const std::size_t i : places) {
        if (reading.unsound_groups.contains(i)) continue;
        const BodyGroup& group = reading.scene.groups[i];
        const BodySettings& body = group.first;
        const Rotation turn = Rotation::of(body.pose.angle);
        for (const Piece& piece : body.shape.pieces()) {
            const Vec2 reach{piece.radius, piece.radius};
            Bounds box = no_bounds;
            if (piece.is_circle()) box = {turn(piece.center) - reach, turn(piece.center) + reach};
            for (const Vec2 vertex : piece.vertices) box = merged(box, turn(vertex));
            for (std::uint32_t copy = 0; copy < std::min(group.count, most_copies); ++copy) {
                const Vec2 at = group.pose(copy).position;
                const double floor = is_map ? ground.height(at) : 0;
                double bottom = body.elevation.value_or(floor);
                if (body.type == BodyType::dynamic) bottom = std::max(bottom, floor);
                placed.push_back({{{at.x + box.min.x, at.y + box.min.y, bottom},
                                   {at.x + box.max.x, at.y + box.max.y, bottom + body.height}},
                                  &group,
                                  copy});
            }
        }
    }
    return placed;
}

Aabb box_of_room(const Room& room) {
    return aabb_around({{room.min[0], room.min[1]}, {room.max[0], room.max[1]}});
}

/// No fewer than the pairs that an excerpt's pieces make with those left out, or above `limit`.
std::size_t pairs_with_level(const SceneReading& reading, std::span<const CrowdedPiece> pieces,
                             std::size_t limit) {
    std::optional<BoxTree>& tree = reading.index->static_pieces;
    if (!tree) {
        const Patched<BodyGroup>& groups = reading.scene.groups;
        std::vector<std::size_t> places;
        for (std::size_t i = 0; i < groups.size(); ++i)
            if (groups[i].first.type == BodyType::fixed) places.push_back(i);
        std::vector<Aabb> boxes;
        for (const CrowdedPiece& piece : placed_pieces(reading, places, limits::bodies))
            boxes.push_back(box_of_room(piece.room));
        tree.emplace().build(boxes);
    }
    std::size_t pairs = 0;
    std::vector<std::uint32_t> found;
    for (const CrowdedPiece& piece : pieces) {
        found.clear();
        if (piece.moves() && pairs <= limit) tree->query(box_of_room(piece.room), found);
        pairs += found.size();
    }
    return pairs;
}

void report_crowd(SceneReading& reading, std::array<CrowdedPiece, 2> pair) {
    std::ranges::sort(pair, {}, &CrowdedPiece::body);
    const auto& [a, b] = pair;
    Node place = reading.body_nodes[reading.scene.group_of(b.group->first_id)];
    std::string help = "move them apart, or filter them so that they do not collide";
    if (b.group->count > 1) {
        place = place["repeat"];
        if (a.group == b.group)
            help = fmt::format("give `repeat` {} `offset`, to spread its {} copies",
                               place["offset"] ? "a larger" : "an", b.group->count);
    }
    const Vec2 at = b.group->pose(b.copy).position;
    reading.reader.report(
        Rule::limit, place,
        fmt::format("{}, {} and many more start inside each other at [{:g}, {:g}], which passes "
                    "the limit of 5 million overlapping pairs of pieces",
                    quote(a.group->name(a.copy)), quote(b.group->name(b.copy)), at.x, at.y),
        std::move(help));
}

}  // namespace

bool check_crowding(SceneReading& reading) {
    std::size_t pieces = 0;
    std::size_t moving = 0;
    std::uint32_t most_copies = 0;
    const std::vector<std::size_t> places = reading.scene.groups.own();
    for (const std::size_t i : places) {
        const BodyGroup& group = reading.scene.groups[i];
        const std::size_t own = group.first.shape.pieces().size() * group.count;
        pieces += own;
        moving += group.first.type == BodyType::fixed ? 0 : own;
        most_copies = std::max(most_copies, group.count);
    }
    const std::size_t limit = pair_limit + pairs_a_piece * pieces;
    if (reading.earlier == nullptr) reading.index->piece_count = pieces;
    const std::size_t left_out = reading.earlier == nullptr ? 0 : reading.index->piece_count;
    if (reading.view_in_doubt || moving * (pieces + left_out) <= limit) return true;

    const JoinedPairs joined(reading.scene.joints);
    // A sample settles it for a `repeat` that heaps millions, in little memory.
    for (std::uint32_t copies = 1 << 14;; copies = most_copies) {
        std::vector<CrowdedPiece> placed = placed_pieces(reading, places, copies);
        if (placed.empty()) return true;
        const std::size_t others = left_out == 0 ? 0 : pairs_with_level(reading, placed, limit);
        if (others > limit) {
            reading.reader.report(Rule::limit, reading.root, "the whole scene has to be counted");
            return false;
        }
        if (const PairCount count(placed, joined, limit - others); count.passes_limit()) {
            report_crowd(reading, count.worst());
            return false;
        }
        if (copies >= most_copies) return true;
    }
}

}  // namespace shapekit
