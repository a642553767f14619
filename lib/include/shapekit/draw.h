#pragma once

#include <shapekit/check.h>
#include <shapekit/compare.h>
#include <shapekit/export.h>
#include <shapekit/inspect.h>
#include <shapekit/result.h>
#include <shapekit/scene.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Pictures of shapes and scenes, and the page that plays a run, as shapekit-render(1) describes
// them. The same input gives the same bytes. How they look may change from release to release.
// Their notes and warnings call an option by the command's flag, such as --region.
//
//     Result<Scene> scene = load_scene("level.scene.yaml");
//     Result<Drawing> png = draw_scene(*scene, {.format = PictureFormat::png, .step = 90});
//     save(png->content);

namespace shapekit {

enum class PictureFormat : std::uint8_t {
    svg,
    png,
    html,  ///< A page that holds the SVG.
};

enum class BodyLayout : std::uint8_t {
    automatic,  ///< `placed` with a region or art, or if half of the bodies have a position.
    sheet,      ///< Each body in a panel of its own. It takes neither a region nor art.
    placed,     ///< All in one panel, at their poses.
};

/// An image under the shapes. Its top left corner is at the origin, and it extends to the right
/// and down the picture, whichever way y points.
struct Artwork {
    std::string png;   ///< The file's bytes.
    std::string name;  ///< The file in findings.
    double scale = 1;  ///< Units to a pixel; above 0.
};

/// Each call ignores the options that are not for it.
struct DrawOptions {
    std::string title;
    PictureFormat format = PictureFormat::svg;  ///< For pictures.
    std::optional<Bounds> region;  ///< The part of the world to show; unset: all that matters.
    std::optional<Artwork> art;    ///< For pictures.
    BodyLayout layout = BodyLayout::automatic;  ///< For shapes.

    // For scenes and their playback.
    YAxis y_axis = YAxis::up;  ///< Shapes go by their asset's.
    std::uint64_t step = 0;    ///< To draw, or to open the page at. It may be past the scene's end.
    RunOptions run;            ///< `persist_events` is always on.

    // For playback.
    std::optional<std::uint64_t> steps;  ///< To play; unset: the scene's, and on to `step`.
    std::vector<std::string> only;       ///< Globs: list only the events of these names.

    CheckOptions check;  ///< A scene's picture marks what `gap`, `lip` and `far-from-origin` find.
    /// Globs: a scene's picture shows the paths of these bodies up to `step`.
    std::vector<std::string> trails;
};

struct Drawing {
    std::string content;                ///< A whole file.
    std::vector<std::string> warnings;  ///< Options that are likely to be mistakes.
    std::vector<std::string> notes;     ///< What a playback page leaves out, to bound its size.
    std::optional<Error> stopped;       ///< Why a playback page ends early, if it does.
};

// Each of these fails with `Errc::invalid_argument` for a region that is empty or, like art,
// reaches beyond 1e9, and with `Errc::invalid_input` for art that is not a PNG.

/// The bodies as written, with each finding marked and listed. `{asset}` draws an asset that has
/// no findings. Fails with `Errc::invalid_input` if no shape can be drawn.
[[nodiscard]] SHAPEKIT_API Result<Drawing> draw_shapes(const Inspection& file,
                                                       const DrawOptions& options = {});

/// The bodies as they are now, with what was added to them and removed from them.
[[nodiscard]] SHAPEKIT_API Result<Drawing> draw_comparison(const Comparison& comparison,
                                                           const DrawOptions& options = {});

/// Runs the scene to `options.step` and draws it. Fails as the run does, and with
/// `Errc::invalid_argument` for one of `trails` that matches no body.
[[nodiscard]] SHAPEKIT_API Result<Drawing> draw_scene(const Scene& scene,
                                                      const DrawOptions& options = {});

/// Runs the scene and gives one HTML page, of less than 10 MB, that plays the run. A step that
/// fails does not fail this: the page plays up to it, and `stopped` says why.
[[nodiscard]] SHAPEKIT_API Result<Drawing> draw_playback(const Scene& scene,
                                                         const DrawOptions& options = {});

}  // namespace shapekit
