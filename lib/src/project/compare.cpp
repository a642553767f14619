#include <shapekit/compare.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "base/files.h"
#include "base/findings.h"
#include "base/workers.h"
#include "formats/include.h"
#include "project/compare_bodies.h"
#include "project/inputs.h"
#include "world/terrain_line.h"

namespace shapekit {
namespace {

/// One of the two files.
struct ComparedFile {
    std::string path;
    std::string name;  ///< Where it is taken to be.
    FileView content;
    std::string_view format;
};

Result<ComparedFile> open_version(const std::string& path, const CompareOptions& options) {
    Result<FileView> content = view_file(path, options.reader);
    if (!content) return content.error();
    ComparedFile version{path, options.as.empty() ? input_name(path) : options.as,
                         *std::move(content)};
    const std::string_view bytes = version.content.bytes();
    version.format = is_scene(bytes, version.name) ? "scene" : format_of(bytes, version.name).name;
    return version;
}

/// A copy that lies outside its project, or outside `include`, is read as the other file is.
Result<LoadOptions> options_for(const ComparedFile& own, const ComparedFile& other,
                                Projects& projects, LoadOptions options) {
    const bool has_settings = !projects.of(own.name).file.empty();
    const Result<CheckOptions> check = projects.check_options(has_settings ? own.name : other.name);
    if (!check) return check.error();
    options.check = *check;
    if (own.format == "scene") return options;
    options.check.y_axis = check->y_axis.value_or(YAxis::up);
    const bool borrows = own.format == other.format && include_of(own.name, *check) == nullptr;
    return with_include(std::move(options), borrows ? other.name : own.name);
}

Result<Loaded> bodies_of_scene(const ComparedFile& version, const LoadOptions& options) {
    const bool is_import = version.format != "scene";
    if (!is_import && (options.scale != 1 || !options.body.empty()))
        return bad_argument(version.name +
                            " is a scene, and --scale and --body are for shape files");
    Result<SceneFile> file =
        SceneFile::parse(std::string(version.content.bytes()), version.name, options.check);
    if (file && is_import) file = file->importing(options.importing, options.scale);
    const Result<Scene> scene = file ? file->build() : file.error();
    if (!scene) return scene.error();
    Loaded loaded{.findings = scene->findings(), .files = scene->files()};
    const WorldSettings& settings = scene->settings();
    if (const Result<Compound> ground = terrain_solid(settings);
        ground && !ground->pieces().empty())
        loaded.bodies.push_back({.name = "terrain",
                                 .compound = *ground,
                                 .type = BodyType::fixed,
                                 .material = {.friction = settings.terrain.friction}});
    for (BodyId id = 0; id < scene->body_count(); ++id) {
        BodySettings body = scene->body(id);
        loaded.bodies.push_back({std::move(body.name),
                                 body.shape,
                                 0,
                                 body.pose,
                                 body.type,
                                 {body.density, body.friction, body.restitution, body.sensor,
                                  body.one_way, body.surface_velocity},
                                 std::move(body.shape_materials)});
    }
    return loaded;
}

/// An asset leaves a friction unset that is its engine's default, as a level does not.
void fill_in_friction(Loaded& loaded, std::string_view format) {
    if (format != "godot" && format != "unity") return;
    const double usual = format == "godot" ? 1 : 0.4;
    for (LoadedBody& body : loaded.bodies)
        body.material.friction = body.material.friction.value_or(usual);
}

/// Against a scene, another tool's level is read as it would run.
Result<Loaded> bodies_of(const ComparedFile& version, const ComparedFile& other,
                         const Result<LoadOptions>& options) {
    if (!options) return options.error();
    // Git gives an empty file for one that is added or deleted.
    if (version.content.bytes().empty()) return Loaded{};
    if (version.format == "scene" ||
        (other.format == "scene" && is_level(version.content.bytes(), version.name)))
        return bodies_of_scene(version, *options);
    Result<Loaded> loaded = load_content(version.content.bytes(), version.name, *options);
    if (loaded && version.format == other.format) fill_in_friction(*loaded, version.format);
    const auto is_emptiness = [](const Finding& finding) {
        return finding.rule == Rule::empty && finding.location.line == 0;
    };
    if (loaded || loaded.error().findings.size() != 1 || !is_emptiness(loaded.error().findings[0]))
        return loaded;
    Findings findings = loaded.error().findings;
    findings[0].severity = Severity::warning;
    return Loaded{.findings = std::move(findings)};
}

struct Pairing {
    std::string name;
    std::span<const LoadedBody> before;
    std::span<const LoadedBody> after;
};

std::vector<Pairing> pair_by_name(std::span<const LoadedBody> before,
                                  std::span<const LoadedBody> after) {
    if (before.size() == 1 && after.size() == 1) return {{after[0].name, before, after}};
    std::multimap<std::string_view, std::size_t> unmatched;
    for (std::size_t i = 0; i < before.size(); ++i) unmatched.emplace(before[i].name, i);
    std::vector<Pairing> pairs;
    std::vector<bool> is_matched(before.size());
    for (const LoadedBody& body : after) {
        Pairing& pair = pairs.emplace_back(Pairing{body.name, {}, {&body, 1}});
        const auto found = unmatched.lower_bound(body.name);
        if (found == unmatched.end() || found->first != body.name) continue;
        pair.before = before.subspan(found->second, 1);
        is_matched[found->second] = true;
        unmatched.erase(found);
    }
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (!is_matched[i]) pairs.push_back({before[i].name, before.subspan(i, 1), {}});
    }
    return pairs;
}

/// Both versions may name one file that is at fault.
void append_new(Findings& findings, const Findings& more) {
    const auto words = [](const Finding& each) { return to_string(each.location) + each.message; };
    std::set<std::string> said;
    for (const Finding& each : findings) said.insert(words(each));
    std::ranges::copy_if(more, std::back_inserter(findings),
                         [&](const Finding& each) { return !said.contains(words(each)); });
}

bool keep_alike(std::string_view a, std::string_view b) {
    const auto keeps_all = [](std::string_view format) {
        return format == "json" || format == "yaml" || format == "shapeb";
    };
    return a == b || (keeps_all(a) && keeps_all(b));
}

}  // namespace

