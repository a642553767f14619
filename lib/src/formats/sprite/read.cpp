#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "base/files.h"
#include "formats/foreign.h"
#include "formats/sprite/frames.h"
#include "formats/sprite/image.h"

// An image as one sprite, or as a grid of them.

namespace shapekit {
namespace {

SpriteFrame untrimmed_frame(std::string name, const SheetArea& area) {
    return {.name = std::move(name),
            .area = area,
            .size = {static_cast<double>(area.width), static_cast<double>(area.height)}};
}

/// Frames are numbered from 0, row after row, as engines do. Clear ones keep their numbers.
std::vector<SpriteFrame> grid_frames(Importer& importer, const AlphaMask& sheet, Vec2 grid,
                                     const std::string& stem) {
    const auto width = static_cast<std::size_t>(grid.x);
    const auto height = static_cast<std::size_t>(grid.y);
    const std::size_t columns = sheet.width / width;
    const std::size_t rows = sheet.height / height;
    const std::string misfit = fmt::format("the image is {} by {}, and the grid {}x{}", sheet.width,
                                           sheet.height, width, height);
    if (columns == 0 || rows == 0) {
        importer.error(Rule::bad_value, {}, misfit + ", so no frame fits",
                       "give the size of one frame, in pixels");
        return {};
    }
    std::vector<bool> is_solid(columns * rows);
    std::size_t outside = 0;
    for (std::size_t y = 0; y < sheet.height; ++y) {
        for (std::size_t x = 0; x < sheet.width; ++x) {
            if (sheet.solid[y * sheet.width + x] == 0) continue;
            if (x < columns * width && y < rows * height) {
                is_solid[y / height * columns + x / width] = true;
            } else {
                ++outside;
            }
        }
    }
    if (outside > 0)
        importer.warn(Rule::bad_value, {},
                      fmt::format("{}, which leaves out {} at the right or the bottom", misfit,
                                  counted(outside, "solid pixel")),
                      "give the size of one frame with its padding, or use the sheet's atlas");
    const auto count = static_cast<std::size_t>(std::count(is_solid.begin(), is_solid.end(), true));
    importer.passed("clear frame", is_solid.size() - count);
    std::vector<SpriteFrame> frames;
    if (!importer.may_add({.bodies = count}, {})) return frames;
    for (std::size_t i = 0; i < is_solid.size(); ++i) {
        if (!is_solid[i]) continue;
        frames.push_back(
            untrimmed_frame(fmt::format("{}_{}", stem, i),
                            {i % columns * width, i / columns * height, width, height}));
    }
    return frames;
}

}  // namespace

void read_sprite(Reading& reading) {
    Importer importer(reading, YAxis::down);
    importer.use(ImportOption::grid);
    importer.use(ImportOption::origin);
    const ReadRequest& request = reading.request();
    if (const std::optional<AlphaMask> sheet =
            read_mask(importer, {0, request.name, request.content})) {
        const std::optional<Vec2> grid = importer.options().grid;
        add_frames(importer, *sheet,
                   grid ? grid_frames(importer, *sheet, *grid, file_stem(request.name))
                        : std::vector{untrimmed_frame({}, {0, 0, sheet->width, sheet->height})});
    }
    importer.finish();
}

}  // namespace shapekit
