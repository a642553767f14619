#pragma once

#include <algorithm>
#include <string_view>

namespace shapekit {

/// Less the spaces and tabs at both ends.
inline std::string_view without_blanks(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace shapekit
