#pragma once

#include <shapekit/check.h>
#include <shapekit/compound.h>
#include <shapekit/export.h>
#include <shapekit/material.h>
#include <shapekit/result.h>
#include <shapekit/shape.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shapekit {

/// A named compound, as written.
struct AssetBody {
    std::string name;
    std::vector<Shape> shapes;
    Pose pose;
    std::optional<BodyType> type;
    Material material;                      ///< Of all its shapes.
    std::vector<Material> shape_materials;  ///< Over `material`: none, or one for each shape.

    friend bool operator==(const AssetBody&, const AssetBody&) = default;
};

/// The content of a shape file of any format.
struct Asset {
    std::vector<AssetBody> bodies;
    YAxis y_axis = YAxis::up;
    int max_vertices = default_max_vertices;
    int version = 1;  ///< Of shapekit's own formats. 2 adds `one_way` and `surface_velocity`.

    friend bool operator==(const Asset&, const Asset&) = default;
};

/// One shape format. Its texts last as long as the program.
struct FormatInfo {
    std::string_view name;       ///< Such as "shapeb".
    std::string_view extension;  ///< Such as ".shape.json".
    std::string_view summary;    ///< A few words on what it is.
    bool many_bodies = false;    ///< Whether a file can hold more than one.
    bool native = false;         ///< Whether it is shapekit's own, and keeps shapes as written.
    bool readable = false;
    bool writable = false;
    std::string_view other_extensions;  ///< That its files also have, such as ".tsx .tmj".
};

/// Every shape format.
[[nodiscard]] SHAPEKIT_API std::vector<FormatInfo> formats();

/// The format that a file would be read as. Its `name` counts only where the content is too damaged
/// to say. What is of no other format is taken for shapekit's own JSON, YAML or text.
[[nodiscard]] SHAPEKIT_API FormatInfo format_of(std::string_view content,
                                                std::string_view name = {});

/// How to read the files of other tools. Lengths are in the file's own units, before any scale.
struct ImportOptions {
    /// How far a curve or a traced outline may move; 0 traces pixel edges exactly. Unset: enough to
    /// keep a body's area within 0.5%, or 1% for an image.
    std::optional<double> tolerance;
    /// Above 0, lines, chains and unfilled strokes become pieces this wide, and are not left out.
    double thickness = 0;

    // In a Tiled map, what is taken must match one entry of each list that is not empty. A tile
    // that is selected so, and has no shapes, is its whole cell.
    std::vector<std::string> layers;
    std::vector<std::string> classes;
    std::vector<std::string> properties;  ///< Each "NAME" or "NAME=VALUE".

    std::vector<std::string> values;  ///< LDtk: the IntGrid values to take, by number or name.
    std::string level;                ///< LDtk: the one level to take, in its own pixels.
    bool solid = false;               ///< Whether to leave sensors out.

    /// Cuts an image into frames of this many pixels, a body each.
    std::optional<Vec2> grid;
    /// Where each frame's origin is: "center", "bottom", "pivot" or "X,Y". Empty: its top left.
    std::string origin;
};

struct LoadOptions {
    /// A file that records the opposite of a `check.y_axis` that is set has its y negated.
    CheckOptions check;
    std::string body;    ///< The one body to take; empty for all.
    double scale = 1;    ///< Multiplies every length and position; above 0.
    std::string format;  ///< A format's name; empty to go by the content.
    int threads = 1;     ///< At most this many; 0 is one a core. Results do not change.
    ImportOptions importing;
    bool has_scale = false;  ///< Whether a `scale` of 1 also takes the place of an `Include`'s.
};

/// A body that is ready to collide.
struct LoadedBody {
    std::string name;
    Compound compound;            ///< Without the pose.
    std::size_t shape_count = 0;  ///< As written; repair may make several pieces of one.
    Pose pose;
    std::optional<BodyType> type;
    Material material;
    std::vector<Material> shape_materials;  ///< None, or one for each `Piece::shape`.
};

struct Loaded {
    std::vector<LoadedBody> bodies;  ///< At least one.
    Findings findings;               ///< What was repaired or left out, as warnings.
    std::vector<std::string> files;  ///< The others that were read, such as a map's tilesets.
};

/// Reads a shape file of any format and repairs in memory what can be repaired. Any other error
/// fails with `Errc::invalid_input` and the findings; a file that cannot be read with `Errc::io`;
/// an option that is out of range with `Errc::invalid_argument`.
[[nodiscard]] SHAPEKIT_API Result<Loaded> load_file(const std::string& path,
                                                    const LoadOptions& options = {});

/// The same for a file's `content`, text or binary. `name` is the file in the findings, and
/// `.shape` text takes its body's name from it.
[[nodiscard]] SHAPEKIT_API Result<Loaded> load_content(std::string_view content,
                                                       const std::string& name,
                                                       const LoadOptions& options = {});

/// Whether `read_asset` mends what can be mended without guessing.
enum class Repair : std::uint8_t { none, fixable };

struct CheckedAsset {
    Asset asset;
    Findings findings;               ///< Warnings, and as warnings the errors that were repaired.
    std::vector<std::string> files;  ///< The others that were read, such as a map's tilesets.
};

/// A file's shapes as written, or with what is fixable repaired. Fails with `Errc::invalid_input`
/// and all the findings if an error is left.
[[nodiscard]] SHAPEKIT_API Result<CheckedAsset> read_asset(std::string_view content,
                                                           const std::string& name,
                                                           const LoadOptions& options = {},
                                                           Repair repair = Repair::none);

/// How many of each kind of thing, such as "pose" or "material", were not carried over.
using LeftOut = std::map<std::string, std::size_t>;

struct Written {
    std::string content;
    LeftOut left_out;
};

/// A file of the named format. In a native one every number reads back exactly, and shapes are
/// written faults and all. Fails with `Errc::invalid_argument` for a format that is not written or
/// an asset that it cannot hold, and with `Errc::invalid_input` if the file would pass a limit.
[[nodiscard]] SHAPEKIT_API Result<Written> write_asset(const Asset& asset, std::string_view format);

struct Merged {
    Asset asset;
    LeftOut left_out;  ///< Types and materials that the bodies do not all share.
};

/// One body called `name` that covers what the bodies cover at their poses. Boxes and polygons are
/// united and cut afresh, so their seams go; circles stay circles. Fails with
/// `Errc::invalid_input` if a shape has an error that cannot be repaired, and with
/// `Errc::invalid_argument` for a pose out of range or the wrong number of shape materials.
[[nodiscard]] SHAPEKIT_API Result<Merged> merge_bodies(const Asset& asset, std::string name);

}  // namespace shapekit
