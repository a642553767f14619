#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <stdexcept>
#include <unordered_set>

#include "base/hash.h"
#include "base/limits.h"
#include "base/unicode.h"
#include "base/workers.h"
#include "formats/materials.h"
#include "formats/native/binary.h"

namespace shapekit {
namespace {

constexpr std::size_t shapes_a_run = 2048;

/// What the file says does not add up. `read_binary` turns it into a finding.
struct Damaged : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The file has more than a limit allows.
struct TooMany : std::runtime_error {
    TooMany(const char* things, std::size_t most) : std::runtime_error(things), limit(most) {}
    std::size_t limit;
};

void require(bool sound, const char* otherwise) {
    if (!sound) throw Damaged(otherwise);
}

/// Takes little-endian values off the front of some bytes, and never reads past them.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

    std::size_t left() const { return bytes_.size(); }

    std::string_view take(std::uint64_t size) {
        require(size <= bytes_.size(), "a body runs past its end");
        const std::string_view taken = bytes_.substr(0, size);
        bytes_.remove_prefix(size);
        return taken;
    }

    template <std::size_t size>
    std::uint64_t integer() {
        const std::string_view parts = take(size);
        std::uint64_t value = 0;
        if constexpr (std::endian::native == std::endian::little) {
            std::memcpy(&value, parts.data(), size);
        } else {
            for (std::size_t i = size; i-- > 0;)
                value = value << 8U | static_cast<unsigned char>(parts[i]);
        }
        return value;
    }

    double number() { return std::bit_cast<double>(integer<8>()); }

    void numbers(std::span<double> values) {
        if constexpr (std::endian::native == std::endian::little) {
            std::memcpy(values.data(), take(values.size_bytes()).data(), values.size_bytes());
        } else {
            for (double& value : values) value = number();
        }
    }

    Material material(int version) {
        const std::uint64_t bits = integer<8>();
        Material read;
        if ((bits & shapeb::has_density) != 0) read.density = number();
        if ((bits & shapeb::has_friction) != 0) read.friction = number();
        if ((bits & shapeb::has_restitution) != 0) read.restitution = number();
        if ((bits & shapeb::has_sensor) != 0) read.sensor = (bits & shapeb::is_sensor) != 0;
        if ((bits & shapeb::has_one_way) != 0) read.one_way = Vec2{number(), number()};
        if ((bits & shapeb::has_surface_velocity) != 0)
            read.surface_velocity = Vec2{number(), number()};
        const std::uint64_t last = version == 1 ? shapeb::is_sensor : shapeb::has_surface_velocity;
        require(bits < 2 * last && is_valid(read), "a material is out of range");
        return read;
    }

private:
    std::string_view bytes_;
};

ShapeKind kind_of(std::uint64_t entry) {
    return static_cast<ShapeKind>(entry & ((1U << shapeb::kind_bits) - 1));
}

std::size_t numbers_of(std::uint64_t entry) {
    // Sums rather than branches: kinds come in no order that a processor could foresee.
    const std::size_t box = entry & 1U;
    const std::size_t polygon = entry >> 1U & 1U;
    return circle_numbers + box * (box_numbers - circle_numbers) +
           polygon * (placement_numbers - circle_numbers) + 2 * (entry >> shapeb::kind_bits);
}

/// Some of a body's shapes.
struct Run {
    std::size_t first = 0;
    Cursor table;
    Cursor numbers;
};

/// Checks the table against the numbers, so that surveying cannot fail.
std::vector<Run> cut_into_runs(Cursor table, Cursor numbers) {
    std::vector<Run> runs;
    while (table.left() > 0) {
        const Cursor part(table.take(std::min(table.left(), 4 * shapes_a_run)));
        std::uint64_t count = 0;
        std::size_t unknown = 0;
        for (Cursor entries = part; entries.left() > 0;) {
            const std::uint64_t entry = entries.integer<4>();
            unknown += static_cast<unsigned>(entry > 1) &
                       static_cast<unsigned>(kind_of(entry) != ShapeKind::polygon);
            count += numbers_of(entry);
        }
        require(unknown == 0, "a shape is of no known kind");
        runs.push_back({runs.size() * shapes_a_run, part, Cursor(numbers.take(8 * count))});
    }
    require(numbers.left() == 0, "a body ends before its record does");
    return runs;
}

Survey survey_run(Run run, std::span<const Material> materials, Survey survey) {
    survey.reserve(run.table.left() / 4, false);
    std::vector<double> storage;
    for (std::size_t shape = run.first; run.table.left() > 0; ++shape) {
        const std::uint64_t entry = run.table.integer<4>();
        const std::size_t count = numbers_of(entry);
        if (storage.size() < count) storage.resize(count);
        const std::span<double> numbers = std::span(storage).first(count);
        run.numbers.numbers(numbers);
        survey.add({kind_of(entry), numbers}, {}, materials.empty() ? 0 : digest(materials[shape]));
    }
    return survey;
}

class Reader {
public:
    explicit Reader(Reading& reading) : reading_(reading), file_(reading.request().content) {}

