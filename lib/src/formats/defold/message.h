#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/importer.h"

// The text format of Protocol Buffers, read without a schema.

namespace shapekit::defold {

class Message;

/// A value or a nested message, valid while its `Message` lives. One that is absent gives the
/// fallback, and so does one that is reported to be wrong.
class Field {
public:
    Field() = default;

    explicit operator bool() const { return message_ != nullptr; }

    /// The last field of that name, which is the one that counts.
    Field operator[](std::string_view name) const;
    std::vector<Field> all(std::string_view name) const;

    double number(double fallback = 0) const;
    std::int32_t integer(std::int32_t fallback = 0) const;
    bool flag(bool fallback = false) const;
    std::string text(std::string_view fallback = {}) const;

    /// Which of an enum's names, each after `prefix`, or of their numbers it is.
    std::size_t choice(std::string_view prefix, std::span<const std::string_view> names) const;

    Place place() const;

    /// Reports that it must be `what`.
    void expected(std::string_view what) const;

private:
    friend class Message;
    Field(const Message* message, std::uint32_t index) : message_(message), index_(index) {}

    std::string_view written() const;

    const Message* message_ = nullptr;
    std::uint32_t index_ = 0;
};

/// A parsed text. If its syntax is reported to be at fault, it has no fields.
class Message {
public:
    Message(Importer& importer, const ImportedFile& file);

    /// The message that a string holds.
    Message(Importer& importer, Field string);

    Message(const Message&) = delete;
    Message& operator=(const Message&) = delete;
    ~Message() = default;

    Field root() const { return {this, 0}; }

private:
    friend class Field;
    class Parser;

    /// The fields of a nested message follow it.
    struct Record {
        std::string_view name;
        std::uint32_t value = 0;  ///< Where it starts in the text.
        std::uint32_t size = 0;   ///< Of a scalar as it is written; 0 for a message.
        std::uint32_t next = 0;   ///< The record after it and all its fields.
    };

    Place place(std::size_t offset) const;

    Importer& importer_;
    std::uint32_t file_ = 0;
    std::string unescaped_;
    std::vector<std::uint32_t>
        offsets_;  ///< In the file, of each byte of `unescaped_` and its end.
    std::string_view text_;
    std::vector<Record> records_;
};

}  // namespace shapekit::defold
