#pragma once

#include <shapekit/body.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace shapekit {

/// The names of a scene's bodies, without spelling out each of "wall#0" to "wall#999999". The text
/// of a name must outlive this.
class BodyNames {
public:
    /// False if the name is taken.
    bool add(std::string_view name, BodyId body);

    /// Names `count` bodies from `first` on, starting at "stem#0". False if any of them is taken.
    bool add_copies(std::string_view stem, BodyId first, std::uint64_t count);

    /// The same, but after the highest number that `stem` has so far; gives the first number.
    std::uint64_t add_next(std::string_view stem, BodyId first, std::uint64_t count);

    std::optional<BodyId> find(std::string_view name) const;
    bool has_copies(std::string_view stem) const { return runs_.contains(stem); }

    /// Each name as written and each stem, in order of adding.
    const std::vector<std::string_view>& written() const { return written_; }

private:
    struct Run {
        std::uint64_t count = 0;
        BodyId first = 0;
    };

    bool add_run(std::string_view stem, std::uint64_t number, Run run);

    std::unordered_map<std::string_view, BodyId> plain_;
    std::unordered_map<std::string_view, std::map<std::uint64_t, Run>> runs_;  ///< By first number.
    std::vector<std::string_view> written_;
};

}  // namespace shapekit
