#include "formats/defold/message.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/function_ref.h"
#include "base/limits.h"
#include "base/words.h"
#include "text/document_builder.h"

namespace shapekit::defold {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_quote(char c) { return c == '"' || c == '\''; }

bool is_in_word(char c) {
    return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '.' || c == '-' || c == '+';
}

/// Past spaces and comments.
std::size_t next_token(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const char c = text[at];
        if (c != '#' && c != ' ' && c != '\n' && c != '\r' && c != '\t') return at;
        at = c == '#' ? text.find_first_of("\r\n", at) : at + 1;
    }
    return text.size();
}

/// The byte that an escape stands for. `at` is moved from after its backslash to its end.
char escaped(std::string_view text, std::size_t& at) {
    const bool is_hex = text[at] == 'x';
    const std::string_view digits = is_hex ? text.substr(at + 1, 2) : text.substr(at, 3);
    unsigned code = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
    if (error == std::errc{}) {
        at = static_cast<std::size_t>(end - text.data());
        return static_cast<char>(code);
    }
    const char letter = text[at++];
    const std::size_t control = std::string_view("abfnrtv").find(letter);
    return control == npos ? letter : "\a\b\f\n\r\t\v"[control];
}

/// Gives each byte of well-formed adjacent strings, and where it is written.
void unescape(std::string_view strings, FunctionRef<void(char, std::size_t)> take) {
    for (std::size_t at = 0; at < strings.size(); at = next_token(strings, at + 1)) {
        for (const char quote = strings[at++]; strings[at] != quote;) {
            const std::size_t from = at++;
            take(strings[from] == '\\' ? escaped(strings, at) : strings[from], from);
        }
    }
}

}  // namespace

class Message::Parser {
public:
    explicit Parser(Message& message) : message_(message), text_(message.text_) {}

    void run() {
        try {
            add_message({}, '\0', 0);
        } catch (const FatalFlaw& fatal) {
            message_.records_ = {{.next = 1}};
            message_.importer_.error(fatal.flaw.rule, message_.place(fatal.flaw.offset),
                                     fatal.flaw.message, fatal.flaw.help);
        }
    }

private:
    char peek() {
        at_ = next_token(text_, at_);
        return at_ < text_.size() ? text_[at_] : '\0';
    }

    bool accept(char c) {
        if (peek() != c) return false;
        ++at_;
        return true;
    }

    [[noreturn]] void fail(std::string_view what) const {
        if (text_.substr(at_).starts_with("<<<<<<<"))
            throw FatalFlaw(Rule::syntax, at_, "a merge conflict starts here", "resolve it");
        throw FatalFlaw(Rule::syntax, at_, fmt::format("expected {}", what));
    }

    std::string_view word(std::string_view what) {
        peek();
        const std::size_t start = at_;
        while (at_ < text_.size() && is_in_word(text_[at_])) ++at_;
        if (at_ == start) fail(what);
        return text_.substr(start, at_ - start);
    }

    void skip_string() {
        const std::size_t start = at_++;
        while (at_ < text_.size() && text_[at_] != text_[start] && text_[at_] != '\n')
            at_ += text_[at_] == '\\' ? 2 : 1;
        if (at_ >= text_.size() || text_[at_] == '\n')
            throw FatalFlaw(Rule::syntax, start, "this string is not closed on its line");
        ++at_;
    }

    void add_message(std::string_view name, char closer, std::size_t depth) {
        const std::size_t start = at_;
        if (depth > limits::nesting) throw too_deep(start);
        std::vector<Record>& records = message_.records_;
        const std::size_t index = records.size();
        records.push_back({name, static_cast<std::uint32_t>(start)});
        while (peek() != closer || (depth == 0 && at_ < text_.size())) {
            if (at_ == text_.size())
                throw FatalFlaw(Rule::syntax, start - 1, "this bracket is never closed",
                                "the file may be cut short");
            add_field(depth);
        }
        ++at_;
        records[index].next = static_cast<std::uint32_t>(records.size());
    }

    void add_field(std::size_t depth) {
        const std::string_view name = word("the name of a field");
        if (!accept(':') && peek() != '{' && peek() != '<') fail("':' or '{' after " + quote(name));
        if (!accept('[')) {
            add_value(name, depth);
        } else if (!accept(']')) {
            add_value(name, depth);
            while (accept(',')) add_value(name, depth);
            if (!accept(']')) fail("',' or ']'");
        }
        if (!accept(',')) accept(';');
    }

