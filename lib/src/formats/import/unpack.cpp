#include "formats/import/unpack.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

extern "C" {
#include <b64/cdecode.h>
}

namespace shapekit {
namespace {

constexpr std::size_t block_bytes = 1 << 14;

}  // namespace

std::optional<std::string> decode_base64(std::string_view text) {
    // libb64 passes over what it does not know, and that would shift all that follows.
    const auto is_known = [](char c) {
        return c == ' ' || c == '\t' || c == '\r' || c == '\n' ||
               (c >= '+' && c <= 'z' && base64_decode_value(c) >= 0);
    };
    const std::string_view digits = text.substr(0, text.find_last_not_of("= \t\r\n") + 1);
    if (!std::ranges::all_of(digits, is_known)) return std::nullopt;
    std::string bytes(digits.size() / 4 * 3 + 3, '\0');
    base64_decodestate state{};
    base64_init_decodestate(&state);
    bytes.resize(static_cast<std::size_t>(
        base64_decode_block(digits.data(), static_cast<int>(digits.size()), bytes.data(), &state)));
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
