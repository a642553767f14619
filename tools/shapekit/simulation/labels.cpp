#include "simulation/labels.h"

#include <algorithm>
#include <array>

namespace shapekit::tool {

std::string_view name_of(EventType type) {
    static constexpr auto names = std::to_array<std::string_view>({"begin", "persist", "end"});
    return names.at(static_cast<std::size_t>(type));
}

std::string_view name_of(Kind a, Kind b) {
    // By the later kind, then the earlier.
    static constexpr auto names = std::to_array<std::string_view>(
        {"particle/particle", "particle/player", "player/player", "particle/prop", "player/prop",
         "prop/prop", "particle/terrain", "player/terrain", "prop/terrain", "terrain/terrain"});
    const auto later = static_cast<std::size_t>(std::max(a, b));
    return names.at(later * (later + 1) / 2 + static_cast<std::size_t>(std::min(a, b)));
}

Labels::Label Labels::make(BodyId id) {
    std::string text = escape_(is_emitter(id) ? world_.name(id) + '#' : world_.name(id));
    const bool is_open = is_emitter(id) && text.ends_with('"');
    if (is_open) text.pop_back();
    const Label label{text_.size(), static_cast<std::uint32_t>(text.size()), world_.kind(id),
                      is_open, true};
    text_ += text;
    return label;
}

}  // namespace shapekit::tool
