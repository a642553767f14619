#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/function_ref.h"

namespace shapekit {

/// White space is skipped. Nothing if the text is not base64.
std::optional<std::string> decode_base64(std::string_view text);

/// Takes the next block of unpacked bytes, and says whether to go on.
using ByteSink = FunctionRef<bool(std::string_view)>;

// Each says whether it got to the end of sound data.
bool unpack_deflate(std::string_view packed, ByteSink sink);  ///< gzip or zlib.
bool unpack_zstd(std::string_view packed, ByteSink sink);

}  // namespace shapekit
