#pragma once

#include <shapekit/body.h>
#include <shapekit/orientation.h>

#include <algorithm>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/rows.h"
#include "dynamics/surface.h"
#include "dynamics/types.h"
#include "world/participant.h"

namespace shapekit {

/// A row of the `BodyTable`.
struct BodyTraits {
    std::string name;
    Compound shape;
    double friction = 0;
    double restitution = 0;
    double gravity_scale = 1;
    std::uint32_t filter = 0;  ///< An index of the table's filters; 0 is the default filter.
    Kind kind = Kind::prop;
    bool sensor = false;

    /// Whether its angle is its yaw. Not so for a player seen from the side under gravity, who
    /// faces left or right however its shape rolls.
    bool faces_its_angle = true;

    /// By `Piece::shape` if they differ, and last the body's own. Empty if the values above say
    /// everything. Otherwise those are of its solid shapes together, and `sensor` tells that it has
    /// none.
    std::vector<Surface> surfaces;

    Surface surface(std::size_t index) const {
        if (surfaces.empty()) return {friction, restitution, sensor};
        return surfaces[std::min(index, surfaces.size() - 1)];
    }
};

/// What each body is to the game, by the engine's index. Removed bodies keep their rows.
class BodyTable {
public:
    /// Side-view terrain is the engine's first body. A `BodyId` is then one less than the index,
    /// which for the terrain wraps round to `terrain_id`.
    explicit BodyTable(bool terrain_first) : first_(terrain_first ? 1 : 0) { filters_.add({}); }

    /// Appends a row, or fills a reserved one, with the default filter. `angle` is the body's, as
    /// the engine has it.
    void add(BodyIndex index, const BodySettings& body, double angle, Vec2 gravity);
    void reserve() { traits_.push_back({}); }

    /// Its name, shape and surfaces. `reshape` takes the last two.
    BodySettings settings_of(BodyIndex body) const;
    void reshape(BodyIndex index, const BodySettings& body);

    /// Leaves these removed bodies only their names, kinds and orientations.
    void retire(std::span<const BodyIndex> bodies);
    bool is_retired(BodyIndex body) const { return traits_[body].shape.pieces().empty(); }

    const BodyTraits& operator[](BodyIndex body) const { return traits_[body]; }
    BodyIndex size() const { return static_cast<BodyIndex>(traits_.size()); }

    BodyId id_of(BodyIndex body) const { return body - first_; }
    BodyIndex index_of(BodyId id) const { return id + first_; }
    std::size_t id_count() const { return traits_.size() - first_; }
    bool has_terrain() const { return first_ > 0; }
    Participant participant(BodyIndex body) const { return Participant::of(id_of(body)); }

    /// The dynamic and kinematic bodies, until they are retired.
    const std::vector<BodyIndex>& movers() const { return movers_; }

    /// Calls `visit` for each fixed body in order, removed ones too.
    void for_each_fixed(const auto& visit) const {
        for (const auto [first, last] : fixed_.runs())
            for (std::size_t body = first; body < last; ++body) visit(static_cast<BodyIndex>(body));
    }

    const Filter& filter(BodyIndex body) const { return filters_[traits_[body].filter]; }
    void set_filter(BodyIndex body, const Filter& filter);

    /// `angle` is the body's present one. If it faces its angle, its orientation turns with it.
    Orientation orientation(BodyIndex body, double angle) const;
    void set_orientation(BodyIndex body, double angle, const Orientation& orientation);

    /// False for a level body whose orientation follows from its angle alone.
    bool stores_orientation(BodyIndex body) const { return orientations_.contains(body); }

    /// Grows whenever a fixed body is given an orientation.
    std::uint64_t fixed_turns() const { return fixed_turns_; }

private:
    struct StoredOrientation {
        Orientation orientation;
        double angle;  ///< The body's, when it had that orientation.
    };

    BodyIndex first_;
    std::uint64_t fixed_turns_ = 0;
    Rows<BodyTraits> traits_;
    std::vector<BodyIndex> movers_;
    IndexSet fixed_;
    Pool<Filter> filters_;
    std::unordered_map<BodyIndex, StoredOrientation> orientations_;
};

}  // namespace shapekit
