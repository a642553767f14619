#include "dynamics/broad_phase/fat_boxes.h"

#include "base/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/broad_phase/fat_boxes.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// A piece's coming move, and the box that it needs.
struct SweptBox {
    AabbOf<Wide> box;
    Wide2 travel;
    Wide slop;
};

HWY_INLINE SweptBox swept_box(const Bodies& bodies, const Indices& at, const Tuning& tuning) {
    Indices slots;
    for (std::size_t i = 0; i < width; ++i) slots[i] = bodies.pieces[at[i]].slot;
    const auto shape = gather(bodies.shapes.data(), at.data(), &PieceShape::center);
    const auto size = gather(bodies.shapes.data(), at.data(), &PieceShape::size);
    const auto rotation = gather(bodies.rotation.data(), slots.data());
    const Wide2 turn{rotation.cos, rotation.sin};
    const auto delta = gather(bodies.predicted_delta.data(), slots.data());
    const Wide2 center = xy(gather(bodies.position.data(), slots.data())) + rotate(turn, xy(shape));

    const Wide slop = clamp(0.005f * tuning.meter, 0.002f * shape.outer, 0.05f * shape.outer);
    const Wide rounding = 4e-7f * (abs(center.x) + abs(center.y) + size.turn_radius);
    const Wide room = Tuning::margin_slops / 2 * slop + rounding;
    const Wide swing = min(abs(delta.angle), 2.0f) * size.turn_radius;
    const Wide beyond = sqrt(dot(xy(shape), xy(shape))) * min(abs(delta.angle), 2.0f) + shape.outer;
    const Wide2 half{
        min(abs(turn.x) * size.half_x + abs(turn.y) * size.half_y + swing, beyond) + room,
        min(abs(turn.y) * size.half_x + abs(turn.x) * size.half_y + swing, beyond) + room};
    return {{center.x - half.x + min(delta.x, 0.0f), center.y - half.y + min(delta.y, 0.0f),
             center.x + half.x + max(delta.x, 0.0f), center.y + half.y + max(delta.y, 0.0f)},
            xy(delta),
            slop};
}

/// Room to jiggle, and to go on for a few more steps unless that would take in many others.
HWY_INLINE AabbOf<Wide> fattened(const SweptBox& swept) {
    const Wide pad = Tuning::pad_slops * swept.slop;
    const Wide most = Tuning::lead_slops * swept.slop;
    const Wide2 ahead{clamp(Tuning::lead_steps * swept.travel.x, -most, most),
                      clamp(Tuning::lead_steps * swept.travel.y, -most, most)};
    return {swept.box.min_x - pad + min(ahead.x, 0.0f), swept.box.min_y - pad + min(ahead.y, 0.0f),
            swept.box.max_x + pad + max(ahead.x, 0.0f), swept.box.max_y + pad + max(ahead.y, 0.0f)};
}

HWY_INLINE Wide half_perimeter(const AabbOf<Wide>& box) {
    return (box.max_x - box.min_x) + (box.max_y - box.min_y);
}

void fatten_pieces(const Context& context, std::span<const PieceIndex> pieces, Aabb* boxes,
                   std::vector<PieceIndex>& outgrown) {
    for (std::size_t i = 0; i < pieces.size(); i += width) {
        const Indices at = indices_from(pieces, i);
        const SweptBox swept = swept_box(context.bodies, at, context.tuning);
        const auto box = gather(boxes, at.data());
        const auto next = fattened(swept);
        const Mask leaves = (swept.box.min_x < box.min_x) | (swept.box.min_y < box.min_y) |
                            (swept.box.max_x > box.max_x) | (swept.box.max_y > box.max_y);
        const Mask loose = half_perimeter(box) > 1.25f * half_perimeter(next);
        const std::uint32_t lanes = bits(leaves | loose) & lanes_for(pieces.size() - i);
        if (lanes == 0) continue;
        std::array<Aabb, width> fresh;
        Indices in_order;
        for (std::uint32_t lane = 0; lane < width; ++lane) in_order[lane] = lane;
        scatter(next, fresh.data(), in_order.data());
        for (const std::uint32_t lane : SetBits{lanes}) {
            boxes[at[lane]] = fresh[lane];
            outgrown.push_back(at[lane]);
        }
    }
}

void drop_hits(const Aabb* boxes, std::vector<IndexPair>& hits) {
    std::size_t kept = 0;
    const std::size_t count = hits.size();
    hits.resize((count + width - 1) / width * width);
    for (std::size_t i = 0; i < count; i += width) {
        Indices a;
        Indices b;
        for (std::size_t lane = 0; lane < width; ++lane) {
            a[lane] = hits[i + lane].a;
            b[lane] = hits[i + lane].b;
        }
        const Mask known = overlap(gather(boxes, a.data()), gather(boxes, b.data()));
        for (const std::uint32_t lane : SetBits{bits(~known) & lanes_for(count - i)})
            hits[kept++] = {a[lane], b[lane]};
    }
    hits.resize(kept);
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

Aabb static_box(const Context& context, PieceIndex piece) {
    const Bodies& bodies = context.bodies;
    const PieceInfo& about = bodies.pieces[piece];
    const float outer = bodies.shapes[piece].center.outer;
    const Rotation rotation = bodies.rotation[about.slot].value();
    Bounds bounds = about.corners == 0 ? Bounds{{-outer, -outer}, {outer, outer}} : no_bounds;
    for (const Corner& corner : bodies.corners_of(piece))
        bounds = merged(bounds, rotation({corner.x, corner.y}));
    const double room = Tuning::margin_slops / 2 * context.tuning.slop_for(outer);
    const Vec2 center = bodies.position[about.slot].value();
    return aabb_around(
        {center + bounds.min - Vec2{room, room}, center + bounds.max + Vec2{room, room}});
}

void fatten_boxes(const Context& context, std::span<const PieceIndex> pieces, std::span<Aabb> boxes,
                  std::vector<PieceIndex>& outgrown) {
    SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, pieces.size()), fatten_pieces)(
        context, pieces, boxes.data(), outgrown);
}

void drop_overlapping(Isa isa, std::span<const Aabb> boxes, std::vector<IndexPair>& hits) {
    SHAPEKIT_FOR_ISA(isa_for(isa, hits.size()), drop_hits)(boxes.data(), hits);
}

}  // namespace shapekit
#endif