    void run() {
        require(file_.starts_with(shapeb::magic.substr(0, file_.size())),
                "it does not start as a .shapeb file does");
        require(file_.size() >= shapeb::header_bytes + shapeb::checksum_bytes,
                "it is cut short within its header");
        Cursor header(file_.substr(shapeb::magic.size()));
        const std::uint64_t version = header.integer<4>();
        if (version > latest_asset_version) {
            reading_.report(Rule::unsupported,
                            fmt::format("the file is of the later version {}, and this shapekit "
                                        "reads up to version {}",
                                        version, latest_asset_version),
                            "use a later shapekit; if none wrote it, the file is corrupt");
            return;
        }
        const std::uint64_t y_axis = header.integer<2>();
        const auto max_vertices = static_cast<int>(header.integer<2>());
        check_whole(header.integer<8>());
        require(version != 0 && y_axis <= 1 && max_vertices >= least_max_vertices &&
                    max_vertices <= greatest_max_vertices,
                "its header has a value out of range");
        reading_.record(static_cast<YAxis>(y_axis), max_vertices);
        reading_.asset.version = static_cast<int>(version);
        read_bodies(header.integer<8>());
    }

private:
    void check_whole(std::uint64_t size) {
        if (size != file_.size()) {
            throw Damaged(fmt::format("it {} {} bytes, where its header says {}",
                                      file_.size() < size ? "is cut short at" : "has", file_.size(),
                                      size));
        }
        const std::uint64_t checksum =
            Cursor(file_.substr(file_.size() - shapeb::checksum_bytes)).integer<8>();
        file_.remove_suffix(shapeb::checksum_bytes);
        require(checksum == hash_bytes(std::as_bytes(std::span(file_))),
                "its checksum does not match");
    }

    void read_bodies(std::uint64_t count) {
        if (count > limits::bodies) throw TooMany("bodies", limits::bodies);
        Cursor index(file_.substr(shapeb::header_bytes));
        require(8 * count <= index.left(), "its index runs past its end");
        std::uint64_t begin = count == 0 ? file_.size() : index.integer<8>();
        require(begin == shapeb::header_bytes + 8 * count, "its index is out of order");
        std::unordered_set<std::string_view> names;
        for (std::uint64_t i = 1; i <= count; ++i) {
            const std::uint64_t end = i == count ? file_.size() : index.integer<8>();
            require(begin <= end && end <= file_.size(), "its index is out of order");
            Cursor record(file_.substr(begin, end - begin));
            const std::string_view name = record.take(record.integer<4>());
            record.take(shapeb::padded(4 + name.size()) - 4 - name.size());
            require(!name.empty() && is_utf8(name), "a body's name is not text");
            if (reading_.wants(name)) {
                require(names.insert(name).second, "two bodies have one name");
                read_body(name, record);
            }
            begin = end;
        }
    }

    void read_body(std::string_view name, Cursor record) {
        AssetBody body{.name = std::string(name)};
        const std::uint64_t count = record.integer<4>();
        shapes_ += count;
        if (shapes_ > limits::shapes) throw TooMany("shapes", limits::shapes);
        const std::uint64_t type = record.integer<2>();
        const std::uint64_t has_materials = record.integer<2>();
        body.pose = {{record.number(), record.number()}, record.number()};
        require(type <= 3 && has_materials <= 1 && is_valid(body.pose),
                "a body has a value out of range");
        if (type != 0) body.type = static_cast<BodyType>(type - 1);
        body.material = record.material(reading_.asset.version);
        for (std::size_t i = 0; i < count * has_materials; ++i)
            body.shape_materials.push_back(record.material(reading_.asset.version));

        const Cursor table(record.take(shapeb::padded(4 * count)).substr(0, 4 * count));
        const std::vector<Run> runs = cut_into_runs(table, record);
        std::vector<Survey> surveys(runs.size(), reading_.new_survey());
        Workers workers(runs.size() > 1 ? reading_.request().threads : 1);
        for (std::size_t first = 0; first < runs.size(); first += runs_at_once) {
            const std::size_t end = std::min(first + runs_at_once, runs.size());
            workers.run(end - first, [&](std::size_t i) {
                surveys[first + i] =
                    survey_run(runs[first + i], body.shape_materials, reading_.new_survey());
            });
            // Now, so that the next runs can use the same memory.
            for (std::size_t i = std::max<std::size_t>(first, 1); i < end; ++i)
                surveys.front().take_kept(surveys[i], count);
        }
        reading_.add_body(std::move(body), surveys);
    }

    Reading& reading_;
    std::string_view file_;
    std::uint64_t shapes_ = 0;
};

}  // namespace

bool is_binary_asset(const FileContent& file) {
    const std::string_view content = file.bytes();
    const std::string_view start = content.substr(0, shapeb::magic.size());
    std::size_t same = 0;
    for (std::size_t i = 0; i < start.size(); ++i) same += start[i] == shapeb::magic[i] ? 1 : 0;
    if (same >= 5 || (same > 0 && same == start.size())) return true;
    if (!file.is_named(".shapeb")) return false;
    return content.empty() || !file.text() ||
           content.substr(0, shapeb::header_bytes).find("SHPB") != std::string_view::npos;
}

void read_binary(Reading& reading) {
    try {
        Reader(reading).run();
    } catch (const Damaged& damage) {
        reading.findings.clear();
        reading.verdicts.clear();
        reading.report(Rule::corrupt, fmt::format("the file is damaged: {}", damage.what()),
                       "convert it again from its source, and copy it as binary");
    } catch (const TooMany& excess) {
        reading.refuse_count(excess.limit, excess.what());
    }
}

}  // namespace shapekit
