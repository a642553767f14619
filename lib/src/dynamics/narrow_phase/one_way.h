#pragma once

#include <optional>
#include <span>
#include <vector>

#include "dynamics/context.h"
#include "dynamics/narrow_phase/one_way_view.h"

namespace shapekit {

/// Whether `own` meets `other` from one side only. A sensor sees it from every side.
inline bool screens(const Surface& own, const Surface& other) {
    return own.is_one_way() && !other.sensor;
}

/// Decides, before they are collided, which pairs with a one-way piece are `passing`.
///
/// A contact's normal cannot tell: a ball that is half way through a row of tiles meets the next
/// one's corner from above. So a piece is held only once its lowest point has been above a ledge,
/// and then for as long as it stays over the platform. A body that has one piece in or under a
/// platform is not held by that level with another.
class OneWayPairs : Stage {
public:
    explicit OneWayPairs(Context& context) : Stage({context}) {}

    /// Gives the pairs that have begun to pass, and may still be solved or touching.
    std::span<const PairIndex> update();

    /// Whether the one-way piece holds any piece of the body in this step.
    bool holds(PieceIndex platform, BodyIndex body) const;

    /// Whether the two pieces, of which either may be one-way, meet on the moves that were solved.
    bool meet(PieceIndex a, PieceIndex b) const { return stops(a, b) && stops(b, a); }

private:
    /// A piece that is near a one-way piece.
    struct Approach {
        BodyIndex body;
        PieceIndex piece;
        PieceIndex platform;
        PairIndex pair;
        bool held = false;
    };

    /// A contact that bore on a body in the last step.
    struct Support {
        BodyIndex body;
        PieceIndex under;
        Vec2 normal;  ///< Towards the body.
        double depth;
    };

    void list_approaches();
    void list_supports();
    std::span<const Approach> approaches_of(PieceIndex piece) const;
    const Approach* find(PieceIndex piece, PieceIndex platform) const;
    double slop_of(const Approach& approach) const;
    std::optional<double> footing(const Approach& approach, const OneWayView& view,
                                  const exact::Ledge& ledge) const;
    bool is_buried(const Approach& approach, const OneWayView& view,
                   const exact::Ledge& ledge) const;
    bool comes_from_above(const Approach& approach) const;
    bool is_passing_through(PieceIndex piece, std::span<const Approach> of_body, StepTime time,
                            double slop) const;
    bool is_threaded(const Approach& approach, std::span<const Approach> of_body) const;
    bool stops(PieceIndex platform, PieceIndex piece) const;

    std::vector<Approach> approaches_;  ///< By body, then piece, then platform.
    std::vector<Support> supports_;     ///< By body.
    std::vector<PairIndex> released_;
};

}  // namespace shapekit
