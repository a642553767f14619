#include "formats/review.h"

#include <fmt/core.h>
#include <shapekit/decompose.h>

#include <algorithm>
#include <tuple>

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

/// The part of one body's lineage that another body does not share.
struct Branch {
    Branch(const Lineage& own, const Lineage& other) {
        for (auto at = std::ranges::mismatch(own, other).in1; at != own.end(); ++at) {
            if (!place || at->place.file == place->file || at->place.file == 0) place = at->place;
            path += '/' + at->id;
        }
    }

    std::optional<Place> place;  ///< Its last in the file that brings the two bodies together.
    std::string path;
};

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
    if (provenance != nullptr && !provenance->collides) return;
    if (body.type.value_or(BodyType::fixed) == BodyType::fixed && seeks_snags(options_))
        add_solids(body, std::move(pieces), where, shapes, provenance);
}

void Review::add_solids(const AssetBody& body, std::vector<Piece> pieces, const Spot& where,
                        std::span<const Spot> shapes, const Provenance* provenance) {
    StaticBody fixed{.name = body.name,
                     .pose = {scale_ * body.pose.position, body.pose.angle},
                     .is_typed = body.type.has_value(),
                     .place = where.place,
                     .first = solids_.size(),
                     .bounds = no_bounds};
    if (provenance != nullptr) fixed.lineage = provenance->lineage;
    if (provenance != nullptr && provenance->cell) {
        fixed.cell = cell_label(*provenance->cell);
        fixed.layer = provenance->cell->layer;
    }
    for (Piece& piece : pieces) {
        const Material material = material_of(body, piece.shape);
        if (material.sensor.value_or(false)) continue;
        owners_.emplace_back(bodies_.size(), shapes[piece.shape]);
        solids_.push_back(
            {posed(std::move(piece), fixed.pose), material.one_way.value_or(Vec2{}) != Vec2{}});
        fixed.bounds = merged(fixed.bounds, bounds_of(solids_.back().piece));
    }
    if (solids_.size() > fixed.first) bodies_.push_back(std::move(fixed));
}

/// Whether the bodies are props or tiles, which all lie at the origin and on top of each other.
/// Those that are said to be static get the benefit of more doubt.
bool Review::is_pack() const {
    Bounds all = no_bounds;
    double area = 0;
    for (const StaticBody& body : bodies_) {
        if (body.pose != Pose{} || body.lineage) return false;
        all = merged(all, body.bounds);
        area += area_within(body.bounds);
    }
    return area >
           (std::ranges::all_of(bodies_, &StaticBody::is_typed) ? 2 : 1.1) * area_within(all);
}

/// The same wherever the body is put, and so in each level that has it.
std::string Review::subject_in(const StaticBody& body, const Snag& snag) const {
    const Vec2 local = Rotation::of(-body.pose.angle)(snag.point - body.pose.position);
    return snag_subject(snag.rule, local, options_) + body.cell.substr(0, body.cell.find(')'));
}

/// The subject of a snag between two bodies, and where it is written.
std::pair<std::string, std::optional<Place>> Review::identify(const Snag& snag,
                                                              const StaticBody& first,
                                                              const StaticBody& second) const {
    if (!second.cell.empty() && first.layer == second.layer)
        return {subject_in(second, snag),
                second.lineage ? second.lineage->back().place : second.place};
    if (first.lineage && second.lineage) {
        const auto blame = [&](const StaticBody& body, const StaticBody& other) {
            const Branch branch(*body.lineage, *other.lineage);
            const bool is_here = branch.place && branch.place->file == 0;
            return std::pair{std::tuple{is_here, branch.place && body.cell.empty(), branch.path},
                             std::pair{subject_in(body, snag) + branch.path,
                                       branch.place ? branch.place : body.place}};
        };
        const auto a = blame(first, second);
        const auto b = blame(second, first);
        return a.first > b.first ? a.second : b.second;
    }
    std::optional<Place> place = second.place;
    if (place && place->file != 0)
        place = first.place && first.place->file == 0 ? first.place : Place{};
    return {snag_subject(snag.rule, snag.point, options_), place};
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
    if (&first != &second) {
        std::tie(remark.fault.subject, remark.where.place) = identify(snag, first, second);
    } else if (second.cell.empty()) {
        remark.fault.subject = subject_in(second, snag) + (second.place ? "" : second.name);
    } else {  // It is the tile's, in any cell and however that is flipped.
        remark.fault.subject = fmt::format("{:.3g}", snag.size);
    }
    return remark;
}

void Review::add_snags(std::size_t first, std::size_t end, Vec2 up) {
    for (const Snag& snag :
         find_snags(std::span(solids_).subspan(first, end - first), up, options_))
        remarks_.push_back(remark_on(snag, first + snag.sides[0], first + snag.sides[1]));
}

std::vector<Review::Remark> Review::finish(YAxis y_axis) && {
    const Vec2 up{0, y_axis == YAxis::up ? 1.0 : -1.0};
    if (is_pack()) {
        for (std::size_t i = 0; i < bodies_.size(); ++i)
            add_snags(bodies_[i].first,
                      i + 1 < bodies_.size() ? bodies_[i + 1].first : solids_.size(), up);
    } else {
        add_snags(0, solids_.size(), up);
    }
    return std::move(remarks_);
}

}  // namespace shapekit
