#include "writer.hpp"

#include "event_writer.hpp"
#include "line_writer.hpp"
#include "log_keys.hpp"
#include "sample_writer.hpp"
#include "schema.hpp"

#include <orrery/base/parallel.hpp>
#include <orrery/base/progress.hpp>
#include <orrery/model/sample_queries.hpp>

#include <vector>

namespace orrery::events {
namespace {

constexpr std::size_t rowsPerChunk = 4096;
constexpr std::size_t chunksPerBatch = 16;

void writeColumnType(JsonLineWriter& json, ColumnType type) {
    if (type != ColumnType::Unspecified) {
        json.writeKey("type").writeString(getEnumName(typeNames, type));
    }
}

void writeEventReference(JsonLineWriter& json, EventId event) {
    if (event.isInstant()) {
        json.writeInteger(event.row());
    } else {
        json.writeString(std::to_string(event.row()) + (event.source() == EventId::Source::Start ? ".start" : ".end"));
    }
}

class LogWriter {
public:
    LogWriter(const Trace& trace, const std::function<void(std::string_view)>& writeBytes, const Progress& progress)
        : trace_(trace), writeBytes_(writeBytes), progress_(progress), keys_(trace), eventWriter_(trace, keys_) {
        for (const ExtraTable& table : trace.tables) {
            tables_.push_back(table.make(progress));
        }
    }

    void write() {
        writeRows(1, [&](JsonLineWriter& json, std::uint32_t /*row*/) {
            writeHeader(json);
            writeDiagnostics(json);
            writeColumns(json);
        });
        writeRows(trace_.lanes.size(), [&](JsonLineWriter& json, LaneId lane) { keys_.writeLane(json, lane); });
        writeRows(trace_.groups.size(), [&](JsonLineWriter& json, GroupId group) { keys_.writeGroup(json, group); });
        writeRows(trace_.tree.size(), [&](JsonLineWriter& json, NodeId node) { eventWriter_.writeNode(json, node); });
        writeRows(trace_.instants.size(),
                  [&](JsonLineWriter& json, std::uint32_t row) { eventWriter_.writeInstant(json, row); });
        writeRows(trace_.messages.size(), [&](JsonLineWriter& json, std::uint32_t row) {
            const Message message = trace_.messages[row];
            writeEventReference(beginDeclaration(json, isOrderEdge(message) ? "order" : "message").writeKey("from"),
                                message.from);
            writeEventReference(json.writeKey("to"), message.to);
            json.endLine();
        });
        for (const Counter& counter : trace_.counters) {
            writeRows(counter.times.size(),
                      [&](JsonLineWriter& json, std::uint32_t row) { writeCounterSample(json, keys_, counter, row); });
        }
        if (trace_.samples != nullptr) {
            writeSamples(*trace_.samples);
        }
        for (std::size_t index = 0; index < tables_.size(); ++index) {
            writeTable(trace_.tables[index], tables_[index]);
        }
        writeBytes_("{\"orrery\":\"end\"}\n");
    }

private:
    /// Formats `rowCount` rows in parallel and writes them in order.
    void writeRows(std::size_t rowCount, const std::function<void(JsonLineWriter&, std::uint32_t)>& writeRow) {
        for (std::size_t writtenCount = 0; writtenCount < rowCount; writtenCount += rowsPerChunk * chunksPerBatch) {
            progress_.report("Writing", writtenCount, rowCount);
            const std::size_t chunkCount =
                std::min(chunksPerBatch, (rowCount - writtenCount + rowsPerChunk - 1) / rowsPerChunk);
            parallelFor(chunkCount, 1, [&](std::size_t first, std::size_t last) {
                for (std::size_t chunkIndex = first; chunkIndex < last; ++chunkIndex) {
                    chunks_[chunkIndex].clear();
                    JsonLineWriter json(chunks_[chunkIndex]);
                    const std::size_t start = writtenCount + (chunkIndex * rowsPerChunk);
                    for (std::size_t row = start; row < std::min(start + rowsPerChunk, rowCount); ++row) {
                        writeRow(json, static_cast<std::uint32_t>(row));
                    }
                }
            });
            for (const std::string& chunk : std::span(chunks_).first(chunkCount)) {
                writeBytes_(chunk);
            }
        }
    }

    void writeSamples(const SampleSet& samples) {
        writeRows(samples.frames.size(),
                  [&](JsonLineWriter& json, FrameId frame) { writeStackFrame(json, trace_, frame); });
        writeRows(samples.callSites.size(),
                  [&](JsonLineWriter& json, CallSiteId site) { writeCallSite(json, samples, site); });
        writeRows(samples.size(),
                  [&](JsonLineWriter& json, std::uint32_t row) { writeStackSample(json, keys_, samples, row); });
    }

    [[nodiscard]] bool isOrderEdge(const Message& message) const {
        return trace_.hasFlag(message.from, EventFlag::junction) || trace_.hasFlag(message.to, EventFlag::junction);
    }

    [[nodiscard]] std::int64_t getRequiredVersion() const {
        const auto hasBit = [](const Column<std::uint8_t>& column, std::uint8_t bit) {
            return std::ranges::any_of(column, [bit](std::uint8_t flags) { return (flags & bit) != 0; });
        };
        const auto hasNewRole = [](const Table& table) {
            return std::ranges::any_of(
                table.columns, [](const TableColumn& column) { return column.role > TableColumn::Role::Group; });
        };
        const auto isInLaneTree = [](const Lane& lane) {
            return lane.kind != LaneKind::Thread || lane.parent != noLane || !lane.systemId.empty() ||
                   !lane.baseName.empty();
        };
        const bool needsLatest = std::ranges::any_of(tables_, hasNewRole) || eventWriter_.hasNamedColumns() ||
                                 !trace_.nodes.self.empty() ||
                                 hasBit(trace_.nodes.flags, NodeFlag::weightless | NodeFlag::sampled) ||
                                 hasBit(trace_.eventFlags.instants, EventFlag::junction) ||
                                 std::ranges::any_of(trace_.lanes, isInLaneTree) || !trace_.counters.empty() ||
                                 trace_.samples != nullptr || std::ranges::any_of(trace_.columns, isSourceColumn);
        return needsLatest ? latestLogVersion : firstLogVersion;
    }

