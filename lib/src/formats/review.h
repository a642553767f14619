#pragma once

#include <shapekit/asset.h>

#include <span>
#include <string>
#include <vector>

#include "check/snags.h"
#include "check/survey.h"
#include "formats/provenance.h"

namespace shapekit {

/// "cell (3, 5) of 'ground'".
std::string cell_label(const TileCell& cell);

/// The rules that judge a whole body or level: `gap`, `lip` and `far-from-origin`.
class Review {
public:
    /// Where a body or one of its shapes is written.
    struct Spot {
        std::size_t body = 0;
        std::size_t shape = 0;
        Extent extent;               ///< In one of shapekit's own files.
        std::optional<Place> place;  ///< In another tool's.
    };

    struct Remark {
        Fault fault;
        Vec2 point;
        Spot where;
    };

    /// Lengths are judged, and told, after `scale`.
    Review(const CheckOptions& options, double scale) : options_(options), scale_(scale) {}

    /// `runs` have kept their shapes, of which those that are `flagged` may be unsound.
    void add(const AssetBody& body, Spot where, std::span<Survey> runs,
             std::span<const Flagged> flagged, const Provenance* provenance);

    std::vector<Remark> finish(YAxis y_axis) &&;

private:
    struct StaticBody {
        std::string name;
        std::string cell;  ///< Its label, if it is one.
        std::string layer;
        Pose pose;  ///< Scaled.
        bool is_typed = false;
        std::optional<Place> place;
        std::shared_ptr<const Lineage> lineage;
        std::size_t first = 0;  ///< Of its solids.
        Bounds bounds;
    };

    void add_solids(const AssetBody& body, std::vector<Piece> pieces, const Spot& where,
                    std::span<const Spot> shapes, const Provenance* provenance);
    bool is_pack() const;
    void add_snags(std::size_t first, std::size_t end, Vec2 up);
    std::pair<std::string, std::optional<Place>> identify(const Snag& snag, const StaticBody& first,
                                                          const StaticBody& second) const;
    std::string subject_in(const StaticBody& body, const Snag& snag) const;
    Remark remark_on(const Snag& snag, std::size_t a, std::size_t b) const;

    const CheckOptions& options_;
    double scale_;
    std::vector<StaticBody> bodies_;  ///< The static ones.
    std::vector<StaticPiece> solids_;
    std::vector<std::pair<std::size_t, Spot>> owners_;  ///< Of each solid, in `bodies_`.
    std::vector<Remark> remarks_;
};

}  // namespace shapekit
