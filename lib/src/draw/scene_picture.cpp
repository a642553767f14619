#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <set>

#include "base/findings.h"
#include "base/name_pattern.h"
#include "check/allowances.h"
#include "draw/draw.h"
#include "draw/figure.h"
#include "draw/framing.h"
#include "draw/joint_painter.h"
#include "draw/labels.h"
#include "draw/layout.h"
#include "draw/marks.h"
#include "draw/symbols.h"
#include "draw/terrain.h"
#include "draw/trails.h"
#include "geometry/vector.h"
#include "run/body_search.h"
#include "scene/check_level.h"

namespace shapekit {
namespace draw {
namespace {

constexpr std::size_t most_names = 40;  ///< Past this, only the first of each `repeat` is named.
constexpr std::size_t most_contacts = 6000;

/// A dot with `arrow` from it, or a ring if `arrow` is zero.
void add_contact(Picture& picture, Vec2 at, Vec2 arrow, double radius) {
    if (arrow == Vec2{}) {
        picture.add(Disc{at, radius, {colors::paper, contact_color, 0.6 * radius}});
        return;
    }
    add_arrow(picture, at, at + arrow, contact_color);
    picture.add(Disc{at, radius, {contact_color, colors::paper, 0.3 * radius}});
}

std::vector<SitedFinding> flaws_of(const Scene& scene, const CheckOptions& check) {
    std::vector<SitedFinding> flaws;
    const auto body_of = [&](BodyId id) { return scene.body(id); };
    for (auto& [fault, point, bodies] :
         level_faults(scene.settings(), scene.body_count(), body_of, check))
        flaws.push_back({{.rule = fault.rule,
                          .severity = severity_of(fault.rule, check),
                          .message = std::move(fault.message),
                          .point = point}});
    return flaws;
}

/// Draws the parts of one step on a panel, and collects the legend and notes that they need.
class ScenePainter {
public:
    ScenePainter(const Scene& scene, const World& world, Panel& panel)
        : scene_(scene), world_(world), panel_(panel) {}

    void add_ground(YAxis y_axis) {
        const WorldSettings& settings = scene_.settings();
        if (settings.view == View::map) {
            panel_.picture().add(Polyline{corners(panel_.box()), {level_ground}});
            if (std::optional<ShadedRelief> relief =
                    relief_of(settings.terrain.height_map, y_axis)) {
                notes_ += fmt::format("Darker ground is higher; contours are {:g} apart. ",
                                      relief->interval);
                panel_.add_image(std::move(relief->placed));
            }
        } else if (!settings.terrain.points.empty()) {
            add_figure(panel_, {terrain_outline(settings)}, {}, use_style(StyleId::terrain),
                       "terrain");
        }
    }

    void add_bodies(const std::vector<DrawnBody>& bodies) {
        const bool is_map = scene_.settings().view == View::map;
        std::vector<std::pair<double, BodyId>> order;
        std::size_t pieces = 0;
        for (BodyId id = 0; id < bodies.size(); ++id) {
            const BodyState state = world_.state(id);
            if (state.removed) continue;
            const double top = state.elevation + bodies[id].height;
            order.emplace_back(is_map ? top : static_cast<double>(bodies[id].style), id);
            if (!bodies[id].route.empty())
                add_stroke({StrokeId::path, bodies[id].route}, Affine::of(Pose{}));
            pieces += bodies[id].shape.pieces().size();
        }
        std::ranges::sort(order);
        panel_.expect(pieces);
        std::size_t unseen = 0;
        for (const auto& [rank, id] : order) {
            const BodyState state = world_.state(id);
            if (overlaps(bodies[id].shape.bounds(state.pose), panel_.visible())) {
                add_body(id, bodies[id], state);
            } else {
                ++unseen;
            }
        }
        if (unseen > 0)
            notes_ += fmt::format("Out of view: {}. ", counted(unseen, "body", "bodies"));
    }

    void add_joints(std::span<const DrawnJoint> joints) {
        if (joints.empty()) return;
        JointPainter painter(world_, panel_, median_size());
        if (!painter.add(joints))
            notes_ += "There are too many joints to show; --region shows those of a part. ";
        for (LegendEntry& entry : painter.legend()) entries_.push_back(std::move(entry));
    }

    void add_trails(const Trails& trails) {
        for (LegendEntry& entry : trails.add_to(panel_, world_))
            entries_.push_back(std::move(entry));
    }

    void add_particles(std::span<const Particle> particles) {
        panel_.expect(particles.size());
        const double least = particles.size() > 2000 ? 0.8 : 1.8;
        for (const Particle& particle : particles) {
            const double radius = scene_.emitter(particle.emitter).radius * panel_.scale();
            panel_.add_disc(
                {panel_.to_pixels()(particle.position), std::max(radius, least), {particle_color}});
        }
        if (particles.empty()) return;
        entries_.push_back({"particle", [](Picture& picture, Vec2 at) {
                                picture.add(Disc{at, 2.5, {particle_color}});
                            }});
    }

