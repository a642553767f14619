#pragma once

#include <shapekit/asset.h>

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"
#include "check/allowances.h"
#include "check/survey.h"
#include "formats/content.h"
#include "formats/provenance.h"

namespace shapekit {

/// How many runs of shapes threads survey before the reader looks at the results.
inline constexpr std::size_t runs_at_once = 32;

struct LevelNotes;
struct LevelWorld;
class Review;
class SharedFiles;

/// The `ImportOptions` that mean something for some files only.
enum class ImportOption : std::uint8_t { layer, class_name, property, values, level, grid, origin };

struct ReadRequest {
    std::string_view content;
    const std::string& name;
    const CheckOptions& options;
    /// With `Keep::pieces` the file is being loaded: only its errors are findings, and the
    /// fixable ones warnings.
    Keep keep = Keep::shapes;
    std::string_view body;  ///< The one to read; empty for all.
    int threads = 1;
    ImportOptions importing;
    LevelNotes* level = nullptr;  ///< If a level is wanted: takes what an asset cannot hold.
    /// If set, the rules on whole bodies and levels apply, to lengths multiplied by this.
    std::optional<double> review_scale;
    SharedFiles* shared = nullptr;  ///< What other imports have read; may be null.
    bool is_project_check = false;  ///< Whether `include` or `--all` has the file validated.
    bool is_for_merging = false;    ///< Whether all the bodies will become one.
    LevelWorld* world = nullptr;    ///< If an asset is wanted with its level's gravity and units.
};

/// A shape that has something to repair.
struct Verdict {
    std::size_t body = 0;
    std::size_t shape = 0;
    Extent extent;
    RuleSet fixable;  ///< Without what is silenced, unless the file is being loaded.
    Shape written;
};

/// One pass over one file. A format's reader hands it the bodies, and it judges them.
class Reading {
public:
    explicit Reading(const ReadRequest& request);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading();

    const ReadRequest& request() const { return request_; }
    const FileContent& file() const { return file_; }
    bool is_loading() const { return request_.keep == Keep::pieces; }
    const Standard& standard() const { return standard_; }

    /// Decodes the content. If it is not text, reports that and gives nothing.
    std::optional<std::string_view> decode();

    /// Names the text that extents refer to, which must outlive this.
    void use_text(std::string_view text);

    /// The text, or for a binary file just the name.
    const Source& source() const { return source_; }

    /// What the file says of itself. Call it before any survey.
    void record(std::optional<YAxis> y_axis, std::optional<int> max_vertices);

    /// Keeps rules out of the findings that the file gives no ground to judge by.
    void ignore(RuleSet rules) { ignored_.add(rules); }

    /// Keeps the shape at `extent` from being repaired: it may not be what its author meant.
    void doubt(Extent extent) { doubted_.insert(extent.begin); }

    Survey new_survey() const { return {standard_, review_ ? Keep::shapes : request_.keep}; }

    /// Whether the body of this name is to be read. Ask once for each body of the file.
    bool wants(std::string_view body);

    /// Takes a body whose shapes are in `runs`. `incomplete` says that some could not be read.
    void add_body(AssetBody body, std::span<Survey> runs, Extent extent = {},
                  bool incomplete = false, const Provenance* provenance = nullptr);

    /// Applies the rules on whole bodies and levels, if that is asked for and not yet done.
    void review();

    /// An error at `extent`, or in the file as a whole if that is empty.
    Finding finding_at(Extent extent, Fault fault) const;

    /// Adds a finding at the severity that the options and the comments at `extent` give it.
    /// Says whether it is reported.
    bool report(Finding finding, Extent extent = {});

    /// An error in the file as a whole.
    void report(Rule rule, std::string message, std::string help = {});

    /// Reports that the file has too many shapes or bodies, in place of any other finding.
    void refuse_count(std::size_t limit, std::string_view things);

    /// Call when the reader is done. Puts the findings in order.
    void finish();

    Asset asset;
    std::vector<std::vector<Piece>> pieces;  ///< When loading: each body's, in place of its shapes.
    Findings findings;
    std::vector<Verdict> verdicts;   ///< In order of body and shape.
    std::vector<std::string> files;  ///< The others that were read.
    std::set<ImportOption> used_options;
    /// The file's one body of its own, if all the others are from instances and tiles.
    std::string own_body;

    /// If set, hears of each finding that is about one shape.
    std::function<void(const Finding&, std::size_t body, std::size_t shape)> on_shape_finding;

    /// Set while an import's files are open: an error in one of them.
    std::function<Finding(Rule, Place)> finding_in_import;

private:
    void flag_copies(std::span<const Survey> runs, std::vector<Flagged>& flagged) const;
    void judge(std::string_view body, Flagged flagged, const Provenance* provenance);

    /// Reports a fault at `place`, unless it has been reported there, or else at `extent`.
    bool report_shape(Fault fault, Extent extent, std::optional<Place> place);

    ReadRequest request_;
    FileContent file_;
    Standard standard_;
    Source source_;
    Allowances allowances_;
    std::unique_ptr<Review> review_;
    std::set<std::string> said_in_imports_;
    RuleSet ignored_;
    std::set<std::uint32_t> doubted_;
    std::size_t bodies_ = 0;            ///< Taken so far.
    std::vector<std::string> skipped_;  ///< The first of the bodies that were not wanted.
};

}  // namespace shapekit
