#pragma once

#include <map>

#include "dynamics/narrow_phase/escape.h"
#include "dynamics/narrow_phase/manifolds.h"

namespace shapekit {

/// Corrects the contacts of bodies that are deep inside a solid of several pieces: a compound, or
/// all the static and kinematic bodies together.
///
/// The shortest way out of one piece may lead into the next. Such a contact is dropped if one with
/// the outer surface will undo its overlap. If there is none with the outer surface, all the body's
/// contacts with the solid are replaced by the shortest way out of the whole.
class BuriedContacts : SearchingStage {
public:
    /// Whether the piece would stop the body.
    using IsSolid = FunctionRef<bool(PieceIndex, BodyIndex)>;

    BuriedContacts(Context& context, BroadPhase& broad_phase)
        : SearchingStage({context, broad_phase}) {}

    void correct(PairChanges& changes, IsSolid is_solid);

    /// Whether one is inside the other's solid, and must be let through its pieces.
    bool is_leaving(BodyIndex a, BodyIndex b) const;

private:
    static constexpr BodyIndex ground = 0xffff'ffff;

    /// A dynamic body, and the other or `ground`.
    struct Sides {
        BodyIndex inner;
        BodyIndex outer;

        auto operator<=>(const Sides&) const = default;
    };

    struct DeepPair {
        Sides sides;
        std::uint64_t key;
        PairIndex pair;
        bool buried;
    };

    Sides sides_of(BodyIndex a, BodyIndex b) const;
    Sides sides_of(const Link& link) const;
    bool is_part_of(PieceIndex piece, BodyIndex solid, BodyIndex other, IsSolid is_solid) const;
    bool is_buried(PairIndex pair, IsSolid is_solid) const;
    bool is_cleared(const DeepPair& one, const DeepPair& by) const;
    std::vector<Vec2> directions_for(std::span<const DeepPair> overlaps) const;
    double margin_of(const DeepPair& one) const;
    bool has_center_inside(std::span<const DeepPair> overlaps, Solid solid) const;
    void take_escape(PairIndex pair, BodyIndex inner, const Escape& way);
    void replace_contacts(std::span<const std::pair<Sides, Escape>> ways, PairChanges& changes);

    std::vector<Sides> leaving_;        ///< In order.
    std::map<PairIndex, bool> solved_;  ///< In place of what the narrow phase decided.
};

}  // namespace shapekit
