#pragma once

#include "span_ids.hpp"

#include <orrery/build/location_table.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/input/json_reader.hpp>

#include <string>
#include <string_view>

namespace orrery::spans {

enum class SpanKind : std::uint8_t { Unspecified, Internal, Server, Client, Producer, Consumer };

/// Accepts OTLP's numbers, and names such as "client", "SPAN_KIND_SERVER" and "SpanKind.INTERNAL".
SpanKind parseSpanKind(std::string_view text);

/// The fields that every dialect has. They are decoded first, so that a bad record changes no state.
struct SpanFields {
    std::string_view traceId;
    std::string_view id;
    std::string_view parentId;
    std::string_view name;
    SpanKind kind = SpanKind::Unspecified;
    Time start = never;
    Time end = never;
};

/// Shared by all dialects: links spans into traces and converts calls to messages. No other code may add nodes after it
/// is constructed.
class SpanBuilder {
public:
    explicit SpanBuilder(TraceBuilder& builder);

    [[nodiscard]] TraceBuilder& getTraceBuilder() const { return builder_; }
    void beginFile(const std::string& path) { locations_.beginFile(path); }

    SpanKey internKey(std::string_view traceId, std::string_view spanId) {
        return ids_.internSpan(ids_.internTrace(traceId), spanId);
    }
    /// Throws JsonRecordError if `record` is not an object or has no span id.
    static void validateRecord(const JsonEvent& record, const SpanFields& fields);

    NodeId addSpan(const JsonEvent& record, const SpanFields& fields);
    /// Returns noNode if the span was exported before; it then only completes the earlier copy's end.
    NodeId addUnlessDuplicate(const JsonEvent& record, const SpanFields& fields);
    /// Applies those of `fields` that are set.
    void updateSpan(NodeId span, const SpanFields& fields);

    /// Calls `visit(NodeId)` for the spans that have `key`, the last added first.
    template <typename Visit> void forEachWithKey(SpanKey key, Visit visit) {
        // The limit keeps the time linear if a writer gives all spans one id.
        constexpr int maxSpanCount = 256;
        NodeId span = key < lastSpanByKey_.size() ? lastSpanByKey_[key] : noNode;
        for (int count = 0; span != noNode && count < maxSpanCount; span = getSpan(span).previousWithKey, ++count) {
            visit(span);
        }
    }

    [[nodiscard]] SpanKind getKind(NodeId span) { return getSpan(span).kind; }
    /// Allows `span` to share the id of the client span that called it, which then becomes its parent.
    void markServerHalf(NodeId span) { getSpan(span).sharesId = true; }
    [[nodiscard]] bool isServerHalf(NodeId span) { return getSpan(span).sharesId; }
    void setService(NodeId span, std::string_view service);
    /// `host` distinguishes the instances of a service; 0 is unknown.
    void setHost(NodeId span, std::uint32_t host) { hosts_.put(span - firstNode_, host); }
    /// With `canBeParent`, `from` becomes the parent if the span has none and that makes no cycle.
    void addLink(NodeId span, SpanKey from, bool canBeParent = false);
    /// An invalid `timestamp` counts as missing, and the mark then gets the start of the span.
    EventId addMark(NodeId span, const JsonEvent& record, const Json& timestamp, int decimals, std::string_view label);
    void addAttribute(EventId owner, std::string_view key, const Json& value);

    void finish();

private:
    struct Span {
        SpanKey key;
        SpanKey parent;
        NodeId previousWithKey;
        GroupId trace;
        PackedLocation location;
        SpanKind kind = SpanKind::Unspecified;
        bool sharesId = false;
    };
    struct Link {
        SpanKey from;
        NodeId to;
        bool canBeParent;
    };
    struct Mark {
        EventId event;
        NodeId span;
    };

    Span& getSpan(NodeId node) { return spans_[node - firstNode_]; }
    [[nodiscard]] Time getStart(NodeId node) const { return builder_.timeOf(EventId::startOf(node)); }
    [[nodiscard]] Time getEnd(NodeId node) const { return builder_.timeOf(EventId::endOf(node)); }
    [[nodiscard]] bool hasStart(NodeId node) const { return getStart(node) != never; }
    [[nodiscard]] std::uint32_t getHost(NodeId node) const {
        return node - firstNode_ < hosts_.size() ? hosts_[node - firstNode_] : 0;
    }
    NodeId addWithKey(const JsonEvent& record, const SpanFields& fields, std::uint32_t traceIndex, SpanKey key);
    void applyFields(NodeId span, const SpanFields& fields, std::uint32_t traceIndex);

    void clearZeroTimes();
    void resolveTimes();
    /// Sorts by the start of each lane's first span, which puts callers above the services that they call.
    void sortLanes();
    /// The groups hold the same ids, but a transform may replace them.
    void addTraceIdColumn();

    // In span_parents.cpp.

    /// Returns the span that `key` refers to when used by `referrer`, or noNode.
    NodeId resolveKey(SpanKey key, NodeId referrer);
    /// Returns the first span that has the key of `span` and is not a server half, or noNode.
    NodeId findClientHalf(NodeId span);
    void linkParents();
    void addCallMessage(NodeId callee);
    void addLinkMessages();

    TraceBuilder& builder_;
    NodeId firstNode_;
    LocationTable locations_;
    SpanIds ids_;
    std::string idBuffer_;
    Buffer<GroupId> groupByTrace_;
    std::uint64_t traceCount_ = 0;
    StringPool traceIds_;
    Buffer<StringId> traceIdByGroup_;
    Buffer<NodeId> lastSpanByKey_;
    Buffer<Span> spans_;
    Buffer<std::uint32_t> hosts_;
    Buffer<Link> links_;
    Buffer<Mark> marks_;
    ProblemCounter duplicates_;
    ProblemCounter untimedMarks_;
};

} // namespace orrery::spans
