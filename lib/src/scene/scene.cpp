#include <shapekit/scene.h>

#include <fmt/core.h>
#include <shapekit/asset.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/files.h"
#include "base/findings.h"
#include "base/limits.h"
#include "formats/format.h"
#include "formats/import_keys.h"
#include "scene/overrides.h"
#include "scene/reading.h"
#include "scene/scene_source.h"
#include "scene/start.h"

namespace shapekit {
namespace {

/// The scene that runs a level by itself. It has no name, since it is written nowhere.
Result<Document> scene_of_level(const ImportOptions& options, double scale) {
    const std::string scaling = scale == 1 ? "" : fmt::format(R"(, "scale": {})", scale);
    return Document::parse(fmt::format(R"({{"levels": [{{"file": "{}"{}{}}}]}})",
                                       References::given_name, scaling, import_entries(options)),
                           {}, {.syntax = Syntax::json});
}

Result<Document> parse_scene(FileContent&& file) {
    const std::string& name = file.name();
    const bool is_named_as_shapes = name.ends_with(".shape") || name.ends_with(".shapeb");
    if ((is_named_as_shapes || !recognised(file).info.native) && !is_scene(file.bytes(), name)) {
        return failure(error_at(Rule::unsupported, Location{name},
                                "this is a file of shapes, not a scene",
                                "name it under a scene's `shapes`, or make a scene of its bodies "
                                "with 'shapekit convert FILE -o NAME.scene.yaml'"));
    }
    return std::move(file).take_document();
}

Result<void> check_options(const CheckOptions& check) {
    const Result<Findings> tried = validate_content({}, {}, check);
    return tried ? Result<void>{} : tried.error();
}

/// Whether an error lies in what an override brought.
bool blames_override(const Findings& findings, std::span<const Override> overrides) {
    return std::ranges::any_of(findings, [&](const Finding& finding) {
        const auto brought = [&](const Override& change) {
            return label_of(change) == finding.location.file;
        };
        return finding.severity == Severity::error && std::ranges::any_of(overrides, brought);
    });
}

}  // namespace

const std::shared_ptr<const SceneData>& data_of(const Scene& scene) { return scene.data_; }

const WorldSettings& Scene::settings() const { return data_->settings; }
std::uint64_t Scene::steps() const { return data_->steps; }
std::size_t Scene::body_count() const { return data_->body_count(); }
std::size_t Scene::emitter_count() const { return data_->emitters.size(); }
const Findings& Scene::findings() const { return data_->findings; }
const std::vector<std::string>& Scene::files() const { return data_->files; }

BodySettings Scene::body(BodyId id) const {
    if (id >= body_count()) throw std::out_of_range("the scene has no such body");
    const BodyGroup& group = data_->groups[data_->group_of(id)];
    return group.body(id - group.first_id);
}

std::size_t Scene::joint_count() const { return data_->joints.size(); }
const JointSettings& Scene::joint(JointId id) const { return data_->joints.at(id); }

const EmitterSettings& Scene::emitter(BodyId id) const {
    return data_->emitters.at(id - first_emitter_id).settings;
}

Result<World> Scene::start(const RunOptions& options) const {
    return start_with(options, std::make_shared<ActionWarnings>());
}

Result<World> Scene::start_with(const RunOptions& options,
                                const std::shared_ptr<ActionWarnings>& warnings) const {
    return start_world(*data_, options, warnings);
}

struct SceneFile::Impl {
    Document document;
    std::shared_ptr<References::Store> store;
    const References::File* level = nullptr;  ///< If it is one that is run by itself.
    Findings warnings;

    /// Reads the scene under `overrides`, and gives what `use` makes of that reading.
    template <class T, class Use>
    Result<T> read(std::span<const Override> overrides, const Use& use) const {
        std::optional<Document> changed;  // Unset without overrides, which spares a copy.
        for (const Override& change : overrides) {
            Result<Document> next = with_override(changed ? *changed : document, change);
            if (!next) return next.error();
            changed = *std::move(next);
        }
        References files = references();
        SceneReading reading(changed ? *changed : document, files, ScenePurpose::run);
        read_scene(reading);
        return use(reading);
    }

    const std::string& path() const { return level != nullptr ? level->path : document.file(); }
    References references() const { return {path(), store, level}; }

