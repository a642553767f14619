#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/function_ref.h"
#include "formats/import/importer.h"
#include "formats/level.h"

namespace shapekit {

struct DraftBody {
    BodyHead head;
    Cut cut;
};

/// Holds a level back until all of it is known, since layers and frictions depend on the whole.
class LevelDraft {
public:
    explicit LevelDraft(Importer& importer) : importer_(importer) {}

    BodyId add_body(const BodyHead& head, Cut cut);
    void add_joint(const JointSettings& joint, Place place) { joints_.emplace_back(joint, place); }
    void add_point(LevelPoint point) { points_.push_back(std::move(point)); }

    /// Hands each body that has shapes to `take`, which says whether it is wanted. The notes are in
    /// the file's axes.
    LevelNotes finish(FunctionRef<bool(const BodyHead&, const Cut&)> take) &&;

private:
    void add_specks();
    void split_by_layers(std::size_t body);
    std::vector<Filter> find_filters();

    Importer& importer_;
    std::vector<DraftBody> bodies_;
    std::vector<std::pair<JointSettings, Place>> joints_;
    std::vector<LevelPoint> points_;
};

/// From the importer's rules. What is out of range is left out, and counted.
LevelWorld world_of(Importer& importer);

}  // namespace shapekit
