#include "formats/import/importer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/files.h"
#include "base/findings.h"
#include "base/unicode.h"
#include "check/box2d_limits.h"
#include "check/snags.h"
#include "formats/import/cutter.h"
#include "formats/import/import_files.h"
#include "formats/import/level_draft.h"
#include "formats/import/losses.h"
#include "formats/import/omissions.h"
#include "formats/materials.h"
#include "formats/name_claims.h"

namespace shapekit {
namespace {

constexpr std::size_t most_nodes = 10'000'000;

std::string as_utf8(std::string_view text) {
    std::string valid;
    for (; !text.empty(); text.remove_prefix(first_character(text).size))
        append_utf8(valid, first_character(text).code);
    return valid;
}

/// Says whether it had to change anything.
bool bring_into_range(Material& material) {
    if (is_valid(material)) return false;
    for (std::optional<double>* value :
         {&material.density, &material.friction, &material.restitution}) {
        if (*value && !std::isfinite(**value)) value->reset();
        if (*value) *value = std::max(**value, 0.0);
    }
    for (std::optional<Vec2>* vector : {&material.one_way, &material.surface_velocity}) {
        if (*vector && !is_valid(Pose{**vector})) vector->reset();
    }
    if (material.restitution) material.restitution = std::min(*material.restitution, 1.0);
    return true;
}

/// Gives the body the material of its shapes, if they all have the same.
void share_material(AssetBody& body) {
    if (std::ranges::adjacent_find(body.shape_materials, std::not_equal_to{}) !=
        body.shape_materials.end())
        return;
    body.material = material_of(body, 0);
    body.shape_materials = {};
}

/// `cut` without the shapes that are sensors in a body of this material.
Cut solid_part(const Cut& cut, const Material& body) {
    Cut solid;
    for (std::size_t i = 0; i < cut.shapes.size(); ++i) {
        if (inherited(cut.materials[i], body).sensor == true) continue;
        solid.shapes.push_back(cut.shapes[i]);
        solid.materials.push_back(cut.materials[i]);
        if (i < cut.sources.size()) solid.sources.push_back(cut.sources[i]);
        if (!cut.layers.empty()) solid.layers.push_back(cut.layers[i]);
    }
    return solid;
}

}  // namespace

struct Importer::Impl {
    Reading& reading;
    ImportFiles files;
    CutContext cutting;
    LevelDraft draft;
    EngineRules rules;
    bool flips = false;
    bool stopped = false;
    std::size_t unpacked = 0;
    std::size_t shapes = 0;
    std::size_t bodies = 0;
    std::size_t hollow_bodies = 0;
    std::size_t own_bodies = 0;
    std::size_t joints = 0;
    std::map<std::string, std::uint64_t, std::less<>> group_bits;
    NameClaims names;
    Omissions omissions{reading.request().is_project_check};
    std::set<std::tuple<std::uint32_t, std::uint32_t, std::string>> said;
    std::set<std::pair<std::uint32_t, std::string>> unreadable;

    void say(Severity severity, Rule rule, Place place, std::string message, std::string help) {
        files.note_effect();
        if (severity_of(rule, reading.request().options) == Severity::off ||
            !said.emplace(place.file, place.offset, message).second)
            return;
        reading.findings.push_back(files.finding(rule, place, std::move(message), std::move(help)));
        reading.findings.back().severity = severity;
        stopped = stopped || (rule == Rule::limit && severity == Severity::error);
    }

    std::string unique_name(std::string_view name) {
        return names.claim(name.empty() ? file_stem(reading.request().name) : as_utf8(name));
    }

    /// Counts a body with shapes against the limits.
    void count(const BodyHead& head, const Cut& cut) {
        shapes += cut.shapes.size();
        if (shapes > limits::shapes) reading.refuse_count(limits::shapes, "shapes");
        if (++bodies > limits::bodies) reading.refuse_count(limits::bodies, "bodies");
        stopped = shapes > limits::shapes || bodies > limits::bodies;
        if (!is_valid(head.pose))
            say(Severity::error, Rule::limit, head.place,
                fmt::format("body {} is placed beyond the limit of 1e9 on coordinates",
                            quote(head.name)),
                {});
    }

