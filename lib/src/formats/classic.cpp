#include <shapekit/physics_shape.h>

#include <algorithm>

#include "base/findings.h"
#include "check/shape_view.h"

namespace shapekit::classic {
namespace {

PhysicsShape to_classic(const Piece& piece, const Pose& pose) {
    const Placement placement{pose.position, {1, 1}, pose.angle};
    PhysicsShapeData data{.radius = piece.radius, .vertex_count = piece.vertices.size()};
    if (piece.is_circle()) data.center = placed({piece.center}, placement).front();
    std::ranges::copy(placed(piece.vertices, placement), data.vertices.begin());
    return {data};
}

}  // namespace

bool LoadShapeFromFile(const char* file, PhysicsCompoundShape& shape) {
    Findings ignored;
    return LoadShapeFromFile(file, shape, ignored);
}

bool LoadShapeFromFile(const char* file, PhysicsCompoundShape& shape, Findings& findings) {
    const std::string path = file == nullptr ? "" : file;
    LoadOptions options;
    options.check.max_vertices = PSHAPE_POLY_MAX_VERTS;
    const Result<Loaded> loaded = load_file(path, options);
    findings = loaded ? loaded->findings : loaded.error().findings;
    if (!loaded) {
        if (findings.empty())
            findings.push_back(
                error_at(Rule::missing_file, Location{path}, loaded.error().message));
        return false;
    }
    PhysicsCompoundShape added;
    for (const LoadedBody& body : loaded->bodies) {
        for (const Piece& piece : body.compound.pieces())
            added.push_back(to_classic(piece, body.pose));
    }
    shape.insert(shape.end(), added.begin(), added.end());
    return true;
}

Result<Compound> to_compound(const PhysicsCompoundShape& shape) {
    std::vector<Piece> pieces;
    for (const auto& [data] : shape) {
        if (data.vertex_count > data.vertices.size())
            return Error{Errc::invalid_input,
                         "a shape has more than PSHAPE_POLY_MAX_VERTS vertices"};
        const std::span vertices = std::span(data.vertices).first(data.vertex_count);
        pieces.push_back(
            {{vertices.begin(), vertices.end()}, data.center, data.radius, pieces.size()});
    }
    return Compound::from_pieces(std::move(pieces));
}

}  // namespace shapekit::classic
