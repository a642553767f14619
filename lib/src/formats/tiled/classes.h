#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/importer.h"

namespace shapekit::tiled {

/// Keeps the names of deeply nested members from costing more than their text.
inline constexpr std::size_t longest_member_prefix = 256;

/// The custom types of the Tiled project that a file belongs to. A map leaves out each property
/// that has its class's default.
class ClassLibrary {
public:
    /// A member of a member is named as in "physics.friction".
    struct Member {
        std::string name;
        std::string value;
        std::string type;  ///< The name of its class or enum, if it has one.
    };

    /// Reads the nearest project in the folder of `file` or above it, if there is one. What is
    /// wrong with it is a warning.
    ClassLibrary(Importer& importer, std::string_view file);

    /// All of a class's values, of which the later count. None unless it may be used as `usage`,
    /// such as "object" or "property".
    std::vector<Member> defaults_of(std::string_view name, std::string_view usage) const;

    /// The name of an enum's value that is stored as a number; any other value as it is.
    std::string_view spelled(std::string_view type, std::string_view value) const;

private:
    struct Class {
        std::set<std::string, std::less<>> usages;
        std::vector<Member> members;
    };

    void read_project(const ImportedFile& file);
    void read_object_types(const ImportedFile& file);
    void add_class(Node type, Node members, std::set<std::string, std::less<>> usages);
    void expand(const Class& type, const std::string& prefix, std::vector<const Class*>& open,
                std::vector<Member>& all) const;

    Importer& importer_;
    std::map<std::string, Class, std::less<>> classes_;
    std::map<std::string, std::vector<std::string>, std::less<>> numbered_enums_;
};

/// The names of the regular files in a folder that end in one of `endings`, in order.
std::vector<std::string> files_in(const std::string& folder,
                                  std::initializer_list<std::string_view> endings);

}  // namespace shapekit::tiled
