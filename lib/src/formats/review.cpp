#include "formats/review.h"

#include <fmt/core.h>
#include <shapekit/decompose.h>

#include <algorithm>

#include "base/words.h"
#include "check/box2d_limits.h"
#include "formats/materials.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// The convex pieces of a shape that has these faults; none if they leave its region in doubt.
std::vector<Piece> sound_pieces(const Shape& shape, std::span<const Fault> faults) {
    bool needs_cutting = false;
    for (const Fault& fault : faults) {
        if (info(fault.rule).severity != Severity::error || fault.rule == Rule::engine_limit)
            continue;
        if (!fault.fixable) return {};
        needs_cutting = true;
    }
    std::vector<double> storage;
    Piece whole = to_piece(view_of(shape, storage));
    if (!needs_cutting) return {std::move(whole)};
    std::vector<Piece> pieces;
    if (Result<std::vector<Ring>> rings = decompose(whole.vertices)) {
        for (Ring& ring : *rings) pieces.push_back({std::move(ring)});
    }
    return pieces;
}

double area_within(const Bounds& bounds) {
    return (bounds.max.x - bounds.min.x) * (bounds.max.y - bounds.min.y);
}

}  // namespace

std::string cell_label(const TileCell& cell) {
    return fmt::format("cell ({}, {}) of {}", cell.column, cell.row, quote(cell.layer));
}

void Review::add(const AssetBody& body, Spot where, std::span<Survey> runs,
                 std::span<const Flagged> flagged, const Provenance* provenance) {
    if (provenance != nullptr) where.place = provenance->place;
    std::vector<Piece> pieces;
    std::vector<Spot> shapes;
    for (Survey& run : runs) {
        for (std::size_t i = 0; i < run.size(); ++i) {
            const std::size_t shape = shapes.size();
            shapes.push_back({where.body, shape, run.extent(i), where.place});
            if (provenance != nullptr && shape < provenance->shapes.size())
                shapes.back().place = provenance->shapes[shape].place;
            std::span<const Fault> faults;
            if (!flagged.empty() && flagged.front().shape == shape) {
                faults = flagged.front().faults;
                flagged = flagged.subspan(1);
            }
            for (Piece& piece : sound_pieces(run.shapes()[i], faults)) {
                piece.shape = shape;
                pieces.push_back(posed(std::move(piece), {}, scale_));
            }
        }
    }
    if (body.type.value_or(BodyType::dynamic) == BodyType::dynamic && seeks_far_bodies(options_)) {
        if (const std::optional<Vec2> center = far_center_of(pieces)) {
            const Vec2 point = scale_ * body.pose.position + Rotation::of(body.pose.angle)(*center);
            remarks_.push_back(
                {far_fault(body.name, *center), point, shapes[pieces.front().shape]});
        }
    }
    if (body.type.value_or(BodyType::fixed) == BodyType::fixed && seeks_snags(options_))
        add_footings(body, std::move(pieces), where, shapes, provenance);
}

void Review::add_footings(const AssetBody& body, std::vector<Piece> pieces, const Spot& where,
                          std::span<const Spot> shapes, const Provenance* provenance) {
    StaticBody fixed{.name = body.name,
                     .pose = {scale_ * body.pose.position, body.pose.angle},
                     .is_typed = body.type.has_value(),
                     .place = where.place,
                     .first = footings_.size(),
                     .bounds = no_bounds};
    if (provenance != nullptr && provenance->cell) {
        fixed.cell = cell_label(*provenance->cell);
        fixed.layer = provenance->cell->layer;
    }
    for (Piece& piece : pieces) {
        const Material material = material_of(body, piece.shape);
        if (material.sensor.value_or(false)) continue;
        owners_.emplace_back(bodies_.size(), shapes[piece.shape]);
        footings_.push_back(
            {posed(std::move(piece), fixed.pose), material.one_way.value_or(Vec2{}) != Vec2{}});
        fixed.bounds = merged(fixed.bounds, bounds_of(footings_.back().piece));
    }
    if (footings_.size() > fixed.first) bodies_.push_back(std::move(fixed));
}

/// Whether the bodies are props or tiles, which all lie at the origin and on top of each other.
/// Those that are said to be static get the benefit of more doubt.
bool Review::is_pack() const {
    Bounds all = no_bounds;
    double area = 0;
    for (const StaticBody& body : bodies_) {
        if (body.pose != Pose{}) return false;
        all = merged(all, body.bounds);
        area += area_within(body.bounds);
    }
    return area >
           (std::ranges::all_of(bodies_, &StaticBody::is_typed) ? 2 : 1.1) * area_within(all);
}

Review::Remark Review::remark_on(const Snag& snag, std::size_t a, std::size_t b) const {
    const StaticBody& first = bodies_[owners_[a].first];
    const StaticBody& second = bodies_[owners_[b].first];
    const auto label = [&](const StaticBody& body, const Spot& spot) {
        if (body.place) return body.cell.empty() ? quote(body.name) : body.cell;
        return fmt::format("shape {} of {}", spot.shape, quote(body.name));
    };
    Remark remark{fault_of(snag, label(first, owners_[a].second), label(second, owners_[b].second)),
                  snag.point, owners_[b].second};
    const Vec2 local = Rotation::of(-second.pose.angle)(snag.point - second.pose.position);
    std::string& subject = remark.fault.subject;
    // What lies within a body, or within a layer, is the same in each level that has it.
    if (&first == &second) {
        subject = snag_subject(snag.rule, local, options_) + (second.place ? "" : second.name);
    } else if (!second.cell.empty() && first.layer == second.layer) {
        subject =
            snag_subject(snag.rule, local, options_) + second.cell.substr(0, second.cell.find(')'));
        remark.where.place = second.place;
    } else {
        subject = snag_subject(snag.rule, snag.point, options_);
        if (first.place && second.place) {
            const Place place = second.place->file == 0 ? *second.place : *first.place;
            remark.where.place = place.file == 0 ? place : Place{};
        }
    }
    return remark;
}

void Review::add_snags(std::size_t first, std::size_t end, Vec2 up) {
    for (const Snag& snag :
         find_snags(std::span(footings_).subspan(first, end - first), up, options_))
        remarks_.push_back(remark_on(snag, first + snag.sides[0], first + snag.sides[1]));
}

std::vector<Review::Remark> Review::finish(YAxis y_axis) && {
    const Vec2 up{0, y_axis == YAxis::up ? 1.0 : -1.0};
    if (is_pack()) {
        for (std::size_t i = 0; i < bodies_.size(); ++i)
            add_snags(bodies_[i].first,
                      i + 1 < bodies_.size() ? bodies_[i + 1].first : footings_.size(), up);
    } else {
        add_snags(0, footings_.size(), up);
    }
    return std::move(remarks_);
}

}  // namespace shapekit
