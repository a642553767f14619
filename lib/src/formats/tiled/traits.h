#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/tiled/element.h"

namespace shapekit::tiled {

/// What a thing's class and custom properties mean to us.
struct Traits {
    std::string_view class_name;
    bool in_class = false;  ///< Whether its class, or one that it inherits, is a selected one.
    bool in_layer = false;  ///< The same for the name of its layer and its groups.
    std::map<std::string_view, std::string_view> properties;  ///< Those that are selected by.
    Material material;
    std::optional<BodyType> type;

    /// These, with `outer`'s for whatever is not set.
    Traits within(const Traits& outer) const;

    /// The same over a template's or a tile's, whose class a class of their own replaces.
    Traits over(const Traits& base) const;
};

/// The layers, classes and properties that were asked for, and those that the files have.
class Selection {
public:
    explicit Selection(Importer& importer);

    /// The traits of an element of the given class.
    Traits read(const TiledElement& element, std::string_view class_name);

    /// Reads a JSON list or map of properties, or an XML `properties` element, into `traits`.
    void read_properties(const TiledElement& properties, Traits& traits,
                         const std::string& prefix = {});

    /// Whether a layer of this name, or of this path through its groups, was asked for.
    bool names_layer(std::string_view name, const std::string& path);

    /// For a file that cannot have layers.
    void drop_layers();

    bool is_made() const { return !layers_.empty() || !classes_.empty() || !properties_.empty(); }
    bool takes(const Traits& traits) const;

    /// Reports each selector that names nothing in the files. Says whether all are known.
    bool check_names() const;

private:
    struct Wanted {
        std::string_view name;
        std::optional<std::string_view> value;

        bool matches(std::string_view seen) const;
    };
    using Names = std::set<std::string, std::less<>>;

    void note(const std::string& name, std::string_view value, Place place, Traits& traits);
    bool check_name(std::string_view kind, std::string_view name, const Names& seen) const;
    bool check_property(const Wanted& wanted) const;

    Importer& importer_;
    std::vector<std::string_view> layers_;
    std::vector<std::string_view> classes_;
    std::vector<Wanted> properties_;
    Names seen_layers_;
    Names seen_classes_;
    Names seen_properties_;
    std::map<std::string_view, Names> seen_values_;
};

}  // namespace shapekit::tiled
