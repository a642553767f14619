#include "formats/import/import_files.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/files.h"
#include "base/findings.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

}  // namespace

void ImportFiles::replace_main(std::string bytes) {
    const std::string name = name_of(0);
    unpacked_bytes_ = std::move(bytes);
    entries_[0] = {&unpacked_.emplace(unpacked_bytes_, name)};
}

void ImportFiles::adopt(SharedFiles::File& file) {
    if (used_ != nullptr) used_->push_back(&file);
    if (file.content && entries_.try_emplace(file.id, Entry{&*file.content, {}, &file}).second)
        opened_.push_back(name_of(file.id));
}

Result<ImportedFile> ImportFiles::decoded(std::uint32_t id) {
    const Result<std::string_view>& text = entries_[id].content->text();
    if (!text) return text.error();
    if (!entries_[id].source) entries_[id].source.emplace(name_of(id), *text);
    return ImportedFile{id, name_of(id), *text};
}

const Result<Document>& ImportFiles::json(std::uint32_t id) {
    const Result<Document>& document =
        id == 0 ? entries_[id].content->json() : entries_[id].shared->json();
    if (document) entries_[id].source.emplace(name_of(id), document->source());
    return document;
}

Result<ImportedFile> ImportFiles::open(std::string_view path, std::uint32_t from, bool as_bytes) {
    const Result<std::uint32_t> id = load(path, from);
    if (!id || *id == 0) note_effect();
    if (!id) return id.error();
    if (*id != 0) adopt(*entries_[*id].shared);
    if (entries_[*id].content->bytes().starts_with("version https://git-lfs."))
        return Error{Errc::io, "it is a Git LFS pointer; run 'git lfs pull'"};
    if (!as_bytes) return decoded(*id);
    return ImportedFile{*id, name_of(*id), entries_[*id].content->bytes()};
}

std::optional<std::string> ImportFiles::path_upwards(std::string_view name) const {
    std::error_code error;
    fs::path folder = fs::weakly_canonical(fs::absolute(name_of(0), error).parent_path(), error);
    for (std::string way; !error; way += "../", folder = folder.parent_path()) {
        std::error_code absent;
        if (fs::is_regular_file(folder / name, absent)) return way + std::string(name);
        if (!folder.has_relative_path()) break;
    }
    return std::nullopt;
}

Result<std::uint32_t> ImportFiles::load(std::string_view path, std::uint32_t from) {
    if (path.find('\0') != std::string_view::npos) return Error{Errc::io, "it is not a path"};
    std::string portable(path);
    std::ranges::replace(portable, '\\', '/');
    const fs::path given = fs::path(name_of(from)).parent_path() / portable;
    if (const auto found = ids_.find(given.string()); found != ids_.end()) return found->second;

    std::error_code error;
    if (ids_.empty()) ids_[fs::canonical(name_of(0), error).string()] = 0;
    const std::string name = SharedFiles::shortened(given).generic_string();
    const fs::path real = fs::canonical(name, error);
    if (error) return Error{Errc::io, name + ": " + error.message()};
    if (const auto found = ids_.find(real.string()); found != ids_.end())
        return ids_[given.string()] = found->second;
    SharedFiles::File& file = shared_->open(name);
    if (!file.view) return file.view.error();
    adopt(file);
    return ids_[given.string()] = ids_[real.string()] = file.id;
}

SharedFiles::Parse ImportFiles::make_parse(FunctionRef<std::shared_ptr<const void>()> make) {
    SharedFiles::Parse parse;
    const std::size_t effects = effects_;
    auto* const outer = std::exchange(used_, &parse.opened);
    parse.value = make();
    used_ = outer;
    parse.is_shareable = effects_ == effects;
    return parse;
}

SharedFiles::Parse ImportFiles::share_parse(SharedFiles::Slot& slot,
                                            FunctionRef<std::shared_ptr<const void>()> make) {
    std::unique_lock lock(slot.mutex);
    if (!slot.parse) {
        const SharedFiles::Parse made = make_parse(make);
        slot.parse = made.is_shareable ? made : SharedFiles::Parse{};
        return made;
    }
    if (slot.parse->is_shareable) return *slot.parse;
    lock.unlock();
    return make_parse(make);
}

const void* ImportFiles::parsed(std::uint32_t id, std::type_index type,
                                FunctionRef<std::shared_ptr<const void>()> make) {
    SharedFiles::Parse& parse = parses_[{id, type}];
    if (!parse.value)
        parse = id == 0 ? make_parse(make) : share_parse(entries_[id].shared->slot(type), make);
    // Whatever is being made of this one depends on all that it does.
    if (id == 0 || !parse.is_shareable) note_effect();
    for (SharedFiles::File* file : parse.opened) {
        adopt(*file);
        (void)decoded(file->id);
    }
    return parse.value.get();
}

const void* ImportFiles::indexed(const std::string& folder, std::type_index type,
                                 FunctionRef<std::shared_ptr<const void>()> make) {
    return share_parse(shared_->open(folder).slot(type), make).value.get();
}

std::string_view ImportFiles::peek(const std::string& path) {
    const Result<FileView>& view = shared_->open(path).view;
    return view ? view->bytes() : std::string_view();
}

Finding ImportFiles::finding(Rule rule, Place place, std::string message, std::string help) const {
    const std::optional<Source>& source = entries_.at(place.file).source;
    return source ? source->finding(rule, place.offset, std::move(message), std::move(help))
                  : error_at(rule, {name_of(place.file)}, std::move(message), std::move(help));
}

}  // namespace shapekit