    void add_contacts(std::vector<ContactMarker> contacts, Labeller& labels) {
        const Bounds visible = panel_.visible();
        std::erase_if(contacts, [&](const ContactMarker& c) {
            return !overlaps(visible, {c.point, c.point});
        });
        if (contacts.size() > most_contacts) {
            notes_ += "There are too many contacts to show; --region shows those of a part. ";
            return;
        }
        const double reach =
            contacts.size() <= 30 ? 22 : std::clamp(0.45 * median_size(), 4.0, 22.0);
        std::set<bool> directed;
        for (const ContactMarker& contact : contacts) {
            const Vec2 at = panel_.to_pixels()(contact.point);
            const Vec2 arrow = panel_.to_pixels().direction(contact.normal) / panel_.scale();
            add_contact(panel_.picture(), at, reach * arrow, std::min(reach / 4.5, 3.0));
            if (contacts.size() <= 100) labels.reserve(at + reach / 2 * arrow, 5);
            directed.insert(arrow != Vec2{});
        }
        if (directed.contains(true)) {
            entries_.push_back({"contact and normal", [](Picture& picture, Vec2 at) {
                                    add_contact(picture, at - Vec2{7, 0}, {18, 0}, 3);
                                }});
        }
        if (directed.contains(false)) {
            entries_.push_back(
                {scene_.settings().view == View::map ? "standing, or in a sensor" : "in a sensor",
                 [](Picture& picture, Vec2 at) { add_contact(picture, at, {}, 3); }});
        }
    }

    void add_names(Labeller& labels) const {
        for (const auto& body : drawn_) labels.keep_clear(body.second);
        std::set<std::string_view> stems;
        for (const auto& [id, piece] : drawn_) {
            const std::string& name = world_.name(id);
            if (drawn_.size() > most_names &&
                (stems.size() == most_names || !stems.insert(stem_of(name)).second))
                continue;
            std::string text = shortened(name, 24);
            const BodyState state = world_.state(id);
            if (scene_.settings().view == View::map && std::abs(state.elevation) >= 0.005)
                text += fmt::format(" at {:.2f}", state.elevation);
            labels.add_name(text, piece, true);
        }
    }

    void add_legend(PictureLayout& layout) const {
        std::vector<LegendEntry> entries;
        entries.reserve(used_styles_.size() + entries_.size());
        for (const StyleId style : used_styles_) {
            entries.push_back(
                {std::string(style_of(style).name), [style](Picture& picture, Vec2 at) {
                     swatch({}, style_of(style).paint).add_symbol(picture, at);
                     if (style != StyleId::player) return;
                     add_arrow(picture, at - Vec2{5, 0}, at + Vec2{7, 0}, colors::ink);
                 }});
        }
        for (const StrokeId stroke : used_strokes_) entries.push_back(legend_of(stroke));
        entries.insert(entries.end(), entries_.begin(), entries_.end());
        layout.add_legend(entries);
        if (const std::string all = notes_ + panel_.note(); !all.empty()) layout.add_paragraph(all);
    }

private:
    /// Also puts the style in the legend.
    PaintStyle use_style(StyleId style) {
        used_styles_.insert(style);
        return style_of(style).paint;
    }

    /// The median span of the bodies, in pixels.
    double median_size() const {
        std::vector<double> spans;
        spans.reserve(drawn_.size());
        for (const auto& body : drawn_) spans.push_back(span_of(body.second));
        std::ranges::sort(spans);
        return spans.empty() ? 0 : spans[spans.size() / 2];
    }

    void add_stroke(MarkLine stroke, const Affine& place) {
        for (Vec2& point : stroke.points) point = panel_.to_pixels()(place(point));
        if (!is_empty(
                panel_.add_path({std::move(stroke.points), style_of(stroke.style).paint, false})))
            used_strokes_.insert(stroke.style);
    }

