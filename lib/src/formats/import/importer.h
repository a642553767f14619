#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/figure.h"
#include "formats/reading.h"

namespace shapekit {

/// Valid shapes in a body's frame and the asset's axes. Many bodies may be given the same.
struct Cut {
    std::vector<Shape> shapes;
    std::vector<Material> materials;  ///< One for each shape.
};

/// All of a body but its shapes, in the file's own axes.
struct BodyHead {
    std::string name;  ///< Made unique, and not empty, when the body is added.
    Pose pose;
    std::optional<BodyType> type;
    Material material;
    Place place;
};

/// The text of one of an import's files, as UTF-8. It lives as long as the importer.
struct ImportedFile {
    std::uint32_t id = 0;  ///< For a `Place`; equal for all paths to one file.
    std::string_view path;
    std::string_view text;
};

enum class Overlaps : std::uint8_t {
    kept,    ///< Each figure is cut alone.
    united,  ///< Figures that overlap become one region, as in a drawing.
};

/// What the readers of other tools' formats share. A reader finds the figures and the bodies; this
/// cuts, names and counts them, and keeps the limits.
class Importer {
public:
    /// `axis` is the way that y points in the format; unset if it has no direction of its own.
    Importer(Reading& reading, std::optional<YAxis> axis);
    Importer(const Importer&) = delete;
    Importer& operator=(const Importer&) = delete;
    ~Importer();

    /// For a format whose axis shows only once it is parsed. Call it before any cut.
    void set_axis(YAxis axis);

    const ImportOptions& options() const;

    /// The file that is being read. If it is not text, reports that and gives nothing.
    std::optional<ImportedFile> main_file();

    /// The same for a compressed file, whose places are then those in the `unpacked` bytes.
    std::optional<ImportedFile> main_file(std::string unpacked);

    /// The file at `path`, relative to the one that names it at `named_at`, where a failure is
    /// reported, once. `what` is such as "tileset". Each file is read once.
    std::optional<ImportedFile> open(std::string_view path, Place named_at, std::string_view what);

    /// The file's tree, which lives as long as the importer. Null if it is reported to be no JSON.
    const Document* json(const ImportedFile& file);

    /// Counts `bytes` towards the limit on unpacked data. If that is passed, reports it and says
    /// no.
    bool may_unpack(std::size_t bytes, Place place);

    void error(Rule rule, Place place, std::string message, std::string help = {});
    void warn(Rule rule, Place place, std::string message, std::string help = {});

    /// What reading can only mend by a guess: a warning, but the rule's own severity in `validate`.
    void guess(Rule rule, Place place, std::string message, std::string help = {});

    /// Adds findings that have their locations, such as a `Document`'s.
    void report(Findings findings);

    /// Counts what is not carried over, for one warning a kind, at its first place. `what` is
    /// singular, such as "joint".
    void leave_out(std::string_view what, Place place, std::size_t count = 1,
                   std::string_view help = {});

    /// Counts what has no area by nature, such as "tile without shapes". It is told only if the
    /// file turns out to be empty.
    void passed(std::string_view what, std::size_t count = 1);

    /// Whether a limit has been passed, after which a reader should stop.
    bool is_stopped() const;

    /// The figures of one body as valid shapes. Flat and self-crossing ones are findings.
    Cut cut(std::span<const Figure> figures, Overlaps overlaps = Overlaps::kept);

    /// A body without shapes is only counted.
    void add_body(const BodyHead& head, const Cut& cut);

    /// Call last. Reports what was left out, or `empty` if there is neither a body nor an error.
    void finish();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
