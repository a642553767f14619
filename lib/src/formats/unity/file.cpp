#include "formats/unity/file.h"

#include <algorithm>
#include <charconv>

#include "base/words.h"

namespace shapekit::unity {
namespace {

constexpr auto npos = std::string_view::npos;

/// The word that follows the first `key` in `text`.
std::string_view word_after(std::string_view text, std::string_view key) {
    skip_past(text, key);
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\"'"), text.size()));
    return text.substr(0, text.find_first_of(",} \t\r\n\"'"));
}

std::int64_t id_in(std::string_view word) {
    std::int64_t id = 0;
    return std::from_chars(word.data(), word.data() + word.size(), id).ec == std::errc{} ? id : 0;
}

/// Takes the first line off `text`, and gives it with its ending.
std::string_view take_line(std::string_view& text) {
    const auto is_ending = [](char c) { return c == '\n' || c == '\r'; };
    const auto size =
        static_cast<std::size_t>(std::ranges::find_if(text, is_ending) - text.begin());
    const std::string_view line = text.substr(0, size + (text.substr(size, 2) == "\r\n" ? 2 : 1));
    text.remove_prefix(line.size());
    return line;
}

/// Unity 2017 wrote a tile map's cells as a map that repeats the key `data`.
void list_repeated_data(std::string& yaml) {
    constexpr std::string_view key = "\n    data:";
    for (std::size_t at = yaml.find(key); at != npos; at = yaml.find(key, at))
        yaml.replace(at, key.size(), "\n    -    ");
}

}  // namespace

std::string_view Block::type() const {
    const std::string_view start =
        text_.substr(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()));
    return start.substr(0, start.find_first_of(": \r\n"));
}

Place Block::place(Node node) const {
    if (path_.empty()) return place_;
    const auto lost = std::ranges::lower_bound(line_feeds_, node.offset()) - line_feeds_.begin();
    return {place_.file, place_.offset + node.offset() + static_cast<std::uint32_t>(lost)};
}

Reference Block::peek(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
        const std::size_t at = text_.rfind(std::string(key) + ':');
        if (at == npos) continue;
        const std::string_view value = text_.substr(at, text_.find('}', at) - at);
        return {id_in(word_after(value, "fileID:")), word_after(value, "guid:")};
    }
    return {};
}

Node Block::root(Importer& importer) const {
    if (!document_) {
        for (std::size_t at = text_.find("\r\n"); at != npos; at = text_.find("\r\n", at + 2))
            line_feeds_.push_back(static_cast<std::uint32_t>(at - line_feeds_.size()));
        std::string yaml(text_);
        if (type() == "Tilemap") list_repeated_data(yaml);
        document_ = std::make_unique<Result<Document>>(
            Document::parse(std::move(yaml), std::string(path_), {.first_line = line_}));
        const Result<Document>& parsed = *document_;
        importer.report(parsed ? parsed->findings(parsed->flaws()) : parsed.error().findings);
    }
    return *document_ ? (*document_)->root() : Node{};
}

std::vector<Block> blocks_of(Importer& importer, const ImportedFile& file) {
    std::vector<Block> blocks;
    std::string_view header;
    std::uint32_t header_line = 0;
    const auto close_at = [&](const char* end) {
        if (header.empty()) return;
        Block& block = blocks.emplace_back(
            file, std::string_view(header.data() + header.size(), end), header_line + 1);
        block.id = id_in(word_after(header, "&"));
        block.is_stripped = header.find("stripped") != npos;
    };
    std::string_view rest = file.text;
    for (std::uint32_t number = 1; !rest.empty(); ++number) {
        const Place place{file.id, static_cast<std::uint32_t>(file.text.size() - rest.size())};
        const std::string_view line = take_line(rest);
        if (line.starts_with("<<<<<<< ")) {
            importer.error(Rule::syntax, place, "a merge conflict starts here",
                           "resolve it, by hand or with UnityYAMLMerge");
            return {};
        }
        if (!line.starts_with("--- ")) continue;
        if (id_in(word_after(line, "&")) == 0) {
            importer.error(Rule::syntax, place, "this object has no id",
                           "an object starts with a line such as '--- !u!61 &7'");
            return {};
        }
        close_at(line.data());
        header = line;
        header_line = number;
    }
    close_at(rest.data());
    if (file.text.find_first_not_of(" \t\r\n") == npos) {
        importer.error(Rule::corrupt, {file.id}, "this Unity file is empty", "restore it");
    } else if (blocks.empty()) {
        importer.error(Rule::unsupported, {file.id}, "this is not a Unity file in text form",
                       std::string(force_text));
    }
    return blocks;
}

}  // namespace shapekit::unity
