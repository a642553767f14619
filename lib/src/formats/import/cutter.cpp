#include "formats/import/cutter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "base/digest.h"
#include "base/hash.h"
#include "base/limits.h"
#include "check/box2d_fit.h"
#include "check/outline.h"
#include "check/repair.h"
#include "check/screen.h"
#include "formats/import/flatten.h"
#include "formats/import/primitives.h"
#include "formats/materials.h"
#include "geometry/piece.h"
#include "polygon/region.h"

namespace shapekit {
namespace {

/// Chords lose at most two thirds of the tolerance along their length; this leaves them 0.4%.
constexpr double tolerance_per_depth = 0.006;
// Of a figure's diagonal. The first keeps small corners round; the second serves for 0.
constexpr double loosest_tolerance = 2.5e-3;
constexpr double tightest_tolerance = 1e-6;

// In metres, in a level.
constexpr double line_width = 0.01;
constexpr double boundary_reach = 1e4;

/// Equal for figures whose shapes may be joined, or are copies if they lie alike.
std::uint64_t surface_digest(const Figure& figure) {
    if (!figure.layers) return digest(figure.material);
    const std::array values{digest(figure.material), figure.layers->belongs_to,
                            figure.layers->collides_with, figure.layers->extra,
                            static_cast<std::uint64_t>(figure.layers->group)};
    return hash_bytes(std::as_bytes(std::span(values)));
}

/// Of a figure as it is written, wherever it is put. Its number counts, and not its name, which
/// instances change.
std::uint64_t written_digest(const Figure& figure) {
    Digest digest;
    digest.add(std::string_view(figure.label).substr(0, figure.label.find(" '")));
    for (const Ring& ring : sketch(contours_of(figure.form), {}).rings) {
        for (const Vec2 point : ring)
            digest.add(fmt::format("{:.6g} {:.6g}", point.x + 0.0, point.y + 0.0));
    }
    return digest.value();
}

bool ring_comes_first(const Ring& a, const Ring& b) {
    return std::ranges::lexicographical_compare(a, b, comes_first);
}

Winding winding_of(FillRule rule) {
    return rule == FillRule::nonzero ? Winding::nonzero : Winding::odd;
}

/// Whether a ring that meets itself only touches, as where it is slit open to make a hole.
bool only_touches(const Ring& ring) {
    const std::optional<Region> region = region_of({&ring, 1}, Winding::odd);
    return region &&
           std::abs(area_of(*region) - std::abs(signed_area(ring))) <= 1e-9 * area_of(*region);
}

/// The figures of one material that are to become one region.
struct Pile {
    const Figure* first = nullptr;
    std::vector<Region> regions;
    /// The circles and boxes to use for an outline, if nothing else changes it.
    std::map<Ring, std::vector<Shape>, decltype(&ring_comes_first)> exact{ring_comes_first};
};

class Cutter {
public:
    explicit Cutter(CutContext& context) : context_(context), importer_(context.importer) {}

    Cut run(std::span<const Figure> figures, Overlaps overlaps) && {
        for (const Figure& figure : figures) {
            if (importer_.is_stopped()) return {};
            figure_ = &figure;
            transform_ = context_.to_asset * figure.transform;
            if (const auto* stroke = std::get_if<Stroke>(&figure.form)) {
                add_stroke(*stroke);
            } else if (const auto* plane = std::get_if<HalfPlane>(&figure.form)) {
                add_half_plane(*plane);
            } else if (overlaps == Overlaps::united && figures.size() > 1) {
                pile_up();
            } else {
                add_alone();
            }
        }
        for (const auto& [material, pile] : piles_) add_united(pile);
        return std::move(cut_);
    }

private:
    std::string about(std::string_view message) const {
        return figure_->label.empty() ? std::string(message)
                                      : fmt::format("{}: {}", figure_->label, message);
    }

    void guess(Rule rule, std::string message, std::string help) {
        importer_.guess(figure_->place, {.rule = rule,
                                         .message = std::move(message),
                                         .help = std::move(help),
                                         .subject = fmt::format("{:x}", figure_digest())});
    }

    std::uint64_t figure_digest() {
        if (digested_ != figure_) digest_ = written_digest(*figure_);
        digested_ = figure_;
        return digest_;
    }

