#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/import/custom_physics.h"
#include "formats/import/name_selector.h"
#include "formats/tiled/classes.h"
#include "formats/tiled/element.h"

namespace shapekit::tiled {

/// What a thing's class and custom properties mean to us.
struct Traits {
    std::string_view class_name;
    bool in_class = false;  ///< Whether its class, or one that it inherits, is a selected one.
    bool in_layer = false;  ///< The same for the name of its layer and its groups.
    std::map<std::string_view, std::string_view> properties;  ///< Those that are selected by.
    CustomPhysics physics;
    const Traits* class_defaults = nullptr;
    std::vector<const Traits*> member_defaults;  ///< Of its properties whose values are of classes.

    /// These, with `outer`'s for whatever is not set.
    Traits within(const Traits& outer) const;

    /// The same over a template's or a tile's, whose class a class of their own replaces.
    Traits over(const Traits& base) const;

    /// These, with the defaults for whatever neither they nor what they are `over` have set.
    Traits completed() const;
};

/// The layers, classes and properties that were asked for, and those that the files have.
class Selection {
public:
    /// `file` is the path of the one that is being read.
    Selection(Importer& importer, std::string_view file);

    /// The traits of an element of the given class. `usage` is such as "object" or "layer".
    Traits read(const TiledElement& element, std::string_view class_name, std::string_view usage);

    /// Those of a map, whose class and properties select nothing.
    CustomPhysics read_physics(const TiledElement& map);

    /// Reads a JSON list or map of properties, or an XML `properties` element, into `traits`.
    void read_properties(const TiledElement& properties, Traits& traits,
                         const std::string& prefix = {});

    /// Whether a layer of this name, or of this path through its groups, was asked for.
    bool names_layer(std::string_view name, const std::string& path);

    /// For a file that cannot have layers.
    void drop_layers();

    bool is_made() const { return by_layer_ || classes_.is_made() || !properties_.empty(); }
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

    /// What the project gives a class.
    struct Defaults {
        std::vector<ClassLibrary::Member> members;  ///< They hold the text of `traits`.
        Traits traits;
    };

    const ClassLibrary& library();
    const Traits* defaults_of(std::string_view class_name, std::string_view usage,
                              const std::string& prefix, Place place);
    void note(const std::string& name, std::string_view value, std::string_view type, Place place,
              Traits& traits);
    bool check_property(const Wanted& wanted) const;

    Importer& importer_;
    std::string_view file_;
    std::optional<ClassLibrary> library_;  ///< Once a class is used.
    std::map<std::tuple<std::string_view, std::string_view, std::string>, Defaults> defaults_;
    NameSelector layers_;
    NameSelector classes_;
    bool by_layer_;
    std::vector<Wanted> properties_;
    Names seen_properties_;
    std::map<std::string_view, Names> seen_values_;
};

}  // namespace shapekit::tiled
