#pragma once

#include <shapekit/inspect.h>

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "draw/labels.h"
#include "draw/layout.h"

namespace shapekit::draw {

/// Draws a file's bodies on panels: pieces, vertex order, origins, centroids and findings.
class BodyPainter {
public:
    /// `tagged` get a label at their site, numbered from 1. Over art, pieces are fainter.
    BodyPainter(const Inspection& file, std::span<const SitedFinding* const> tagged, bool over_art);

    /// Draws these bodies, whose numbers ascend. Each of several is labelled with its name.
    void paint(Panel& panel, std::span<const std::size_t> bodies);

    bool has_findings(std::size_t body) const;

    /// Of the symbols that have been drawn.
    std::vector<LegendEntry> legend() const;

private:
    /// A polygon, in pixels, that is large enough to have its vertices numbered.
    struct DrawnPolygon {
        std::vector<Vec2> points;
        bool is_faulty = false;
    };

    /// What is written over the pieces once they are all drawn.
    struct Annotations {
        std::vector<DrawnPolygon> polygons;
        std::vector<std::pair<std::string, Bounds>> names;
        std::vector<std::pair<std::size_t, Vec2>> numbers;  ///< Of shapes.
    };

    PaintStyle paint_for(std::size_t body, std::size_t shape, std::size_t tint);
    void add_pieces(Panel& panel, std::size_t body, bool is_alone, Annotations& annotations);
    void add_centers(Panel& panel, Labeller& labels, const AssetBody& body);
    void add_order(Picture& picture, Labeller& labels, const DrawnPolygon& polygon);
    void add_findings(Panel& panel, Labeller& labels, std::span<const std::size_t> bodies) const;

    const Asset* asset_;
    std::span<const SitedFinding* const> tagged_;
    bool over_art_;
    std::map<std::pair<std::size_t, std::size_t>, Severity> worst_;  ///< By body and shape.
    std::size_t centroid_budget_ = 40'000;  ///< In vertices; see `centroid_of`.
    bool shows_origin_ = false;
    bool shows_centroid_ = false;
    bool shows_order_ = false;
    bool shows_sensor_ = false;
};

}  // namespace shapekit::draw
