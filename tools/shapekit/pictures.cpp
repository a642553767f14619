#include "pictures.h"

#include <shapekit/text.h>

#include <array>
#include <cmath>

namespace shapekit::tool {
namespace {

/// In the order of `PictureFormat`.
constexpr std::array<std::string_view, 3> picture_endings{".svg", ".png", ".html"};

std::optional<Bounds> parse_region(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string_view word : split_at(text, ',')) {
        const std::optional<double> number = parse_number(word);
        if (!number || !(std::abs(*number) <= 1e9)) return std::nullopt;
        numbers.push_back(*number);
    }
    if (numbers.size() != 4 || numbers[0] >= numbers[2] || numbers[1] >= numbers[3])
        return std::nullopt;
    return Bounds{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

}  // namespace

std::optional<PictureFormat> picture_format_of(const std::string& path) {
    for (std::size_t i = 0; i < picture_endings.size(); ++i) {
        if (lower_case(path).ends_with(picture_endings.at(i))) return static_cast<PictureFormat>(i);
    }
    return std::nullopt;
}

void describe_region(Options& options, std::optional<Bounds>& region) {
    options.add({"--region", "X0,Y0,X1,Y1", "Show this part of the world",
                 [&region](const std::string& text) {
                     region = parse_region(text);
                     return region ? ""
                                   : quote(text) + " is not the least x and y, then the greatest";
                 }});
}

}  // namespace shapekit::tool