    /// The reader counts backward messages again, so only those that a transform has removed are declared.
    [[nodiscard]] std::uint64_t getCountToDeclare(const Problem& problem) const {
        if (problem.name != "received_before_sent") {
            return problem.count;
        }
        const auto backwardCount = std::ranges::count_if(trace_.messages, [&](const Message& message) {
            return !isOrderEdge(message) && trace_.time.valueOr(message.to, 0) < trace_.time.valueOr(message.from, 0);
        });
        return problem.count - std::min<std::uint64_t>(problem.count, backwardCount);
    }

    void writeHeader(JsonLineWriter& json) const {
        json.openBracket().writeKey("orrery").writeInteger(getRequiredVersion());
        json.writeNonEmptyString("unit", trace_.timeUnit)
            .writeNonEmptyString("value_unit", trace_.valueUnit)
            .writeKey("name")
            .writeString(trace_.name);
        json.writeKey("saved_from").writeString(trace_.originalFormat.empty() ? trace_.format : trace_.originalFormat);
        if (trace_.logicalTime) {
            json.writeKey("logical_time").writeRaw("true");
        }
        json.endLine();
    }

    void writeDiagnostics(JsonLineWriter& json) const {
        for (const Note& note : trace_.notes) {
            beginDeclaration(json, "note").writeKey("level").writeString(getEnumName(levelNames, note.level));
            json.writeKey("text").writeString(note.text).writeNonEmptyString("table", note.tableName).endLine();
        }
        for (const Problem& problem : trace_.problems) {
            if (const std::uint64_t count = getCountToDeclare(problem); count > 0) {
                const Place& firstLocation = problem.firstLocation;
                beginDeclaration(json, "problem")
                    .writeKey("name")
                    .writeString(problem.name)
                    .writeKey("count")
                    .writeValue(count);
                json.writeKey("file")
                    .writeString(firstLocation.file)
                    .writeKey("line")
                    .writeValue(firstLocation.line)
                    .writeKey("column")
                    .writeValue(firstLocation.column);
                json.endLine();
            }
        }
        for (const auto& [name, value] : trace_.details) {
            beginDeclaration(json, "detail")
                .writeKey("name")
                .writeString(name)
                .writeKey("value")
                .writeValue(value)
                .endLine();
        }
    }

    void writeColumns(JsonLineWriter& json) const {
        for (const ExtraColumn& column : trace_.columns) {
            beginDeclaration(json, "column").writeKey("name").writeString(column.name);
            json.writeKey("subject").writeString(getEnumName(subjectNames, column.subject));
            json.writeKey("scale")
                .writeString(getEnumName(scaleNames, column.scale))
                .writeKey("is_total")
                .writeValue(column.isTotal);
            writeColumnType(json, column.type);
            if (column.role != inferRole(column)) {
                json.writeKey("role").writeString(getEnumName(columnRoleNames, column.role));
            }
            json.writeNonEmptyString("unit", column.unit).writeNonEmptyString("help", column.help).endLine();
        }
    }

    void writeTable(const ExtraTable& extraTable, const Table& table) {
        writeRows(1, [&](JsonLineWriter& json, std::uint32_t /*row*/) {
            beginDeclaration(json, "table")
                .writeKey("name")
                .writeString(extraTable.name)
                .writeNonEmptyString("title", extraTable.title);
            json.writeKey("in_summary").writeValue(extraTable.inSummary).writeKey("columns").openBracket('[');
            for (const TableColumn& column : table.columns) {
                json.openBracket().writeKey("name").writeString(column.name).writeNonEmptyString("unit", column.unit);
                writeColumnType(json, column.type);
                json.writeKey("role").writeString(getEnumName(roleNames, column.role)).closeBracket();
            }
            json.closeBracket(']').endLine();
        });
        writeRows(table.rows, [&](JsonLineWriter& json, std::uint32_t row) {
            beginDeclaration(json, "row")
                .writeKey("table")
                .writeString(extraTable.name)
                .writeKey("cells")
                .openBracket('[');
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const Value cell = table.cell(row, column);
                const TableColumn::Role role = table.columns[column].role;
                if (role == TableColumn::Role::Event && !cell.isNull()) {
                    writeEventReference(json, EventId::fromBits(static_cast<std::uint32_t>(cell.integer())));
                } else {
                    json.writeValue(role == TableColumn::Role::Lane ? keys_.findLaneKey(cell) : cell);
                }
            }
            json.closeBracket(']').endLine();
        });
    }

    const Trace& trace_;
    const std::function<void(std::string_view)>& writeBytes_;
    const Progress& progress_;
    LogKeys keys_;
    EventWriter eventWriter_;
    /// One for each of Trace::tables. They are made first, because the version in the header depends on them.
    std::vector<Table> tables_;
    std::array<std::string, chunksPerBatch> chunks_;
};

} // namespace

void writeLog(const Trace& trace, const std::function<void(std::string_view)>& writeBytes, const Progress& progress) {
    LogWriter(trace, writeBytes, progress).write();
}

} // namespace orrery::events
