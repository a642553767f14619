#include "formats/png.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "base/findings.h"
#include "base/limits.h"

namespace shapekit {
namespace {

/// Owns libpng's state for reading or writing one image, and turns its errors into `false`.
class Codec {
public:
    enum class Mode : std::uint8_t { read, write };

    explicit Codec(Mode mode)
        : mode_(mode),
          png_((mode == Mode::read ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
          info_(png_create_info_struct(png_)) {
        // The limit is on pixels, whatever the shape.
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    ~Codec() {
        if (mode_ == Mode::read) png_destroy_read_struct(&png_, &info_, nullptr);
        if (mode_ == Mode::write) png_destroy_write_struct(&png_, &info_);
    }

    /// libpng leaves `work` by longjmp, so it must hold nothing that needs destroying.
    template <class Work>
    bool attempt(const Work& work) {
        if (info_ == nullptr) return false;
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng reports errors so.
        if (setjmp(png_jmpbuf(png_)) != 0) return false;
        work(png_, info_);
        return true;
    }

    const std::string& error() const { return error_; }

private:
    static void on_error(png_structp png, png_const_charp message) {
        static_cast<Codec*>(png_get_error_ptr(png))->error_ = message;
        png_longjmp(png, 1);
    }

    /// Damage to a comment does no harm, but a damaged list of transparent colours would pass for
    /// none.
    static void on_warning(png_structp png, png_const_charp message) {
        if (std::string_view(message).starts_with("tRNS: CRC")) on_error(png, message);
    }

    std::string error_ = "out of memory";
    Mode mode_;
    png_structp png_;
    png_infop info_;
};

void read_bytes(png_structp png, png_bytep out, std::size_t size) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > rest.size()) png_error(png, "it is cut short");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(out), size));
}

void write_bytes(png_structp png, png_bytep bytes, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(bytes, bytes + size);
}

void flush_nothing(png_structp /*png*/) {}

/// From big-endian samples, `channels` to a pixel.
std::vector<std::uint16_t> mean_levels(std::span<const png_byte> samples, std::size_t channels) {
    std::vector<std::uint16_t> levels(samples.size() / (2 * channels));
    std::size_t at = 0;
    for (std::uint16_t& level : levels) {
        std::size_t sum = 0;
        for (std::size_t i = 0; i < channels; ++i, at += 2)
            sum += samples[at] * 256U + samples[at + 1];
        level = static_cast<std::uint16_t>(sum / channels);
    }
    return levels;
}

/// Checks the header, and has `read` fill in an image of that size. `read` is for `Codec::attempt`.
template <class Image, class Read>
Result<Image> decode_png(std::string_view bytes, const std::string& name, const Read& read) {
    Codec codec(Codec::Mode::read);
    const auto corrupt = [&] {
        return failure(error_at(Rule::corrupt, {name}, "the image cannot be read: " + codec.error(),
                                "save it again as a PNG"));
    };
    Image image;
    const bool has_header = codec.attempt([&](png_structp png, png_infop info) {
        png_set_read_fn(png, &bytes, read_bytes);
        // Skips all but the picture, since compressed text could unpack to gigabytes.
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_WARN_DISCARD);
        png_read_info(png, info);
        image = {png_get_image_width(png, info), png_get_image_height(png, info)};
    });
    if (!has_header) return corrupt();
    if (const Result<void> size = check_image_size(image.width, image.height, name); !size)
        return size.error();
    // Deflate packs at most 1032 to 1, so a false header need not cost any memory.
    if (image.width * image.height / 8 > 1032 * bytes.size()) {
        return failure(error_at(Rule::corrupt, {name}, "the image is cut short"));
    }
    if (!codec.attempt([&](png_structp png, png_infop info) { read(png, info, image); }))
        return corrupt();
    return image;
}

/// Reads all the pixels, under the transforms that are set. It is for `Codec::attempt`.
void read_samples(png_structp png, png_infop info, std::vector<png_byte>& samples) {
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const std::size_t height = png_get_image_height(png, info);
    const std::size_t row_bytes = png_get_rowbytes(png, info);
    samples.resize(row_bytes * height);
    for (std::size_t row = 0; row < passes * height; ++row)
        png_read_row(png, &samples[row % height * row_bytes], nullptr);
    png_read_end(png, nullptr);
}

Result<std::string> encode_png(std::span<const std::uint8_t> pixels, std::size_t width,
                               std::size_t channels) {
    Codec codec(Codec::Mode::write);
    std::string bytes;
    const std::size_t height = width == 0 ? 0 : pixels.size() / (channels * width);
    const bool is_written = codec.attempt([&](png_structp png, png_infop info) {
        png_set_write_fn(png, &bytes, write_bytes, flush_nothing);
        png_set_IHDR(png, info, static_cast<png_uint_32>(width), static_cast<png_uint_32>(height),
                     8, channels == 4 ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_write_info(png, info);
        for (std::size_t row = 0; row < height; ++row)
            png_write_row(png, &pixels[channels * width * row]);
        png_write_end(png, nullptr);
    });
    if (!is_written) return Error{Errc::invalid_argument, "cannot make a PNG: " + codec.error()};
    return bytes;
}

}  // namespace

Result<void> check_image_size(std::size_t width, std::size_t height, const std::string& name) {
    if (width * height <= limits::cells) return {};
    return failure(error_at(
        Rule::limit, {name},
        fmt::format("the image is {} by {}, over the limit of 2^26 pixels", width, height)));
}

Result<AlphaMask> decode_alpha_png(std::string_view bytes, const std::string& name) {
    std::vector<png_byte> row;
    const auto read = [&](png_structp png, png_infop info, AlphaMask& mask) {
        mask.solid.resize(mask.width * mask.height);
        png_set_expand(png);
        png_set_strip_16(png);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        const std::size_t channels = png_get_channels(png, info);
        mask.has_alpha = channels % 2 == 0;
        row.resize(png_get_rowbytes(png, info));
        for (std::size_t i = 0; i < passes * mask.height; ++i) {
            // A pass leaves the pixels of the others as they are here: clear.
            std::ranges::fill(row, 0);
            png_read_row(png, row.data(), nullptr);
            const auto solid = std::span(mask.solid).subspan(i % mask.height * mask.width);
            for (std::size_t x = 0; x < mask.width; ++x)
                solid[x] |= mask.has_alpha ? row[(x + 1) * channels - 1] / 128 : 1;
        }
        png_read_end(png, nullptr);
    };
    return decode_png<AlphaMask>(bytes, name, read);
}

Result<GreyImage> decode_grey_png(std::string_view bytes, const std::string& name) {
    std::vector<png_byte> samples;
    const auto read = [&](png_structp png, png_infop info, GreyImage& image) {
        png_set_expand_16(png);
        png_set_strip_alpha(png);
        read_samples(png, info, samples);
        image.levels = mean_levels(samples, png_get_channels(png, info));
    };
    return decode_png<GreyImage>(bytes, name, read);
}

Result<ColorImage> decode_color_png(std::string_view bytes, const std::string& name) {
    const auto read = [](png_structp png, png_infop info, ColorImage& image) {
        png_set_expand(png);
        png_set_strip_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
        read_samples(png, info, image.pixels);
    };
    return decode_png<ColorImage>(bytes, name, read);
}

Result<std::string> encode_color_png(const ColorImage& image) {
    return encode_png(image.pixels, image.width, 4);
}

Result<std::string> encode_rgb_png(std::span<const std::uint8_t> pixels, std::size_t width) {
    return encode_png(pixels, width, 3);
}

}  // namespace shapekit
