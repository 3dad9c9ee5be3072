#pragma once

#include "line_writer.hpp"
#include "log_keys.hpp"

#include <orrery/model/schema.hpp>

#include <vector>

namespace orrery::events {

/// Writes the lines of nodes and instants. Thread-safe.
class EventWriter {
public:
    EventWriter(const Trace& trace, const LogKeys& keys);

    /// Writes the line of the start of `node` and, if it has times, that of its end.
    void writeNode(JsonLineWriter& json, NodeId node) const;
    void writeInstant(JsonLineWriter& json, std::uint32_t row) const;
    /// Returns whether the trace has a column for which isSavedByName() holds.
    [[nodiscard]] bool hasNamedColumns() const { return !namedColumns_.empty(); }

private:
    /// Writes the self value if the reader's sum reproduces the total exactly, else the total.
    void writeNodeValue(JsonLineWriter& json, NodeId node) const;
    [[nodiscard]] bool isImplied(EventId event) const;
    void beginEvent(JsonLineWriter& json, EventId event) const;
    void endEvent(JsonLineWriter& json, EventId event) const;
    void writeAttributes(JsonLineWriter& json, std::span<const Attribute> attributes) const;
    void writeEventData(JsonLineWriter& json, EventId event) const;
    void writeNamedColumns(JsonLineWriter& json, EventId event) const;
    void writeCells(JsonLineWriter& json, ExtraColumn::Subject subject, std::uint32_t id) const;

    const Trace& trace_;
    const LogKeys& keys_;
    std::vector<StoredColumnView> namedColumns_;
};

} // namespace orrery::events