std::string_view name(BodyStatus status) {
    constexpr std::array names{"same", "changed", "added", "removed"};
    return names.at(static_cast<std::size_t>(status));
}

Result<Comparison> compare_files(const std::string& old_path, const std::string& new_path,
                                 Projects& projects, const CompareOptions& options) {
    if (!(options.within.value_or(0) >= 0)) return bad_argument("within must be 0 or more");
    const Result<ComparedFile> old_file = open_version(old_path, options);
    if (!old_file) return old_file.error();
    const Result<ComparedFile> new_file = open_version(new_path, options);
    if (!new_file) return new_file.error();
    const Result<LoadOptions> load = options_for(*new_file, *old_file, projects, options.load);
    const Result<Loaded> before =
        bodies_of(*old_file, *new_file, options_for(*old_file, *new_file, projects, options.load));
    if (!before) return before.error();
    const Result<Loaded> after = bodies_of(*new_file, *old_file, load);
    if (!after) return after.error();

    std::vector<Pairing> pairs;
    if (!options.merge) {
        pairs = pair_by_name(before->bodies, after->bodies);
    } else if (!before->bodies.empty() || !after->bodies.empty()) {
        pairs = {{file_stem(new_file->name), before->bodies, after->bodies}};
    }
    Comparison result{std::vector<BodyChange>(pairs.size()), before->findings, before->files,
                      load->check.y_axis.value_or(YAxis::up)};
    append_new(result.findings, after->findings);
    result.files.insert(result.files.end(), after->files.begin(), after->files.end());
    for (const ComparedFile* file : {&*old_file, &*new_file})
        result.files.insert(result.files.end(), {file->path, projects.of(file->name).file});
    const CompareRules rules{options.within, keep_alike(old_file->format, new_file->format)};
    Workers(pairs.size() > 1 ? options.load.threads : 1).run(pairs.size(), [&](std::size_t i) {
        result.bodies[i] = compare_bodies(pairs[i].before, pairs[i].after, rules);
        result.bodies[i].name = std::move(pairs[i].name);
    });
    return result;
}

}  // namespace shapekit
