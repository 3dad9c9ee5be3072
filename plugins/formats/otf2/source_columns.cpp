#include "source_columns.hpp"

namespace orrery::otf2 {

std::uint32_t SourceColumns::addLocation(std::string_view file, std::uint32_t line) {
    // For a library's region, writers put a name such as "MPI" or "HIP" in the file field.
    if (file.empty() || (line == 0 && file.find_first_of("./") == std::string_view::npos)) {
        return noLocation;
    }
    locations_.push_back({files_.intern(file), line});
    return static_cast<std::uint32_t>(locations_.size() - 1);
}

void SourceColumns::finish(TraceBuilder& builder) && {
    if (locationIdsByNode_.empty()) {
        return;
    }
    const auto getLocation = [locations = Column<SourceLocation>(std::move(locations_)),
                              ids = Column<std::uint32_t>(std::move(locationIdsByNode_))](NodeId node) {
        return locations[ids.valueOr(node, noLocation)];
    };
    const auto getFile = [getLocation, files = std::move(files_).finish()](NodeId node) {
        const StringId file = getLocation(node).file;
        return file == 0 ? Value() : Value(files[file]);
    };
    const auto getLine = [getLocation](NodeId node) {
        const std::uint32_t line = getLocation(node).line;
        return line == 0 ? Value() : Value(line);
    };
    builder.addColumn({.name = "file",
                       .help = "The source file of the region.",
                       .scale = ExtraColumn::Scale::Category,
                       .value = getFile,
                       .type = ColumnType::String,
                       .role = ExtraColumn::Role::SourceFile});
    builder.addColumn({.name = "line",
                       .help = "The first line of the region in its source file.",
                       .value = getLine,
                       .type = ColumnType::Integer,
                       .role = ExtraColumn::Role::SourceLine});
}

} // namespace orrery::otf2
