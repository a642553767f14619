#pragma once

#include <shapekit/joint.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "base/function_ref.h"
#include "formats/import/figure.h"
#include "formats/reading.h"

namespace shapekit {

/// Valid shapes in a body's frame and the asset's axes. Many bodies may be given the same.
struct Cut {
    std::vector<Shape> shapes;
    std::vector<Material> materials;            ///< One for each shape, in the file's axes.
    std::vector<std::optional<Layers>> layers;  ///< One for each shape, or none.
    std::vector<ShapeSource> sources;           ///< Likewise.

    void append(const Cut& other);
};

/// All of a body but its shapes, in the file's own axes.
struct BodyHead {
    std::string name;  ///< Made unique, and not empty, when the body is added.
    Pose pose;
    std::optional<BodyType> type;
    Material material;
    Place place;
    Motion motion;
    std::optional<Layers> layers;  ///< Unset: `EngineRules::layers`.
    /// False for what comes from an instance or a tile. Where one body is needed and just one is
    /// the file's own, that one is taken. Add its own first, so that they keep their names.
    bool is_own = true;
    std::optional<TileCell> cell;            ///< If it is one of a tile map.
    std::shared_ptr<const Lineage> lineage;  ///< Where there are instances; see `seeks_snags`.
};

/// How much something unpacks to. `nodes` are whatever a reader makes on the way.
struct Amount {
    std::size_t nodes = 0;
    std::size_t bodies = 0;
    std::size_t shapes = 0;
    std::size_t joints = 0;
};

/// The text of one of an import's files, as UTF-8. It lives as long as the importer.
struct ImportedFile {
    std::uint32_t id = 0;  ///< For a `Place`; equal for all paths to one file.
    std::string_view path;
    std::string_view text;
};

/// A file that another one names.
struct FileRequest {
    std::string_view path;
    Place named_at;         ///< Where a failure is reported, once.
    std::string_view what;  ///< Such as "tileset".
    /// The file from whose folder `path` starts, such as the project's. Unset: that of `named_at`.
    std::optional<std::uint32_t> beside;
    Severity if_unreadable = Severity::error;  ///< Missing or not text; `off` for an optional file.
    std::string_view help;                     ///< What to do then.
    bool as_bytes = false;  ///< Whether its `text` is to be its bytes as they are, as for an image.
};

enum class Overlaps : std::uint8_t {
    kept,    ///< Each figure is cut alone.
    united,  ///< Figures that overlap become one region, as in a drawing.
};

/// What the readers of other tools' formats share. A reader finds the figures and the bodies; this
/// cuts, names and counts them, and keeps the limits. The reader says all that it knows, in the
/// file's own units and axes, whether a level or an asset is wanted. What an asset cannot hold is
/// named in a warning from here, and `ImportOptions::solid` is seen to here.
class Importer {
public:
    /// For either end of a joint.
    static constexpr BodyId world = terrain_id;

    /// `axis` is the way that y points in the format; unset if it has no direction of its own.
    Importer(Reading& reading, std::optional<YAxis> axis);
    Importer(const Importer&) = delete;
    Importer& operator=(const Importer&) = delete;
    ~Importer();

    /// For a format whose axis shows only once it is parsed. Call it before any cut.
    void set_axis(YAxis axis);

    /// Call it before any cut.
    void set_rules(const EngineRules& rules);
    const EngineRules& rules() const;

    /// Whether a level is wanted, to be simulated, and not an asset.
    bool is_level() const;

    /// Whether the engine's gravity, units and rate are wanted, as they are for a level.
    bool wants_world() const;

    /// Whether cracks and lips are looked for, for which bodies should have their `lineage`.
    bool seeks_snags() const;

    /// Whether the bodies will be merged, so that it does not matter which shapes each has.
    bool is_for_merging() const;

    /// From the file's axes to those of a `Cut`, and back.
    Vec2 to_asset(Vec2 point) const;

    const ImportOptions& options() const;

    /// Says that an option means something for this file. Any other that is given gets a warning.
    void use(ImportOption option);

    /// The file that is being read. If it is not text, reports that and gives nothing.
    std::optional<ImportedFile> main_file();

    /// The same for a compressed file, whose places are then those in the `unpacked` bytes.
    std::optional<ImportedFile> main_file(std::string unpacked);

