#include "dynamics/narrow_phase/one_way_view.h"

#include <cmath>

#include "collide/shape_cast.h"
#include "geometry/elementary.h"

namespace shapekit {
namespace {

Rotation composed(Rotation outer, Rotation inner) {
    const Vec2 axis = outer({inner.cos, inner.sin});
    return {axis.x, axis.y};
}

}  // namespace

OneWayView::PiecePose OneWayView::pose_of(PieceIndex piece, StepTime time) const {
    const Slot slot = bodies_.pieces[piece].slot;
    const Twist move = time.moves == nullptr ? Twist{} : time.moves[slot];
    const Rotation rotation =
        composed(Rotation::of(time.share * move.angle), bodies_.rotation[slot].value());
    const auto& offset = bodies_.shapes[piece].center;
    return {
        bodies_.position[slot].value() + time.share * move.at({}) + rotation({offset.x, offset.y}),
        rotation};
}

Vec2 OneWayView::center_of(PieceIndex piece, StepTime time) const {
    const PiecePose frame = pose_of(platform_, time);
    return frame.rotation.inverse()(pose_of(piece, time).center - frame.center);
}

PlacedHull OneWayView::place(PieceIndex piece, StepTime time) const {
    const PiecePose frame = pose_of(platform_, time);
    const PiecePose own = pose_of(piece, time);
    const Rotation back = frame.rotation.inverse();
    return {bodies_, piece, back(own.center - frame.center), composed(back, own.rotation)};
}

bool OneWayView::is_in_line(PieceIndex piece, double slop, StepTime time) const {
    return exact::overlap_from_above(hull_.convex(), place(piece, time).convex(), side_) > slop / 2;
}

bool OneWayView::is_lower(PieceIndex piece, double slop, StepTime time) const {
    const PlacedHull placed = place(piece, time);
    return !any_ledge(piece, [&](const exact::Ledge& ledge) {
        return ledge.height_of(placed.convex()) >= -slop;
    });
}

bool OneWayView::is_under(PieceIndex piece, double slop, StepTime time) const {
    if (!is_in_line(piece, slop, time) || !is_lower(piece, slop, time)) return false;
    const PlacedHull lowered(bodies_, platform_, -slop * side_, {});
    const PlacedHull placed = place(piece, time);
    const double rise =
        exact::reach_along(hull_.convex(), side_) + exact::reach_along(placed.convex(), -side_);
    return exact::impact_between(placed.convex(), rise * side_, lowered.convex()).has_value();
}

bool OneWayView::is_center_under(PieceIndex piece) const {
    const Vec2 center = center_of(piece);
    const exact::Convex point{{&center, 1}};
    return exact::overlap_from_above(hull_.convex(), point, side_) > 0 &&
           !any_ledge(piece, [&](const exact::Ledge& ledge) { return ledge.height_of(point) > 0; });
}

bool OneWayView::lands_on(const exact::Ledge& ledge, PieceIndex piece, double slop, StepTime start,
                          StepTime end) const {
    const double before = ledge.height_of(place(piece, start).convex()) + slop;
    if (before < 0) return false;
    const double after = ledge.height_of(place(piece, end).convex()) + slop;
    if (after >= 0) return false;
    const double crossing = portable::lerp(start.share, end.share, before / (before - after));
    return is_in_line(piece, slop, {end.moves, crossing});
}

}  // namespace shapekit
