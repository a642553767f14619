#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/defold/game_object.h"

namespace shapekit::defold {

/// A scale, and then a pose. Unlike matrices, these nest without shearing.
struct Placement {
    Affine3 pose;
    Vec3 scale{1, 1, 1};

    Affine3 matrix() const { return pose * Affine3::of({}, {}, scale); }

    /// `inner` first, then `outer`, as when Defold builds one collection into another.
    friend Placement operator*(const Placement& outer, const Placement& inner);
};

struct Collection {
    struct Instance {
        std::string id;
        std::shared_ptr<const GameObject> object;
        Placement root;      ///< Its own, or that of its topmost ancestor.
        Affine3 below_root;  ///< From its frame into that one's.
    };

    struct Part {
        std::string id;
        ImportedFile file;
        Placement placement;
        Place place;
    };

    std::vector<Instance> instances;
    std::vector<Part> parts;  ///< The collections within it, which are not yet read.
};

/// It lives as long as the importer.
const Collection& collection_in(const Project& project, const ImportedFile& file);

}  // namespace shapekit::defold