    void report_flat(FillRule rule = FillRule::unstated, std::string_view what = "the shape") {
        const std::string message = about(fmt::format("{} is flat, and is dropped", what));
        const std::string help = "remove it, or give it some width";
        importer_.passed("flat shape");
        if (rule == FillRule::unstated) {
            guess(Rule::degenerate, message, help);
        } else {
            importer_.warn(Rule::degenerate, figure_->place, message, help);
        }
    }

    void report_tangle() {
        importer_.error(Rule::limit, figure_->place,
                        about("edges cross more than the limit of a million times"),
                        "simplify the outline");
    }

    /// Reports the first point that is not, and too many vertices.
    bool is_in_range(const Flattened& lines) {
        if (context_.vertices + lines.vertices > most_import_vertices) {
            importer_.error(Rule::limit, figure_->place,
                            "the outlines have more than the limit of 20 million vertices",
                            "raise --tolerance, or split the file");
            return false;
        }
        for (const Ring& ring : lines.rings) {
            for (const Vec2 point : ring) {
                if (is_valid(Pose{point})) continue;
                importer_.error(
                    is_finite(point) ? Rule::limit : Rule::non_finite, figure_->place,
                    about(fmt::format("it reaches ({:g}, {:g}), beyond the limit of 1e9 on "
                                      "coordinates",
                                      point.x, point.y)));
                return false;
            }
        }
        return true;
    }

    /// The tolerance for curves that lie as `rough` does. `depth` is their area over their length.
    double tolerance_for(const Flattened& rough, const auto& depth) const {
        const Bounds bounds = bounds_of(rough.rings);
        const double size = length(bounds.max - bounds.min);
        const std::optional<double> given = importer_.options().tolerance;
        return std::max(
            tightest_tolerance * size,
            given ? *given : std::min(loosest_tolerance * size, tolerance_per_depth * depth()));
    }

    /// The contours as straight lines in the body's frame; nothing if that is an error.
    std::optional<std::vector<Ring>> straighten(std::span<const Contour> contours,
                                                std::optional<Winding> fill) {
        Flattened lines = sketch(contours, transform_);
        if (!is_in_range(lines)) return std::nullopt;
        if (lines.curved_length > 0) {
            const auto depth = [&] {
                if (!fill) return lines.curved_length;
                const std::optional<Region> region = region_of(lines.rings, *fill);
                return region ? area_of(*region) / lines.curved_length : lines.curved_length;
            };
            lines = flatten(contours, transform_, tolerance_for(lines, depth));
            if (!is_in_range(lines)) return std::nullopt;
        }
        context_.vertices += lines.vertices;
        return std::move(lines.rings);
    }

    FillRule rule() const {
        const auto* fill = std::get_if<Fill>(&figure_->form);
        return fill != nullptr ? fill->rule : FillRule::unstated;
    }

    /// The figure's rings, less those that have to be dropped.
    std::vector<Ring> outlines() {
        std::optional<std::vector<Ring>> rings =
            straighten(contours_of(figure_->form), winding_of(rule()));
        if (!rings || rings->empty()) return {};
        const bool is_judged = rule() == FillRule::unstated;
        const auto is_dropped = [&](const Ring& ring) {
            const Outline outline = analyse(ring);
            if (is_judged && outline.crossing && !only_touches(ring))
                guess(Rule::self_intersecting,
                      about("the outline crosses itself, and is filled even-odd"),
                      "list the vertices in order around the outline");
            return outline.flat;
        };
        if (std::erase_if(*rings, is_dropped) > 0 && (is_judged || rings->empty()))
            report_flat(rule(), rings->empty() ? "the shape" : "one of its rings");
        return *std::move(rings);
    }

    /// Keeps a shape unless it is a copy. Reports it if it is flat or out of range.
    void keep(Shape shape) {
        const ShapeView view = view_of(shape, numbers_);
        const Standard plain{.y_axis = context_.standard.y_axis,
                             .max_vertices = context_.standard.max_vertices};
        if (!is_plainly_sound(view, plain)) {
            for (const Fault& fault : examine(view, plain)) {
                if (info(fault.rule).severity != Severity::error) continue;
                if (fault.rule == Rule::limit || fault.rule == Rule::non_finite) {
                    importer_.error(fault.rule, figure_->place, about(fault.message));
                } else {
                    report_flat(rule());
                }
                return;
            }
        }
        if (!kept_.insert(digest(view) + surface_digest(*figure_)).second) return;
        cut_.shapes.push_back(std::move(shape));
        cut_.materials.push_back(figure_->material);
        cut_.layers.push_back(figure_->layers);
        const bool has_target = context_.standard.target != Target::none;
        cut_.sources.push_back({figure_->place, has_target ? figure_digest() : 0});
    }

