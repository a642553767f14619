#include "formats/import/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <cstdint>
#include <memory>

namespace shapekit {
namespace {

constexpr std::size_t block_bytes = 1 << 14;

int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+') return 62;
    return c == '/' ? 63 : -1;
}

}  // namespace

std::optional<std::string> decode_base64(std::string_view text) {
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    std::uint32_t held = 0;
    int bits = 0;
    bool padded = false;
    for (const char c : text) {
        if (c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
        if (c == '=') {
            padded = true;
            continue;
        }
        const int digit = base64_digit(c);
        if (digit < 0 || padded) return {};
        held = held << 6 | static_cast<std::uint32_t>(digit);
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        bytes += static_cast<char>(held >> bits & 0xFF);
    }
    return bytes;
}

bool unpack_deflate(std::string_view packed, ByteSink sink) {
    constexpr int either_header = 32;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + either_header) != Z_OK) return false;
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    std::string block(block_bytes, '\0');
    int status = Z_OK;
    while (status == Z_OK) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block_bytes;
        status = inflate(&stream, Z_NO_FLUSH);
        if (!sink({block.data(), block_bytes - stream.avail_out})) return false;
    }
    return status == Z_STREAM_END;
}

bool unpack_zstd(std::string_view packed, ByteSink sink) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    if (!context) return false;
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    std::string block(block_bytes, '\0');
    while (true) {
        ZSTD_outBuffer output{block.data(), block.size(), 0};
        const std::size_t left = ZSTD_decompressStream(context.get(), &output, &input);
        if (ZSTD_isError(left) != 0 || !sink({block.data(), output.pos})) return false;
        if (input.pos == input.size && (left == 0 || output.pos < output.size)) return left == 0;
    }
}

}  // namespace shapekit
