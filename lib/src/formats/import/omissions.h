#pragma once

#include <map>
#include <string>
#include <tuple>

#include "formats/import/importer.h"

namespace shapekit {

/// Counts what an import does not take, for `Importer::leave_out` and `Importer::passed`.
class Omissions {
public:
    /// It warns once a kind or, `by_place`, of each where it is written, which is then in the same
    /// words for every level that has it.
    explicit Omissions(bool by_place) : is_by_place_(by_place) {}

    void leave_out(std::string_view what, Place place, std::size_t count, std::string_view help);
    void pass(std::string_view what, std::size_t count);

    void report(Importer& importer) const;

    /// The fault of a file without shapes, which says what it has instead.
    Fault as_emptiness(std::size_t hollow_bodies) const;

private:
    struct Count {
        std::size_t count = 0;
        Place place;  ///< The first.
        std::string help;
    };

    bool is_by_place_;
    std::map<std::string, Count, std::less<>> by_kind_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, Count> by_place_;
    std::map<std::string, std::size_t, std::less<>> passed_;
};

}  // namespace shapekit
