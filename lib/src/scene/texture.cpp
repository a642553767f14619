#include <shapekit/particles.h>

#include "formats/png.h"

namespace shapekit {

Result<std::string> to_png(const Occupancy& occupancy) {
    constexpr std::uint8_t full = 255;
    constexpr std::uint8_t grey = 96;
    std::vector<std::uint8_t> pixels;
    pixels.reserve(3 * occupancy.cells.size());
    for (std::size_t row = 0; row < occupancy.rows; ++row) {
        for (std::size_t column = 0; column < occupancy.columns; ++column) {
            const std::uint8_t ground = occupancy.has(column, row, Kind::terrain) ? grey : 0;
            for (const Kind kind : {Kind::particle, Kind::prop, Kind::player}) {
                pixels.push_back(occupancy.has(column, row, kind) ? full : ground);
            }
        }
    }
    return encode_rgb_png(pixels, occupancy.columns);
}

}  // namespace shapekit
