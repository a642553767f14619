#include "dynamics/padded_boxes.h"

#include "base/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/padded_boxes.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// A piece's coming move, and the box that it needs.
struct Need {
    Wide4 box;
    Wide2 travel;
    Wide slop;
};

HWY_INLINE Need need_of(const Bodies& bodies, const Indices& at, const Tuning& tuning) {
    Indices slots;
    for (std::size_t i = 0; i < width; ++i) slots[i] = bodies.pieces[at[i]].slot;
    const Wide4 shape = gather(bodies.shapes.data(), at.data(), &PieceShape::center);
    const Wide4 size = gather(bodies.shapes.data(), at.data(), &PieceShape::size);
    const Wide2 turn = xy(gather(bodies.turn.data(), slots.data()));
    const Wide4 sweep = gather(bodies.sweep.data(), slots.data());
    const Wide2 center = xy(gather(bodies.place.data(), slots.data())) + rotate(turn, xy(shape));

    const Wide slop = clamp(0.005f * tuning.meter, 0.002f * shape.w, 0.05f * shape.w);
    const Wide rounding = 4e-7f * (abs(center.x) + abs(center.y) + size.z);
    const Wide room = Tuning::margin_slops / 2 * slop + rounding;
    const Wide swing = min(abs(sweep.z), 2.0f) * size.z;
    const Wide beyond = sqrt(dot(xy(shape), xy(shape))) * min(abs(sweep.z), 2.0f) + shape.w;
    const Wide2 half{min(abs(turn.x) * size.x + abs(turn.y) * size.y + swing, beyond) + room,
                     min(abs(turn.y) * size.x + abs(turn.x) * size.y + swing, beyond) + room};
    return {{center.x - half.x + min(sweep.x, 0.0f), center.y - half.y + min(sweep.y, 0.0f),
             center.x + half.x + max(sweep.x, 0.0f), center.y + half.y + max(sweep.y, 0.0f)},
            xy(sweep),
            slop};
}

/// Room to jiggle, and to go on for a few more steps unless that would take in many others.
HWY_INLINE Wide4 padded(const Need& need) {
    const Wide pad = Tuning::pad_slops * need.slop;
    const Wide most = Tuning::lead_slops * need.slop;
    const Wide2 ahead{clamp(Tuning::lead_steps * need.travel.x, -most, most),
                      clamp(Tuning::lead_steps * need.travel.y, -most, most)};
    return {need.box.x - pad + min(ahead.x, 0.0f), need.box.y - pad + min(ahead.y, 0.0f),
            need.box.z + pad + max(ahead.x, 0.0f), need.box.w + pad + max(ahead.y, 0.0f)};
}

HWY_INLINE Wide half_perimeter(const Wide4& box) { return (box.z - box.x) + (box.w - box.y); }

void pad_pieces(const Context& context, std::span<const PieceIndex> pieces, Aabb* boxes,
                std::vector<PieceIndex>& outgrown) {
    for (std::size_t i = 0; i < pieces.size(); i += width) {
        const Indices at = indices_from(pieces, i);
        const Need need = need_of(context.bodies, at, context.tuning);
        const Wide4 box = gather(boxes, at.data());
        const Wide4 next = padded(need);
        const Mask leaves = (need.box.x < box.x) | (need.box.y < box.y) | (need.box.z > box.z) |
                            (need.box.w > box.w);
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
    const Rotation rotation = bodies.turn[about.slot].rotation();
    Bounds bounds = about.corners == 0 ? Bounds{{-outer, -outer}, {outer, outer}} : no_bounds;
    for (const Corner& corner :
         std::span(bodies.hulls.corners).subspan(about.first_corner, about.corners))
        bounds = merged(bounds, rotation({corner.x, corner.y}));
    const double room = Tuning::margin_slops / 2 * context.tuning.slop_for(outer);
    const Vec2 center = bodies.place[about.slot].value();
    return Aabb::around(
        {center + bounds.min - Vec2{room, room}, center + bounds.max + Vec2{room, room}});
}

void pad_boxes(const Context& context, std::span<const PieceIndex> pieces, std::span<Aabb> boxes,
               std::vector<PieceIndex>& outgrown) {
    SHAPEKIT_FOR_ISA(context.settings.isa, pad_pieces)(context, pieces, boxes.data(), outgrown);
}

void drop_overlapping(Isa isa, std::span<const Aabb> boxes, std::vector<IndexPair>& hits) {
    SHAPEKIT_FOR_ISA(isa, drop_hits)(boxes.data(), hits);
}

}  // namespace shapekit
#endif