    void keep_weightless(std::vector<Shape> shapes) {
        const std::size_t first = cut_.shapes.size();
        for (Shape& shape : shapes) keep(std::move(shape));
        for (Material& material : std::span(cut_.materials).subspan(first)) material.density = 0;
    }

    bool is_for_box2d() const { return context_.standard.target == Target::box2d; }

    void report_lost_detail() {
        importer_.leave_out(
            "detail that Box2D would spoil", figure_->place, 1,
            "what is under 2 cm wide is smoothed, widened or dropped; check the scale");
    }

    /// A loader may hand Box2D a box as four vertices.
    void widen(Box& box) {
        const double least = box2d_least_width / context_.standard.target_scale;
        const double width = std::min(box.size.x, box.size.y);
        if (width >= least || width <= 0) return;
        box.size = {std::max(box.size.x, least), std::max(box.size.y, least)};
        report_lost_detail();
    }

    /// A capsule that is all but round is not at fault for the short box between its circles.
    void lengthen_waist(std::vector<Shape>& shapes) const {
        if (!std::holds_alternative<Capsule>(figure_->form) || shapes.size() != 3) return;
        const double least = box2d_least_width / context_.standard.target_scale;
        if (2 * std::get<Circle>(shapes[0]).radius < least) return;
        Vec2& size = std::get<Box>(shapes[1]).size;
        size = {std::max(size.x, least), std::max(size.y, least)};
    }

    void keep_all(std::vector<Shape> shapes) {
        for (Shape& shape : shapes) {
            auto* box = std::get_if<Box>(&shape);
            if (box != nullptr && is_for_box2d() && !context_.is_validating) widen(*box);
            keep(std::move(shape));
        }
    }

    /// Whether the file has the figure as straight lines, which an engine may get as they are.
    bool is_drawn_straight() const {
        return sketch(contours_of(figure_->form), {}).curved_length == 0;
    }

    /// Says no if the ring needs cutting.
    bool keep_if_convex(const Ring& ring) {
        const Outline outline = analyse(ring);
        if (!outline.is_simple() || !outline.dents.empty() ||
            outline.corners.size() > context_.standard.max_vertices)
            return false;
        Polygon polygon{pick(ring, outline.corners)};
        if (outline.signed_area < 0) std::ranges::reverse(polygon.vertices);
        if (is_for_box2d() && !box2d_keeps(polygon.vertices, context_.standard) &&
            !(context_.is_validating && is_drawn_straight()))
            return false;
        if (context_.standard.y_axis == YAxis::down) std::ranges::reverse(polygon.vertices);
        keep(std::move(polygon));
        return true;
    }

    Result<std::vector<Ring>> pieces_of(std::span<const Ring> rings) {
        if (is_for_box2d()) {
            Result<Box2dPieces> cut = cut_for_box2d(rings, context_.standard);
            if (!cut) return cut.error();
            if (cut->lost_detail && !context_.is_validating) report_lost_detail();
            if (!cut->lost_detail || !context_.is_validating) return std::move(cut->pieces);
        }
        return decompose(rings, {.max_vertices = static_cast<int>(context_.standard.max_vertices)});
    }

    /// Cuts up what lies inside an odd number of the rings.
    void keep_pieces(std::span<const Ring> rings) {
        const Result<std::vector<Ring>> pieces = pieces_of(rings);
        if (!pieces) {
            importer_.error(Rule::limit, figure_->place, about(pieces.error().message));
            return;
        }
        std::vector<Shape> shapes = tidy_pieces(*pieces, {}, context_.standard.y_axis);
        if (shapes.empty()) report_flat(rule());
        box_slivers(shapes);
        keep_all(std::move(shapes));
    }