    void add_value(std::string_view name, std::size_t depth) {
        if (accept('{') || accept('<')) {
            add_message(name, text_[at_ - 1] == '{' ? '}' : '>', depth + 1);
            return;
        }
        const std::size_t start = at_;
        std::size_t end = start;
        for (; is_quote(peek()); end = at_) skip_string();
        if (end == start) end += word("a value").size();
        std::vector<Record>& records = message_.records_;
        records.push_back({name, static_cast<std::uint32_t>(start),
                           static_cast<std::uint32_t>(end - start),
                           static_cast<std::uint32_t>(records.size() + 1)});
    }

    Message& message_;
    std::string_view text_;
    std::size_t at_ = 0;
};

Message::Message(Importer& importer, const ImportedFile& file)
    : importer_(importer), file_(file.id), text_(file.text) {
    Parser(*this).run();
}

Message::Message(Importer& importer, Field string) : importer_(importer) {
    const std::string_view strings = string.written();
    if (!strings.empty() && is_quote(strings.front())) {
        const Message& outer = *string.message_;
        const std::size_t start = outer.records_[string.index_].value;
        unescape(strings, [&](char c, std::size_t at) {
            unescaped_ += c;
            offsets_.push_back(outer.place(start + at).offset);
        });
        offsets_.push_back(outer.place(start + strings.size() - 1).offset);
        file_ = outer.file_;
    } else if (string) {
        string.expected("a string");
    }
    text_ = unescaped_;
    Parser(*this).run();
}

Place Message::place(std::size_t offset) const {
    return {file_, offsets_.empty() ? static_cast<std::uint32_t>(offset) : offsets_[offset]};
}

std::string_view Field::written() const {
    if (message_ == nullptr) return {};
    const Message::Record& record = message_->records_[index_];
    return message_->text_.substr(record.value, record.size);
}

Place Field::place() const {
    if (message_ == nullptr) return {};
    const std::string_view name = message_->records_[index_].name;
    return message_->place(
        name.empty() ? 0 : static_cast<std::size_t>(name.data() - message_->text_.data()));
}

void Field::expected(std::string_view what) const {
    const std::string given = written().empty() ? "" : "is " + quote(written()) + ", but ";
    message_->importer_.error(
        Rule::bad_value, place(),
        fmt::format("`{}` {}must be {}", message_->records_[index_].name, given, what));
}

Field Field::operator[](std::string_view name) const {
    if (message_ == nullptr) return {};
    if (!written().empty()) expected("fields in braces");
    const auto& records = message_->records_;
    Field last;
    for (std::uint32_t i = index_ + 1; i < records[index_].next; i = records[i].next)
        if (records[i].name == name) last = {message_, i};
    return last;
}

std::vector<Field> Field::all(std::string_view name) const {
    if (!(*this)[name]) return {};
    const auto& records = message_->records_;
    std::vector<Field> fields;
    for (std::uint32_t i = index_ + 1; i < records[index_].next; i = records[i].next)
        if (records[i].name == name) fields.push_back({message_, i});
    return fields;
}

double Field::number(double fallback) const {
    if (message_ == nullptr) return fallback;
    const std::optional<double> value = parse_number(written());
    if (value && std::isfinite(*value)) return *value;
    expected(value ? "finite" : "a number");
    return fallback;
}

std::int32_t Field::integer(std::int32_t fallback) const {
    if (message_ == nullptr) return fallback;
    const std::optional<std::int64_t> value = parse_integer(written());
    if (value && std::in_range<std::int32_t>(*value)) return static_cast<std::int32_t>(*value);
    expected("a whole number of 32 bits");
    return fallback;
}

bool Field::flag(bool fallback) const {
    if (equal_ignoring_case(written(), "true")) return true;
    return !equal_ignoring_case(written(), "false") && integer(fallback ? 1 : 0) != 0;
}

std::string Field::text(std::string_view fallback) const {
    if (message_ == nullptr) return std::string(fallback);
    std::string bytes;
    if (written().empty() || !is_quote(written().front())) {
        expected("a string");
    } else {
        unescape(written(), [&](char c, std::size_t /*at*/) { bytes += c; });
    }
    return bytes;
}

std::size_t Field::choice(std::string_view prefix, std::span<const std::string_view> names) const {
    if (message_ == nullptr) return 0;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (written() == fmt::format("{}{}", prefix, names[i]) || written() == std::to_string(i))
            return i;
    expected(fmt::format("{} and then {}", prefix, listed(names)));
    return 0;
}

}  // namespace shapekit::defold
