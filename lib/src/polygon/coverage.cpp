#include "polygon/coverage.h"

#include <algorithm>
#include <cmath>

// By Green's theorem the score is the integral of (2 F - x) dy around the ring, where F(x, y) is
// the length of the region's part of the row y up to x: the sum of sign * max(0, x - x_side(y)).

namespace shapekit {
namespace {

/// The mean of max(0, d), as d goes steadily from `first` to `last`.
double mean_positive_part(double first, double last) {
    if (first >= 0 && last >= 0) return (first + last) / 2;
    if (first <= 0 && last <= 0) return 0;
    const double peak = first > 0 ? first : last;
    return peak * peak / (2 * std::abs(last - first));
}

}  // namespace

Coverage::Coverage(const Region& region) {
    const Bounds bounds = bounds_of(region);
    double edges = 0;
    for (const Ring& ring : region) edges += static_cast<double>(ring.size());
    origin_ = bounds.min;
    bands_.resize(1 + static_cast<std::size_t>(std::sqrt(edges)));
    band_height_ = (bounds.max.y - bounds.min.y) / static_cast<double>(bands_.size());
    for (const Ring& ring : region) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 from = ring[i] - origin_;
            const Vec2 to = ring[(i + 1) % ring.size()] - origin_;
            if (from.y == to.y) continue;
            const bool falls = to.y < from.y;
            const Side side{falls ? to : from, std::max(from.y, to.y),
                            (to.x - from.x) / (to.y - from.y), falls ? 1.0 : -1.0};
            for (std::size_t band = band_at(side.low.y); band <= band_at(side.high_y); ++band)
                bands_[band].push_back(side);
        }
    }
}

std::size_t Coverage::band_at(double y) const {
    return static_cast<std::size_t>(
        std::clamp(y / band_height_, 0.0, static_cast<double>(bands_.size() - 1)));
}

double Coverage::of_edge(Vec2 from, Vec2 to) const {
    if (from.y == to.y) return 0;
    if (from.y > to.y) return -of_edge(to, from);
    from -= origin_;
    to -= origin_;
    const double slope = (to.x - from.x) / (to.y - from.y);
    double inside = 0;
    for (std::size_t band = band_at(from.y), last = band_at(to.y); band <= last; ++band) {
        const double bottom = std::max(from.y, static_cast<double>(band) * band_height_);
        const double top = std::min(to.y, static_cast<double>(band + 1) * band_height_);
        for (const Side& side : bands_[band]) {
            const double low = side.low.y > bottom ? side.low.y : bottom;
            const double high = side.high_y < top ? side.high_y : top;
            if (low >= high) continue;
            const double apart =
                from.x + slope * (low - from.y) - side.low.x - side.slope * (low - side.low.y);
            inside += side.sign * (high - low) *
                      mean_positive_part(apart, apart + (slope - side.slope) * (high - low));
        }
    }
    return 2 * inside - (from.x + to.x) / 2 * (to.y - from.y);
}

double Coverage::of_ring(std::span<const Vec2> ring) const {
    double score = 0;
    for (std::size_t i = 0; i < ring.size(); ++i)
        score += of_edge(ring[i], ring[(i + 1) % ring.size()]);
    return score;
}

}  // namespace shapekit
