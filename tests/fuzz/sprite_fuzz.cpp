#include <shapekit/asset.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "fuzz/checks.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"

// Few changes get past a PNG's checksums, so the input is also traced as bare pixels.
void shapekit::fuzz::try_input(std::string_view input) {
    try_import(input, "input.png", "png");
    (void)load_content(input, "input.png", {.importing = {.grid = Vec2{3, 2}, .origin = "center"}});
    const std::size_t width = 1 + input.size() % 37;
    std::vector<std::uint8_t> cells(input.size() / width * width);
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = input[i] % 4 != 0 ? 1 : 0;
    const Region outline = trace(cells, width, 4 * cells.size()).value_or(Region{});
    require(area_of(outline) == double(std::ranges::count(cells, 1)), "a trace is exact");
    const Region simple = simplify(outline, {.tolerance = 2, .ring_area = 0.4});
    const Region filled = region_of(simple, Winding::odd).value_or(Region{});
    require(std::abs(area_of(filled) - area_of(simple)) < 1e-6, "no edges come to cross");
}
