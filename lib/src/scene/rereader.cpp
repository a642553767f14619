#include "scene/rereader.h"

#include <algorithm>
#include <set>

#include "scene/overrides.h"
#include "scene/read_levels.h"
#include "scene/scene_source.h"
#include "text/document_editor.h"

namespace shapekit {
namespace {

std::string_view top_key(const Override& change) {
    return std::string_view(change.key).substr(0, change.key.find('.'));
}

/// Whether an excerpt is read for this key. The others bear on every body, or are the level itself.
bool may_vary(const Override& change) {
    constexpr auto keys = words("gravity", "rate", "steps", "duration", "sleep", "seed", "grid",
                                "shapes", "bodies", "joints", "emitters", "expect");
    return std::ranges::count(keys, top_key(change)) > 0;
}

bool is_left_out_of_excerpt(std::string_view key) {
    return key == "terrain" || key == "points" || key.starts_with("x-");
}

std::vector<std::string> fixed_labels(std::span<const Override> overrides) {
    std::vector<std::string> labels;
    for (const Override& change : overrides)
        if (!may_vary(change)) labels.push_back(label_of(change));
    return labels;
}

/// For a node of a document and that of an edited copy.
bool is_untouched(Node original, Node edited) {
    return edited.offset() == original.offset() &&
           DocumentEditor::record(edited).first == DocumentEditor::record(original).first;
}

/// A whole reading that went well, with all that it refers to.
struct WholeReading {
    explicit WholeReading(SceneSource given)
        : source(std::move(given)),
          reading(source.document, source.references, ScenePurpose::run) {}

    SceneSource source;
    SceneReading reading;
    std::shared_ptr<const SceneData> scene;
    std::vector<std::string> fixed;  ///< The overrides that may not vary.
};

struct SceneExcerpt {
    Document document;
    std::vector<std::size_t> items;   ///< Where its `bodies` are in the whole list.
    std::vector<std::size_t> groups;  ///< Of those that have a shape.
    std::vector<std::size_t> movers;  ///< The groups of the levels' bodies that are not static.
};

}  // namespace

class SceneRereader::Subject {
public:
    explicit Subject(const SceneFile& file) : address_(&file), file_(file) {}

    bool is_of(const SceneFile& file) const { return address_ == &file; }

    Result<Scene> read_whole(std::span<const Override> overrides) {
        Result<SceneSource> source = source_of(file_, overrides);
        if (!source) return source.error();
        auto whole = std::make_unique<WholeReading>(*std::move(source));
        read_scene(whole->reading);
        Result<Scene> scene = whole->source.finish(whole->reading);
        const auto replaces_all = [](const Override& change) {
            return change.key == "bodies" || change.key == "shapes";
        };
        if (!scene || std::ranges::any_of(overrides, replaces_all)) return scene;
        whole->scene = data_of(*scene);
        whole->fixed = fixed_labels(overrides);
        whole_ = std::move(whole);
        excerpt_.reset();
        note_touched(overrides);
        return scene;
    }

    std::optional<Scene> read_excerpt(std::span<const Override> overrides) {
        const auto is_known = [&](const Override& change) { return keys_.contains(change.key); };
        if (!whole_ || !std::ranges::all_of(overrides, is_known) ||
            fixed_labels(overrides) != whole_->fixed)
            return std::nullopt;
        if (!excerpt_) excerpt_ = make_excerpt();
        Result<Document> document = excerpt_->document;
        for (const Override& change : overrides) {
            if (document && !is_left_out_of_excerpt(top_key(change)))
                document = with_override(*document, change, &excerpt_->items);
        }
        if (!document) return std::nullopt;
        References references = whole_->source.references.afresh();
        SceneReading reading(*document, references, whole_->reading, *whole_->scene);
        for (const std::size_t group : excerpt_->movers) reading.scene.groups.edit(group);
        if (!reread_scene(reading, excerpt_->groups)) return std::nullopt;
        Result<Scene> scene = whole_->source.finish(reading);
        return scene ? std::optional(*std::move(scene)) : std::nullopt;
    }

private:
    void note_touched(std::span<const Override> overrides) {
        for (const Override& change : overrides) {
            keys_.insert(change.key);
            turns_gravity_ = turns_gravity_ || top_key(change) == "gravity";
        }
        const Node original = whole_->source.original->root();
        const Node edited = whole_->source.document.root();
        const Node bodies = original["bodies"];
        const Node edited_bodies = edited["bodies"];
        for (std::size_t i = 0; i < bodies.size(); ++i)
            if (!is_untouched(bodies.item(i), edited_bodies.item(i))) touched_items_.insert(i);
        const Node shapes = original["shapes"];
        const Node edited_shapes = edited["shapes"];
        std::unordered_map<std::string_view, Node> by_name;  // An edit changes their order.
        for (std::size_t i = 0; i < edited_shapes.size(); ++i)
            by_name[edited_shapes.key(i).text()] = edited_shapes.item(i);
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            if (!is_untouched(shapes.item(i), by_name[shapes.key(i).text()]))
                touched_shapes_.insert(shapes.key(i).text());
        }
    }

