#pragma once

#include <shapekit/result.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// An image's brightness as stored, with no gamma applied.
struct GreyImage {
    static constexpr std::uint16_t white = 0xffff;

    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint16_t> levels;  ///< Row after row, from the top.
};

/// Fails with one `limit` finding in `name` if an image has too many pixels.
Result<void> check_image_size(std::size_t width, std::size_t height, const std::string& name);

/// Any PNG: colours count by the mean of their channels, and alpha not at all. Fails with one
/// `corrupt` or `limit` finding in `name`.
Result<GreyImage> decode_grey_png(std::string_view bytes, const std::string& name);

/// Which pixels have an alpha of half or more.
struct AlphaMask {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint8_t> solid;  ///< Row after row, from the top.
    bool has_alpha = false;           ///< A channel, or transparent colours.
};

/// Any PNG. Fails as `decode_grey_png` does.
Result<AlphaMask> decode_alpha_png(std::string_view bytes, const std::string& name);

struct ColorImage {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint8_t> pixels;  ///< Red, green, blue and alpha; row after row, from the top.
};

/// Any PNG. Fails as `decode_grey_png` does.
Result<ColorImage> decode_color_png(std::string_view bytes, const std::string& name);

Result<std::string> encode_color_png(const ColorImage& image);

/// A PNG of red, green and blue bytes, row after row from the top.
Result<std::string> encode_rgb_png(std::span<const std::uint8_t> pixels, std::size_t width);

}  // namespace shapekit