    Result<Scene> finish(SceneReading& reading, std::span<const Override> overrides) const {
        check_crowding(reading);
        Findings findings = reading.take_findings();
        append(findings, warnings);
        for (Finding& finding : findings) {
            if (level == nullptr || !finding.location.file.empty()) continue;
            finding = {finding.rule, finding.severity, Location{level->path}, finding.message,
                       finding.help};
        }
        if (has_errors(findings)) {
            Error error = failure(std::move(findings));
            if (blames_override(error.findings, overrides)) error.code = Errc::invalid_argument;
            return error;
        }
        if (reading.earlier == nullptr) reading.scene.findings = std::move(findings);
        reading.scene.files = reading.references.paths();
        return Scene(std::make_shared<SceneData>(std::move(reading.scene)));
    }
};

Result<SceneFile> SceneFile::parse(std::string content, const std::string& name,
                                   const CheckOptions& check) {
    if (const Result<void> valid = check_options(check); !valid) return valid.error();
    const SceneFile blank(std::make_shared<Impl>(Impl{{}, References::make_store(check)}));
    return blank.parse_another(std::move(content), name);
}

Result<SceneFile> SceneFile::parse_another(std::string content, const std::string& name) const {
    FileContent file(content, name, limits::scene_bytes);
    const FormatInfo& format = recognised(file).info;
    const bool is_foreign = !format.native && format.many_bodies && !is_scene(content, name);
    Result<Document> document = is_foreign ? scene_of_level({}, 1) : parse_scene(std::move(file));
    if (!document) return document.error();
    return SceneFile(std::make_shared<Impl>(
        Impl{*std::move(document), impl_->store,
             is_foreign ? &References::keep(*impl_->store, name, std::move(content)) : nullptr}));
}

Result<SceneFile> SceneFile::importing(const ImportOptions& options, double scale) const {
    if (scale == 1 && import_entries(options).empty()) return *this;
    Impl changed = *impl_;
    if (impl_->level == nullptr) {
        changed.warnings = {{Rule::bad_value, Severity::warning, Location{impl_->document.file()},
                             "options for other tools' files have no effect on a scene",
                             "give them as keys, under its `levels` or `shapes`"}};
    } else if (Result<Document> document = scene_of_level(options, scale)) {
        changed.document = *std::move(document);
    } else {
        return bad_argument("the scale, the tolerance, the thickness and the grid must be finite");
    }
    return SceneFile(std::make_shared<Impl>(std::move(changed)));
}

std::uint64_t SceneFile::digest(std::span<const Override> overrides) const {
    Digest digest;
    digest.add(impl_->document.source());
    for (const Override& change : overrides) digest.add(change.key).add(change.value);
    // An override that is at fault leaves nothing more to go by.
    (void)impl_->read<void>(overrides, [&](SceneReading& reading) {
        add_inputs(digest, reading);
        return Result<void>{};
    });
    return digest.value();
}

Result<Scene> SceneFile::build(std::span<const Override> overrides) const {
    return impl_->read<Scene>(
        overrides, [&](SceneReading& reading) { return impl_->finish(reading, overrides); });
}

Result<SceneSource> source_of(const SceneFile& file, std::span<const Override> overrides) {
    const SceneFile::Impl* impl = file.impl_.get();
    Result<Document> document = impl->document;
    for (const Override& change : overrides) {
        if (document) document = with_override(*document, change);
    }
    if (!document) return document.error();
    const auto finish = [impl, changes = std::vector(overrides.begin(), overrides.end())](
                            SceneReading& reading) { return impl->finish(reading, changes); };
    return SceneSource{*std::move(document), impl->path(),       impl->level != nullptr,
                       &impl->document,      impl->references(), finish};
}

Result<Scene> load_scene(const std::string& path, const CheckOptions& check) {
    Result<std::string> content = read_file(path, limits::scene_bytes);
    if (!content) return content.error();
    const Result<SceneFile> file = SceneFile::parse(*std::move(content), path, check);
    return file ? file->build() : file.error();
}

Result<Findings> validate_scene(std::string_view content, const std::string& name,
                                const CheckOptions& check) {
    if (const Result<void> valid = check_options(check); !valid) return valid.error();
    const Result<Document> document = parse_scene({content, name, limits::scene_bytes});
    if (!document) return document.error().findings;
    References references(name, References::make_store(check));
    SceneReading reading(*document, references, ScenePurpose::validate);
    read_scene(reading);
    if (check_crowding(reading)) check_start(reading);
    check_level(reading);
    return reading.take_findings();
}

}  // namespace shapekit
