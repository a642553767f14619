#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

namespace shapekit {

/// Keeps names apart that would be equal.
class NameClaims {
public:
    /// `name`, or if that is taken the first free one of "name_2", "name_3" and so on.
    std::string claim(const std::string& name) {
        std::string free = name;
        while (!last_numbers_.try_emplace(free, 1).second)
            free = name + '_' + std::to_string(++last_numbers_[name]);
        return free;
    }

private:
    std::unordered_map<std::string, std::size_t> last_numbers_;
};

}  // namespace shapekit
