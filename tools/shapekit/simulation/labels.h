#pragma once

#include <shapekit/world.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "simulation/print_buffer.h"

namespace shapekit::tool {

std::string_view name_of(EventType type);

/// Two kinds in alphabetical order, as in "prop/terrain".
std::string_view name_of(Kind a, Kind b);

/// The sides of events as one format writes them. Each name is escaped once, when first met.
class Labels {
public:
    using Escape = std::string (*)(std::string_view);

    Labels(const World& world, Escape escape) : world_(world), escape_(escape) {}

    /// Writes the name of a body, of the terrain or of an emitter's particle, and gives its kind.
    Kind write(PrintBuffer& out, BodyId id, std::uint64_t particle) {
        std::vector<Label>& labels = id < first_emitter_id ? bodies_ : others_;
        // The terrain's id is the greatest, so it wraps round to come before the emitters.
        const std::size_t index = id < first_emitter_id ? id : (id + 1) % first_emitter_id;
        if (index >= labels.size()) labels.resize(index + 1);
        Label& label = labels[index];
        if (!label.is_made) label = make(id);
        out.write(std::string_view{text_.data() + label.start, label.size});
        if (is_emitter(id)) out.write(particle, label.is_open ? "\"" : "");
        return label.kind;
    }

private:
    struct Label {
        std::size_t start = 0;
        std::uint32_t size = 0;
        Kind kind = Kind::prop;
        bool is_open = false;  ///< Whether a closing quote must follow the number.
        bool is_made = false;
    };

    Label make(BodyId id);

    const World& world_;
    Escape escape_;
    std::string text_;
    std::vector<Label> bodies_;
    std::vector<Label> others_;
};

}  // namespace shapekit::tool
