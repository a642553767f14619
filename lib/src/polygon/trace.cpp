#include "polygon/trace.h"

namespace shapekit {
namespace {

/// A cell, or a step from one to the next.
struct Square {
    std::ptrdiff_t x = 0;
    std::ptrdiff_t y = 0;

    friend bool operator==(Square, Square) = default;
    friend Square operator+(Square a, Square b) { return {a.x + b.x, a.y + b.y}; }
    Square left() const { return {-y, x}; }
    Square right() const { return {y, -x}; }
};

class Tracer {
public:
    Tracer(std::span<const std::uint8_t> cells, std::size_t width)
        : cells_(cells),
          width_(static_cast<std::ptrdiff_t>(width)),
          height_(static_cast<std::ptrdiff_t>(cells.size() / width)),
          walked_(cells.size()) {}

    std::optional<Region> run(std::size_t most_corners) && {
        Region region;
        std::size_t corners = 0;
        for (Square cell; cell.y < height_; ++cell.y) {
            for (cell.x = 0; cell.x < width_; ++cell.x) {
                if (!is_solid(cell) || is_solid(cell + east.right()) || walked_[index(cell)])
                    continue;
                corners += region.emplace_back(walk(cell, most_corners)).size();
                if (corners > most_corners) return std::nullopt;
            }
        }
        return region;
    }

private:
    static constexpr Square east{1, 0};

    std::size_t index(Square cell) const {
        return static_cast<std::size_t>(cell.y * width_ + cell.x);
    }

    bool is_solid(Square cell) const {
        return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ &&
               cells_[index(cell)] != 0;
    }

    /// Goes from cell to solid cell with the outside on the right, until it is back at `start`.
    Ring walk(Square start, std::size_t most_corners) {
        Ring ring;
        Square cell = start;
        Square heading = east;
        while (ring.size() <= most_corners) {
            if (heading == east) walked_[index(cell)] = true;
            const Square ahead = cell + heading;
            const Square across = heading + heading.right();
            if (is_solid(ahead) && !is_solid(cell + across)) {
                cell = ahead;
            } else {
                ring.push_back({static_cast<double>(cell.x + (across.x > 0 ? 1 : 0)),
                                static_cast<double>(cell.y + (across.y > 0 ? 1 : 0))});
                if (is_solid(ahead)) cell = cell + across;
                heading = is_solid(ahead) ? heading.right() : heading.left();
            }
            if (cell == start && heading == east) break;
        }
        return ring;
    }

    std::span<const std::uint8_t> cells_;
    std::ptrdiff_t width_;
    std::ptrdiff_t height_;
    std::vector<bool> walked_;  ///< By cell: whether its edge of least y is in a ring.
};

}  // namespace

std::optional<Region> trace(std::span<const std::uint8_t> cells, std::size_t width,
                            std::size_t most_corners) {
    return cells.empty() ? Region{} : Tracer(cells, width).run(most_corners);
}

}  // namespace shapekit
