#include "collide/hilbert_order.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "geometry/vector.h"

namespace shapekit {
namespace {

constexpr std::uint32_t grid_bits = 12;  ///< The curve passes through 4096 by 4096 cells.
constexpr std::uint32_t digit_bits = 4;  ///< Of each axis, taken by one look-up.

/// For an orientation (bit 0: axes swapped, bit 1: both mirrored) and a digit of x and of y: the
/// place along the curve in the low byte, and the orientation inside that cell above it.
constexpr auto curve_table = [] {
    std::array<std::uint16_t, 4 << (2 * digit_bits)> table{};
    for (std::uint32_t entry = 0; entry < table.size(); ++entry) {
        std::uint32_t orientation = entry >> (2 * digit_bits);
        std::uint32_t place = 0;
        for (std::uint32_t bit = digit_bits; bit-- > 0;) {
            std::uint32_t x = (entry >> (digit_bits + bit) & 1) ^ (orientation >> 1);
            std::uint32_t y = (entry >> bit & 1) ^ (orientation >> 1);
            if ((orientation & 1) != 0) std::swap(x, y);
            place = place << 2 | ((3 * x) ^ y);
            if (y == 0) orientation ^= 1 | x << 1;
        }
        table[entry] = static_cast<std::uint16_t>(orientation << 8 | place);
    }
    return table;
}();

std::uint32_t place_on_curve(std::uint32_t x, std::uint32_t y) {
    std::uint32_t place = 0;
    std::uint32_t entry = 0;
    for (int shift = grid_bits - digit_bits; shift >= 0; shift -= digit_bits) {
        entry = curve_table[(entry & 0x300) | (x >> shift & 15) << 4 | (y >> shift & 15)];
        place = place << 8 | (entry & 0xff);
    }
    return place;
}

struct Keyed {
    std::uint32_t key;
    std::uint32_t item;
};

void sort_by_key(std::vector<Keyed>& keyed) {
    if (keyed.size() < 64) {
        std::ranges::sort(keyed, {}, [](Keyed one) { return std::pair(one.key, one.item); });
        return;
    }
    std::vector<Keyed> sorted(keyed.size());
    for (std::uint32_t shift = 0; shift < 2 * grid_bits; shift += 8) {
        std::array<std::uint32_t, 256> next{};
        for (const Keyed& entry : keyed) ++next[entry.key >> shift & 255];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
        for (const Keyed& entry : keyed) sorted[next[entry.key >> shift & 255]++] = entry;
        keyed.swap(sorted);
    }
}

Vec2 twice_center(const Aabb& box) {
    return {double{box.min_x} + box.max_x, double{box.min_y} + box.max_y};
}

/// For boxes with finite centres.
void sort_centers(std::span<const Aabb> boxes, std::span<std::uint32_t> items) {
    Bounds bounds = no_bounds;
    for (const std::uint32_t item : items) bounds = merged(bounds, twice_center(boxes[item]));
    const double side = std::max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    if (!(side > 0)) return;

    const double scale = ((1 << grid_bits) - 0.5) / side;
    std::vector<Keyed> keyed(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        const Vec2 cell = scale * (twice_center(boxes[items[i]]) - bounds.min);
        keyed[i] = {
            place_on_curve(static_cast<std::uint32_t>(cell.x), static_cast<std::uint32_t>(cell.y)),
            items[i]};
    }
    sort_by_key(keyed);
    std::ranges::transform(keyed, items.begin(), &Keyed::item);

    // One far box crowds all the rest into a few cells, which then get a curve each.
    for (std::size_t first = 0, last = 0; first < keyed.size(); first = last) {
        while (last < keyed.size() && keyed[last].key == keyed[first].key) ++last;
        if (last - first > 8) sort_centers(boxes, items.subspan(first, last - first));
    }
}

}  // namespace

void sort_along_curve(std::span<const Aabb> boxes, std::span<std::uint32_t> items) {
    const auto rest = std::ranges::stable_partition(
        items, [&](std::uint32_t item) { return is_finite(twice_center(boxes[item])); });
    sort_centers(boxes, items.first(items.size() - rest.size()));
}

}  // namespace shapekit
