#pragma once

#include <orrery/build/trace_builder.hpp>

namespace orrery::otf2 {

/// Builds the node columns `file` and `line` from the source locations of regions.
class SourceColumns {
public:
    /// The id of no source location.
    static constexpr std::uint32_t noLocation = 0;

    /// Returns an id for setNodeLocation(), or noLocation if `file` names no file. A `line` of 0 is unknown.
    std::uint32_t addLocation(std::string_view file, std::uint32_t line);
    void setNodeLocation(NodeId node, std::uint32_t locationId) {
        if (locationId != noLocation) {
            locationIdsByNode_.put(node, locationId, noLocation);
        }
    }

    /// Adds the columns to `builder`, unless no node has a location.
    void finish(TraceBuilder& builder) &&;

private:
    struct SourceLocation {
        StringId file;
        std::uint32_t line;
    };

    StringPool files_;
    Buffer<SourceLocation> locations_ = Buffer<SourceLocation>(1, {0, 0});
    Buffer<std::uint32_t> locationIdsByNode_;
};

} // namespace orrery::otf2