    /// For an item with a shape, that no override has touched.
    bool may_differ(Node item, const BodyGroup& group) const {
        return group.first.type != BodyType::fixed || item["actions"] ||
               item["position"].is_scalar() || (turns_gravity_ && item["one_way"]) ||
               touched_shapes_.contains(item["shape"].text());
    }

    SceneExcerpt make_excerpt() const {
        SceneExcerpt excerpt;
        const Patched<BodyGroup>& groups = whole_->scene->groups;
        std::size_t group = 0;
        for (; group < whole_->reading.level_bodies; ++group)
            if (groups[group].first.type != BodyType::fixed) excerpt.movers.push_back(group);
        const std::size_t written = whole_->source.original->root()["bodies"].size();
        const Node bodies = whole_->reading.root["bodies"];
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            const bool has_shape{bodies.item(i)["shape"]};
            const bool is_kept = !has_shape || i >= written || touched_items_.contains(i) ||
                                 may_differ(bodies.item(i), groups[group]);
            if (is_kept && i < written) excerpt.items.push_back(i);
            if (is_kept && has_shape) excerpt.groups.push_back(group);
            if (has_shape) ++group;
        }
        excerpt.document = copy_excerpt(excerpt.items);
        return excerpt;
    }

    Document copy_excerpt(std::span<const std::size_t> items) const {
        const Node root = whole_->source.original->root();
        DocumentEditor editor = DocumentEditor::excerpting(*whole_->source.original);
        const auto part_of = [&](Node node, const auto& is_kept) {
            if (node.size() == 0) return editor.copy(node);
            std::vector<NodeRecord> children;
            for (std::size_t i = 0; i < node.size(); ++i) {
                if (!is_kept(i)) continue;
                if (node.is_map()) children.push_back(editor.copy(node.key(i)));
                children.push_back(editor.copy(node.item(i)));
            }
            return editor.container(DocumentEditor::record(node).kind, children, node);
        };
        std::vector<NodeRecord> entries;
        for (std::size_t i = 0; i < root.size(); ++i) {
            const Node value = root.item(i);
            if (is_left_out_of_excerpt(value.name())) continue;
            entries.push_back(editor.copy(root.key(i)));
            entries.push_back(part_of(value, [&](std::size_t place) {
                if (value.name() == "bodies") return std::ranges::binary_search(items, place);
                return value.name() != "shapes" ||
                       touched_shapes_.contains(value.key(place).text());
            }));
        }
        const NodeRecord top = editor.container(NodeKind::map, entries, root);
        return std::move(editor).finish(top);
    }

    const SceneFile* address_;
    SceneFile file_;
    std::unique_ptr<WholeReading> whole_;
    std::optional<SceneExcerpt> excerpt_;  ///< Made when it is first needed.

    // Of all the whole readings so far, since not every case of a sweep has every key.
    std::set<std::string> keys_;
    std::set<std::size_t> touched_items_;
    std::set<std::string_view> touched_shapes_;
    bool turns_gravity_ = false;
};

SceneRereader::SceneRereader() = default;
SceneRereader::SceneRereader(SceneRereader&& other) noexcept = default;
SceneRereader& SceneRereader::operator=(SceneRereader&& other) noexcept = default;
SceneRereader::~SceneRereader() = default;

Result<Scene> SceneRereader::build(const SceneFile& file, std::span<const Override> overrides) {
    if (!subject_ || !subject_->is_of(file)) subject_ = std::make_unique<Subject>(file);
    if (std::optional<Scene> scene = subject_->read_excerpt(overrides)) return *std::move(scene);
    ++whole_readings_;
    return overrides.empty() ? file.build() : subject_->read_whole(overrides);
}

}  // namespace shapekit