    void add_alone() {
        if (std::vector<Shape> exact = primitives_of(*figure_, transform_); !exact.empty()) {
            if (is_for_box2d() && context_.is_validating) lengthen_waist(exact);
            keep_all(std::move(exact));
            return;
        }
        const std::vector<Ring> rings = outlines();
        if (rings.empty() || (rings.size() == 1 && keep_if_convex(rings.front()))) return;
        if (rule() != FillRule::nonzero) {
            keep_pieces(rings);
        } else if (const std::optional<Region> region = region_of(rings, Winding::nonzero)) {
            keep_pieces(*region);
        } else {
            report_tangle();
        }
    }

    void pile_up() {
        const std::vector<Ring> rings = outlines();
        if (rings.empty()) return;
        std::optional<Region> region = region_of(rings, winding_of(rule()));
        if (!region) {
            report_tangle();
            return;
        }
        Pile& pile = piles_[surface_digest(*figure_)];
        if (pile.first == nullptr) pile.first = figure_;
        if (std::vector<Shape> exact = primitives_of(*figure_, transform_);
            !exact.empty() && region->size() == 1) {
            start_at_least_vertex(region->front());
            pile.exact.emplace(region->front(), std::move(exact));
        }
        pile.regions.push_back(*std::move(region));
    }

    void add_united(const Pile& pile) {
        figure_ = pile.first;
        std::optional<Region> region = union_of(pile.regions);
        if (!region) {
            report_tangle();
            return;
        }
        Region rest;
        for (Ring& ring : *region) {
            start_at_least_vertex(ring);
            if (const auto exact = pile.exact.find(ring); exact != pile.exact.end()) {
                keep_all(exact->second);
            } else {
                rest.push_back(std::move(ring));
            }
        }
        if (!rest.empty()) keep_pieces(rest);
    }

    void add_stroke(const Stroke& stroke) {
        const double thickness = importer_.options().thickness;
        if (thickness <= 0 && !importer_.is_level()) {
            importer_.leave_out("line", figure_->place, 1,
                                "--thickness T makes thin pieces of lines");
            return;
        }
        std::optional<std::vector<Ring>> chains = straighten(stroke.contours, std::nullopt);
        for (std::size_t i = 0; chains && i < chains->size(); ++i) {
            const auto boxes = [&](double width) {
                return thickened(std::move((*chains)[i]), stroke.contours[i].closed, width);
            };
            if (thickness > 0) {
                keep_all(boxes(thickness));
            } else {
                keep_weightless(boxes(line_width * importer_.rules().units_per_meter));
            }
        }
    }

    void add_half_plane(const HalfPlane& plane) {
        if (!importer_.is_level()) {
            // It can have no fault of its own, but may be one side of a snag.
            const auto omit = importer_.seeks_snags() ? &Importer::leave_out : &Importer::set_aside;
            (importer_.*omit)("endless boundary", figure_->place, 1, {});
            return;
        }
        const Vec2 along = transform_.direction(perpendicular(plane.normal));
        if (!(length(along) > 0) || transform_.determinant() == 0) {
            report_flat();
            return;
        }
        Vec2 out = perpendicular(along) / length(along);
        if (dot(out, transform_.direction(plane.normal)) < 0) out = -out;
        const double reach = boundary_reach * importer_.rules().units_per_meter;
        const Vec2 side = reach * perpendicular(out);
        const Vec2 point = transform_(plane.point);
        Ring ring{point + side, point + side - reach * out, point - side - reach * out,
                  point - side};
        if (context_.standard.y_axis == YAxis::down) std::ranges::reverse(ring);
        keep_weightless({Polygon{std::move(ring)}});
    }

    CutContext& context_;
    Importer& importer_;
    const Figure* figure_ = nullptr;  ///< The one in hand.
    Affine transform_;                ///< From its coordinates to the body's, in the asset's axes.
    std::map<std::uint64_t, Pile> piles_;  ///< By `surface_digest`.
    const Figure* digested_ = nullptr;
    std::uint64_t digest_ = 0;  ///< Of that one.
    std::unordered_set<std::uint64_t> kept_;
    std::vector<double> numbers_;
    Cut cut_;
};

}  // namespace

Cut cut_figures(CutContext& context, std::span<const Figure> figures, Overlaps overlaps) {
    return Cutter(context).run(figures, overlaps);
}

}  // namespace shapekit
