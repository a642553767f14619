#pragma once

#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/importer.h"

namespace shapekit {

/// The names that one option asks for, and those that the files have.
class NameSelector {
public:
    /// `option` is `layer`, `class_name`, `values` or `level`. It counts as used from now on.
    NameSelector(Importer& importer, ImportOption option);

    /// Whether any name was asked for.
    bool is_made() const { return !wanted_.empty(); }

    /// Notes that a thing goes by these names, such as its own and its path, and says whether one
    /// of them was asked for. Empty ones do not count.
    bool names(std::span<const std::string_view> names);
    bool names(std::initializer_list<std::string_view> all) {
        return names({all.begin(), all.end()});
    }

    /// The same, but yes to everything if no name was asked for.
    bool takes(std::initializer_list<std::string_view> all) { return !is_made() || names(all); }

    /// Call it last. Reports each name that nothing goes by, and says whether there is none.
    bool check() const;

private:
    Importer& importer_;
    std::string_view kind_;
    std::vector<std::string_view> wanted_;
    std::set<std::string, std::less<>> seen_;
};

}  // namespace shapekit