    /// Names a body and hands it to the reading. Says whether it is wanted there.
    bool take(const BodyHead& head, const Cut& cut) {
        AssetBody body{.name = unique_name(head.name), .type = head.type};
        if (head.is_own && ++own_bodies == 1) reading.own_body = body.name;
        if (stopped || !reading.wants(body.name)) return false;

        body.pose = {cutting.to_asset(head.pose.position),
                     flips ? 0 - head.pose.angle : head.pose.angle};
        body.material = head.material;
        body.shape_materials = cut.materials;
        share_material(body);
        bool changed = false;
        for_each_material(body, [&](Material& material) {
            material = scaled(material, 1, flips);
            changed |= bring_into_range(material);
        });
        if (changed)
            cutting.importer.leave_out(
                "material that is out of range", head.place, 1,
                "the nearest is used: restitution is from 0 to 1, and the others 0 or more");

        Survey survey = reading.new_survey();
        std::vector<double> numbers;
        for (const Shape& shape : cut.shapes) survey.add(view_of(shape, numbers));
        const Provenance provenance{head.place, head.cell, cut.sources, head.lineage,
                                    head.layers != no_layers};
        reading.add_body(std::move(body), {&survey, 1}, {}, false, &provenance);
        return true;
    }

    BodyId add_body(const BodyHead& head, const Cut& cut) {
        if (cut.shapes.empty()) {
            ++hollow_bodies;
        } else {
            count(head, cut);
        }
        if (reading.request().level != nullptr) return draft.add_body(head, cut);
        if (cut.shapes.empty()) return world;
        // Validating writes nothing, and so loses nothing.
        if (reading.request().keep != Keep::nothing) count_losses(cutting.importer, head, cut);
        take(head, cut);
        return world;
    }
};

Importer::Importer(Reading& reading, std::optional<YAxis> axis)
    : impl_(new Impl{reading,
                     ImportFiles(reading.file(), reading.request().shared),
                     {*this, reading.standard()},
                     LevelDraft(*this)}) {
    if (axis) set_axis(*axis);
    reading.finding_in_import = [this](Rule rule, Place place) {
        return impl_->files.finding(rule, place, {}, {});
    };
    impl_->cutting.is_validating = reading.request().keep == Keep::nothing;
    std::size_t& limit = impl_->cutting.standard.max_vertices;
    if (reading.request().options.target == Target::box2d)
        limit = std::min(limit, box2d_max_vertices);
    // These would be about pieces that the file's author has never seen.
    reading.ignore({Rule::sliver, Rule::precision, Rule::collinear_vertex, Rule::degrees,
                    Rule::duplicate_shape});
}

Importer::~Importer() { impl_->reading.finding_in_import = nullptr; }

void Importer::set_axis(YAxis axis) {
    impl_->flips = axis != impl_->reading.asset.y_axis;
    impl_->cutting.to_asset = Affine::scaling({1, impl_->flips ? -1.0 : 1.0});
}

void Importer::set_rules(const EngineRules& rules) { impl_->rules = rules; }
const EngineRules& Importer::rules() const { return impl_->rules; }
bool Importer::is_level() const { return impl_->reading.request().level != nullptr; }
bool Importer::seeks_snags() const {
    return shapekit::seeks_snags(impl_->reading.request().options);
}
bool Importer::wants_world() const {
    return is_level() || impl_->reading.request().world != nullptr;
}

bool Importer::is_for_merging() const { return impl_->reading.request().is_for_merging; }
Vec2 Importer::to_asset(Vec2 point) const { return impl_->cutting.to_asset(point); }
void Importer::use(ImportOption option) {
    impl_->files.note_effect();
    impl_->reading.used_options.insert(option);
}

const ImportOptions& Importer::options() const { return impl_->reading.request().importing; }

std::optional<ImportedFile> Importer::main_file() {
    const Result<ImportedFile> file = impl_->files.main();
    if (file) return *file;
    report(file.error().findings);
    return std::nullopt;
}

std::optional<ImportedFile> Importer::main_file(std::string unpacked) {
    impl_->files.replace_main(std::move(unpacked));
    return main_file();
}

std::optional<ImportedFile> Importer::open(std::string_view path, Place named_at,
                                           std::string_view what) {
    return open({path, named_at, what});
}

std::optional<ImportedFile> Importer::open(const FileRequest& request) {
    const std::uint32_t from = request.beside.value_or(request.named_at.file);
    std::pair key{from, std::string(request.path)};
    if (impl_->unreadable.contains(key)) {
        impl_->files.note_effect();
        return std::nullopt;
    }
    const Result<ImportedFile> file = impl_->files.open(request.path, from, request.as_bytes);
    if (file) return *file;
    if (request.if_unreadable == Severity::off) return std::nullopt;
    impl_->unreadable.insert(std::move(key));
    const Findings& faults = file.error().findings;
    if (!faults.empty() && request.if_unreadable == Severity::error && request.help.empty()) {
        report(faults);
        return std::nullopt;
    }
    impl_->say(request.if_unreadable, Rule::missing_file, request.named_at,
               fmt::format("the {} {} cannot be read: {}", request.what, quote(request.path),
                           faults.empty() ? file.error().message : faults.front().message),
               std::string(request.help.empty() ? "paths are relative to the file that holds them"
                                                : request.help));
    return std::nullopt;
}

std::optional<ImportedFile> Importer::find_upwards(std::string_view name) {
    const std::optional<std::string> path = impl_->files.path_upwards(name);
    if (!path) return std::nullopt;
    return open({.path = *path, .what = "file", .if_unreadable = Severity::warning});
}

const void* Importer::parse_once(std::uint32_t file, std::type_index type,
                                 FunctionRef<std::shared_ptr<const void>()> make) {
    return impl_->files.parsed(file, type, make);
}

const void* Importer::index_once(const std::string& folder, std::type_index type,
                                 FunctionRef<std::shared_ptr<const void>()> make) {
    return impl_->files.indexed(folder, type, make);
}

std::string_view Importer::peek(const std::string& path) { return impl_->files.peek(path); }

const Document* Importer::json(const ImportedFile& file) {
    const Result<Document>& document = impl_->files.json(file.id);
    if (!document) report(document.error().findings);
    return document ? &*document : nullptr;
}

bool Importer::may_unpack(std::size_t bytes, Place place) {
    impl_->files.note_effect();
    if (bytes <= limits::file_bytes - impl_->unpacked) {
        impl_->unpacked += bytes;
        return true;
    }
    error(Rule::limit, place, "the data unpacks to more than the limit of 256 MiB",
          "split it into smaller files");
    return false;
}

bool Importer::may_add(const Amount& amount, Place place) {
    std::string_view limit;
    if (amount.nodes > most_nodes) limit = "10 million nodes";
    if (impl_->joints + amount.joints > limits::joints) limit = "2 million joints";
    if (impl_->shapes + amount.shapes > limits::shapes) limit = "5 million shapes";
    if (impl_->bodies + amount.bodies > limits::bodies) limit = "2 million bodies";
    if (limit.empty()) return true;
    error(Rule::limit, place, fmt::format("the file unpacks to more than the limit of {}", limit),
          "select a part of it, or split it into smaller files");
    return false;
}

void Importer::error(Rule rule, Place place, std::string message, std::string help) {
    impl_->say(Severity::error, rule, place, std::move(message), std::move(help));
}

void Importer::warn(Rule rule, Place place, std::string message, std::string help) {
    impl_->say(Severity::warning, rule, place, std::move(message), std::move(help));
}

void Importer::guess(Rule rule, Place place, std::string message, std::string help) {
    const ReadRequest& request = impl_->reading.request();
    const bool validating = request.keep == Keep::nothing;
    impl_->say(validating ? severity_of(rule, request.options) : Severity::warning, rule, place,
               std::move(message), std::move(help));
}

void Importer::guess(Place place, Fault fault, std::optional<Vec2> point) {
    impl_->files.note_effect();
    // Each instance of a prefab has its own name for the same fault.
    const std::string key = fmt::format("{} {}", name(fault.rule), fault.subject);
    if (!fault.subject.empty() && !impl_->said.emplace(place.file, place.offset, key).second)
        return;
    Findings& findings = impl_->reading.findings;
    const std::size_t before = findings.size();
    guess(fault.rule, place, std::move(fault.message), std::move(fault.help));
    if (findings.size() == before) return;
    findings.back().subject = std::move(fault.subject);
    const std::optional<double> scale = impl_->reading.request().review_scale;
    if (!point || !scale) return;
    const Vec2 at = *point;
    if (is_valid(Pose{at})) findings.back().point = *scale * to_asset(at);
}

void Importer::report(Findings findings) {
    impl_->files.note_effect();
    append(impl_->reading.findings, std::move(findings));
}

void Importer::leave_out(std::string_view what, Place place, std::size_t count,
                         std::string_view help) {
    impl_->files.note_effect();
    impl_->omissions.leave_out(what, place, count, help);
}

void Importer::set_aside(std::string_view what, Place place, std::size_t count,
                         std::string_view help) {
    if (impl_->reading.request().is_project_check) {
        passed(what, count);
    } else {
        leave_out(what, place, count, help);
    }
}

void Importer::passed(std::string_view what, std::size_t count) {
    impl_->files.note_effect();
    impl_->omissions.pass(what, count);
}

bool Importer::is_stopped() const { return impl_->stopped; }

Cut Importer::cut(std::span<const Figure> figures, Overlaps overlaps) {
    impl_->files.note_effect();
    return cut_figures(impl_->cutting, figures, overlaps);
}

void Cut::append(const Cut& other) {
    sources.insert(sources.end(), other.sources.begin(), other.sources.end());
    if (sources.size() != shapes.size() + other.shapes.size()) sources.clear();
    layers.resize(shapes.size());
    shapes.insert(shapes.end(), other.shapes.begin(), other.shapes.end());
    materials.insert(materials.end(), other.materials.begin(), other.materials.end());
    layers.insert(layers.end(), other.layers.begin(), other.layers.end());
    layers.resize(shapes.size());
}

std::uint64_t Importer::group_bit(std::string_view name, Place place) {
    impl_->files.note_effect();
    auto& bits = impl_->group_bits;
    if (name.empty()) return 0;
    if (const auto found = bits.find(name); found != bits.end()) return found->second;
    const std::uint64_t bit = bits.size() < 64 ? std::uint64_t{1} << bits.size() : 0;
    if (bit == 0) leave_out("collision group that comes after the 64th", place);
    return bits[std::string(name)] = bit;
}

void Importer::add_joint(const JointSettings& joint, Place place) {
    if (is_stopped() || !may_add({.joints = 1}, place)) return;
    ++impl_->joints;
    if (is_level()) {
        JointSettings named = joint;
        named.name = as_utf8(joint.name);
        impl_->draft.add_joint(named, place);
    } else {
        set_aside("joint", place);
    }
}

void Importer::add_point(std::string_view name, Vec2 position) {
    if (is_level() && !name.empty() && is_valid(Pose{position}))
        impl_->draft.add_point({as_utf8(name), position});
}

BodyId Importer::add_body(const BodyHead& head, const Cut& cut) {
    if (is_stopped()) return world;
    if (!options().solid) return impl_->add_body(head, cut);
    const Cut solid = solid_part(cut, head.material);
    passed("unselected sensor", cut.shapes.size() - solid.shapes.size());
    return impl_->add_body(head, solid);
}

void Importer::finish() {
    impl_->reading.files = impl_->files.opened();
    if (is_stopped()) return;
    if (impl_->bodies == 0 && !has_errors(impl_->reading.findings)) {
        Fault empty = impl_->omissions.as_emptiness(impl_->hollow_bodies);
        impl_->reading.report(empty.rule, std::move(empty.message), std::move(empty.help));
        return;
    }
    if (LevelNotes* notes = impl_->reading.request().level) {
        *notes = std::move(impl_->draft).finish([&](const BodyHead& head, const Cut& cut) {
            return impl_->take(head, cut);
        });
        transform(*notes, 1, impl_->flips);
    } else if (LevelWorld* wanted = impl_->reading.request().world) {
        *wanted = world_of(*this);
        transform(*wanted, 1, impl_->flips);
    }
    impl_->reading.review();
    if (impl_->own_bodies != 1 || impl_->bodies == 1) impl_->reading.own_body.clear();
    impl_->omissions.report(*this);
}

}  // namespace shapekit