    /// The file at `path`, relative to the one that names it at `named_at`, where a failure is
    /// reported, once. `what` is such as "tileset". Each file is read once.
    std::optional<ImportedFile> open(std::string_view path, Place named_at, std::string_view what);

    std::optional<ImportedFile> open(const FileRequest& request);

    /// The nearest file of this name in the main file's folder or one above it, if there is one.
    std::optional<ImportedFile> find_upwards(std::string_view name);

    /// What `parse` makes of a file, made once and kept as long as the importer. It must depend on
    /// the files alone, and not on who asks, since imports share it. One that reports or counts
    /// anything is made again by each.
    template <class Parse>
    const auto& parsed(const ImportedFile& file, const Parse& parse) {
        using Value = const decltype(parse());
        const auto make = [&] { return std::shared_ptr<const void>(new Value(parse())); };
        return *static_cast<Value*>(parse_once(file.id, typeid(Value), make));
    }

    /// What `make` gives for a whole project, such as its files by their ids. It is made once for
    /// all imports, and must not use the importer.
    template <class Make>
    const auto& indexed(const std::string& folder, const Make& make) {
        using Value = const decltype(make());
        const auto boxed = [&] { return std::shared_ptr<const void>(new Value(make())); };
        return *static_cast<Value*>(index_once(folder, typeid(Value), boxed));
    }

    /// The bytes of a file that may be opened next, by its path from the working folder. Empty if
    /// it cannot be read.
    std::string_view peek(const std::string& path);

    /// The file's tree, which lives as long as the importer. Null if it is reported to be no JSON.
    const Document* json(const ImportedFile& file);

    /// Counts `bytes` towards the limit on unpacked data. If that is passed, reports it and says
    /// no.
    bool may_unpack(std::size_t bytes, Place place);

    /// Whether this much, with what has been added, is within the limits. If not, reports that.
    bool may_add(const Amount& amount, Place place);

    void error(Rule rule, Place place, std::string message, std::string help = {});
    void warn(Rule rule, Place place, std::string message, std::string help = {});

    /// What reading can only mend by a guess: a warning, but the rule's own severity in `validate`.
    void guess(Rule rule, Place place, std::string message, std::string help = {});

    /// The same with a subject, and perhaps with a `point` in the world, which pictures mark.
    void guess(Place place, Fault fault, std::optional<Vec2> point = {});

    /// Adds findings that have their locations, such as a `Document`'s.
    void report(Findings findings);

    /// Counts what is not carried over, for one warning a kind, at its first place. `what` is
    /// singular, such as "joint".
    void leave_out(std::string_view what, Place place, std::size_t count = 1,
                   std::string_view help = {});

    /// The same for what is no fault and hides no shape, such as a joint, a setting or a marker.
    /// The check of a project does not tell of it.
    void set_aside(std::string_view what, Place place, std::size_t count = 1,
                   std::string_view help = {});

    /// Counts what has no area by nature, such as "tile without shapes". It is told only if the
    /// file turns out to be empty.
    void passed(std::string_view what, std::size_t count = 1);

    /// Whether a limit has been passed, after which a reader should stop.
    bool is_stopped() const;

    /// The figures of one body as valid shapes. Flat and self-crossing ones are findings.
    Cut cut(std::span<const Figure> figures, Overlaps overlaps = Overlaps::kept);

    /// Gives a handle for joints. A body without shapes is only counted, unless a joint holds it:
    /// then a static one is the world, and one that moves is a speck that collides with nothing.
    BodyId add_body(const BodyHead& head, const Cut& cut);

    /// `a` and `b` are handles, or `world`. Angles are from the file's +x towards its +y, and like
    /// travel they count from 0 with the bodies as they are placed. The name may be empty or taken.
    void add_joint(const JointSettings& joint, Place place);

    /// A marker in the world, for a scene's `position`. An asset passes over it.
    void add_point(std::string_view name, Vec2 position);

    /// The bit in `Layers` of a group that goes by a name; 0 for an empty name, and with a warning
    /// for any after the 64th.
    std::uint64_t group_bit(std::string_view name, Place place);

    /// Call last. Reports what was left out, or `empty` if there is neither a body nor an error.
    void finish();

private:
    const void* parse_once(std::uint32_t file, std::type_index type,
                           FunctionRef<std::shared_ptr<const void>()> make);
    const void* index_once(const std::string& folder, std::type_index type,
                           FunctionRef<std::shared_ptr<const void>()> make);

    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