    void add_body(BodyId id, const DrawnBody& body, const BodyState& state) {
        const StyleId style =
            state.asleep && body.style == StyleId::dynamic ? StyleId::asleep : body.style;
        const Affine place = Affine::of(state.pose);
        const Vec2 facing = panel_.to_pixels().direction(place.x) / panel_.scale();
        const std::string name = shortened(world_.name(id), 40);
        const PaintStyle paint = use_style(style);
        Bounds largest = no_bounds;
        for (std::size_t i = 0; i < body.shape.pieces().size(); ++i) {
            const Piece& piece = body.shape.pieces()[i];
            const bool senses =
                body.markings && std::ranges::binary_search(body.markings->sensors, i);
            const Bounds drawn =
                add_figure(panel_, piece, place, senses ? use_style(StyleId::sensor) : paint, name);
            if (is_empty(drawn)) continue;
            if (span_of(drawn) >= span_of(largest)) largest = drawn;
            if (!piece.is_circle() || !body.moves || style == StyleId::player || span_of(drawn) < 8)
                continue;
            // A spoke shows how far it has turned.
            panel_.add_path({{middle_of(drawn), middle_of(drawn) + span_of(drawn) / 2 * facing},
                             {.line = paint.line},
                             false});
        }
        if (is_empty(largest)) return;
        if (body.markings) {
            for (const MarkLine& stroke : body.markings->strokes) add_stroke(stroke, place);
        }
        if (style == StyleId::player) {
            largest = panel_.pixels_of(body.shape.bounds(state.pose));
            const Vec2 middle = middle_of(largest);
            const Vec2 tip = middle + (size_of(largest).x / 2 + 10) * facing;
            add_arrow(panel_.picture(), middle, tip, colors::ink);
            largest = merged(largest, tip);
        }
        drawn_.emplace_back(id, largest);
    }

    const Scene& scene_;
    const World& world_;
    Panel& panel_;
    std::vector<std::pair<BodyId, Bounds>> drawn_;  ///< With the pixels of the largest piece.
    std::set<StyleId> used_styles_;
    std::set<StrokeId> used_strokes_;
    std::vector<LegendEntry> entries_;  ///< Besides those of the styles.
    std::string notes_;
};

}  // namespace
}  // namespace draw

Result<Drawing> draw_scene(const Scene& scene, const DrawOptions& options) {
    using namespace draw;
    Result<SceneRun> run = start_with_contacts(scene, options.run);
    if (!run) return run.error();
    Result<std::optional<PlacedImage>> decoded = placed_art(options, options.y_axis);
    if (!decoded) return decoded.error();
    std::optional<PlacedImage>& art = *decoded;

    const World& world = run->world();
    const std::uint64_t step = options.step;
    const std::vector<DrawnBody> bodies = drawn_bodies(scene);
    const std::vector<DrawnJoint> joints = drawn_joints(world);
    Framing framing(scene, bodies, world);
    const Result<std::vector<BodyId>> trailed = bodies_matching(scene, options.trails);
    if (!trailed) return trailed.error();
    const auto is_static = [&](BodyId body) { return world.type(body) == BodyType::fixed; };
    if (!trailed->empty() && std::ranges::all_of(*trailed, is_static))
        return bad_argument("the trails are of static bodies only, which leave none");
    Trails trails(*trailed, world, step, scene.settings().rate);
    const Result<void> ran = run->advance_to(step, [&](const SceneRun&) {
        trails.watch(world);
        return true;
    });
    if (!ran) return ran.error();
    trails.for_each_point([&](Vec2 point) { framing.include({point, point}); });
    const std::vector<Particle> particles = world.particles();
    framing.include(world, particles);
    std::vector<ContactMarker> contacts = contacts_of(scene, world);

    std::string detail = fmt::format(
        "step {}, {:.4g} s, {}, {}", step, static_cast<double>(step) / scene.settings().rate,
        counted(bodies.size(), "body", "bodies"), counted(contacts.size(), "contact"));
    if (!joints.empty()) detail += ", " + counted(joints.size(), "joint");
    if (!particles.empty()) detail += ", " + counted(particles.size(), "particle");
    PictureLayout layout(options.title, detail);
    const Bounds shown =
        options.region.value_or(art ? merged(framing.bounds(), art->box) : framing.bounds());
    Panel panel(layout.picture(), layout.take_for(shown), shown, options.y_axis,
                options.region ? 0 : 32);

    ScenePainter painter(scene, world, panel);
    painter.add_ground(options.y_axis);
    if (art) panel.add_image(*std::move(art));
    panel.add_grid();
    painter.add_bodies(bodies);
    painter.add_joints(joints);
    painter.add_trails(trails);
    painter.add_particles(particles);
    panel.add_dots();
    Labeller labels(panel);
    painter.add_contacts(std::move(contacts), labels);
    const std::vector<SitedFinding> flaws = flaws_of(scene, options.check);
    std::vector<const SitedFinding*> listed;
    for (std::size_t i = 0; i < std::min(flaws.size(), most_listed); ++i)
        listed.push_back(&flaws[i]);
    add_marks(panel, labels, listed);
    painter.add_names(labels);
    panel.finish(true);
    painter.add_legend(layout);
    add_list(layout, listed, flaws.size());
    return encode(std::move(layout).finish(), options.format);
}

}  // namespace shapekit
