#include "formats/sprite/image.h"

#include <webp/decode.h>

#include "base/findings.h"
#include "base/unicode.h"
#include "formats/foreign.h"

namespace shapekit {
namespace {

bool starts_as_webp(std::string_view bytes) {
    return bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP";
}

/// Also if a transfer as text has damaged the signature.
bool starts_as_png(std::string_view bytes) {
    return bytes.substr(0, 8).find("PNG") != std::string_view::npos && !is_utf8(bytes.substr(0, 4));
}

bool is_binary_named(const FileContent& file, std::string_view ending) {
    return file.is_named(ending) && (file.bytes().empty() || !file.text());
}

bool is_animated_png(std::string_view bytes) {
    using namespace std::string_view_literals;
    return bytes.substr(0, bytes.find("IDAT")).find("\0\0\0\10acTL"sv) != std::string_view::npos;
}

Result<AlphaMask> decode_alpha_webp(std::string_view bytes, const std::string& name) {
    const auto corrupt = [&] {
        return failure(error_at(Rule::corrupt, {name}, "the image is damaged or cut short",
                                "save it again as a WebP or a PNG"));
    };
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) return corrupt();
    if (features.has_animation != 0)
        return failure(error_at(Rule::unsupported, {name}, "an animated WebP is not read",
                                "export its frames as a sprite sheet"));
    AlphaMask mask{.width = static_cast<std::size_t>(features.width),
                   .height = static_cast<std::size_t>(features.height),
                   .has_alpha = features.has_alpha != 0};
    if (const Result<void> size = check_image_size(mask.width, mask.height, name); !size)
        return size.error();
    std::vector<std::uint8_t> rgba(4 * mask.width * mask.height);
    if (WebPDecodeRGBAInto(data, bytes.size(), rgba.data(), rgba.size(), 4 * features.width) ==
        nullptr)
        return corrupt();
    mask.solid.resize(rgba.size() / 4);
    for (std::size_t i = 0; i < mask.solid.size(); ++i) mask.solid[i] = rgba[4 * i + 3] / 128;
    return mask;
}

}  // namespace

bool is_png(const FileContent& file) {
    return starts_as_png(file.bytes()) ||
           (!starts_as_webp(file.bytes()) && is_binary_named(file, ".png"));
}

bool is_webp(const FileContent& file) {
    return starts_as_webp(file.bytes()) || is_binary_named(file, ".webp");
}

std::optional<AlphaMask> read_mask(Importer& importer, const ImportedFile& image) {
    const std::string name(image.path);
    const FileContent file(image.text, name);
    const Place place{image.id};
    if (image.id != 0 && !is_png(file) && !is_webp(file)) {
        importer.error(Rule::unsupported, place, "this is neither a PNG nor a WebP image",
                       "export the sheet as one of those");
        return {};
    }
    Result<AlphaMask> mask =
        (!is_png(file) && is_webp(file) ? decode_alpha_webp : decode_alpha_png)(image.text, name);
    if (!mask) {
        importer.report(mask.error().findings);
        return {};
    }
    if (!mask->has_alpha)
        importer.warn(Rule::unsupported, place,
                      "the image has no transparency, so its body is the whole rectangle",
                      "save it with an alpha channel");
    if (is_animated_png(image.text))
        importer.leave_out("animation", place, 1,
                           "its still image is read; export its frames as a sprite sheet");
    return *std::move(mask);
}

}  // namespace shapekit
