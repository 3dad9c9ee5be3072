#include "dialects.hpp"
#include "key_values.hpp"
#include "traces_report.hpp"

#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>

#include <array>
#include <vector>

namespace orrery::spans {
namespace {

using Type = Json::Type;

/// Each level of wrapping has its own scope, as routes with a cycle would limit the recovery from syntax errors.
enum SpanScope : JsonScope {
    Document = 1,
    InnerDocument,
    InnermostDocument,
    InnerDocuments,
    InnermostDocuments,
    JaegerSpans,
    Resources,
    Resource,
    Libraries,
    Library,
    OtlpSpans,
    OtherSignals,
    SpanList,
    InnerSpanList,
    InnermostSpanList,
};

/// For dialects whose spans are top-level values or the elements of plain arrays.
constexpr std::array listRoutes{JsonRoute{jsonRootScope, Type::Array, "", SpanList},
                                JsonRoute{SpanList, Type::Array, "", InnerSpanList},
                                JsonRoute{InnerSpanList, Type::Array, "", InnermostSpanList}};

/// For OTLP and Jaeger, and for what the query interfaces of Jaeger and Tempo wrap them in.
std::vector<JsonRoute> buildDocumentRoutes() {
    std::vector<JsonRoute> routes{
        {jsonRootScope, Type::Object, "", Document},
        {Resources, Type::Object, "", Resource},
        {Libraries, Type::Object, "", Library},
        {Library, Type::Array, "spans", OtlpSpans},
        {jsonRootScope, Type::Array, "", InnerDocuments},
        {InnerDocuments, Type::Object, "", InnerDocument},
        {InnermostDocuments, Type::Object, "", InnermostDocument},
        {Document, Type::Array, "data", InnerDocuments},
        {InnerDocument, Type::Array, "data", InnermostDocuments},
    };
    const auto addRoutes = [&](std::initializer_list<SpanScope> sources, Type container,
                               std::initializer_list<std::string_view> keys, SpanScope target) {
        for (const std::string_view key : keys) {
            for (const SpanScope source : sources) {
                routes.push_back({source, container, key, target});
            }
        }
    };
    const auto documents = {Document, InnerDocument, InnermostDocument};
    // Java's logging exporter writes one resource per line.
    addRoutes({Resource, Document}, Type::Array,
              {"scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans"}, Libraries);
    addRoutes(documents, Type::Array, {"resourceSpans", "resource_spans", "batches"}, Resources);
    addRoutes(documents, Type::Array, {"spans"}, JaegerSpans);
    addRoutes({Document}, Type::Object, {"result", "trace"}, InnerDocument);
    addRoutes({InnerDocument}, Type::Object, {"result", "trace"}, InnermostDocument);
    addRoutes({Document}, Type::Array, {"resourceLogs", "resourceMetrics", "resource_logs", "resource_metrics"},
              OtherSignals);
    return routes;
}

bool isZipkin(std::string_view head) {
    return hasJsonPath(head, {"[].traceId", "[][].traceId", ".traceId"}) &&
           hasJsonPath(head, {"[].id", "[][].id", ".id"});
}

bool isConsoleOutput(std::string_view head) {
    return hasJsonPath(head, {".SpanContext.SpanID", "[].SpanContext.SpanID"}) ||
           (hasJsonPath(head, {".context.span_id", "[].context.span_id"}) &&
            hasJsonPath(head, {".start_time", "[].start_time"}));
}

class Reader {
public:
    explicit Reader(TraceBuilder& builder) : builder_(builder), spans_(builder) {}

    void read(Input& input, const Progress& progress) {
        spans_.beginFile(input.path());
        const bool isConsole = isConsoleOutput(input.head());
        const bool isList = isConsole || isZipkin(input.head());
        const auto routes = isList ? std::span<const JsonRoute>(listRoutes) : documentRoutes_;
        const std::uint64_t truncatedLine = readJson(input, routes, progress, [&](const JsonEvent& jsonEvent) {
            if (!isList) {
                handleDocumentEvent(jsonEvent);
            } else if (jsonEvent.kind == JsonEvent::Kind::Record && isConsole) {
                addConsoleSpan(spans_, jsonEvent);
            } else if (jsonEvent.kind == JsonEvent::Kind::Record) {
                zipkin_.addSpan(jsonEvent);
            }
        });
        reportIfCutShort(builder_, input, truncatedLine);
    }

    void finish() { spans_.finish(); }

private:
    /// A span whose service name may appear later in the file.
    struct PendingSpan {
        NodeId span;
        /// In `processIds_`; for OTLP, the empty one.
        StringId process;
    };

    void handleDocumentEvent(const JsonEvent& jsonEvent) {
        const Json& value = *jsonEvent.value;
        const bool isServiceScope = jsonEvent.scope == Resource || jsonEvent.scope == Document ||
                                    jsonEvent.scope == InnerDocument || jsonEvent.scope == InnermostDocument;
        if (jsonEvent.kind != JsonEvent::Kind::Record) {
            if (jsonEvent.kind == JsonEvent::Kind::Leave && isServiceScope) {
                resolveServices();
            }
        } else if (jsonEvent.scope == OtlpSpans) {
            if (const NodeId span = addOtlpSpan(spans_, jsonEvent); span != noNode) {
                pendingSpans_.push_back({span, 0});
            }
        } else if (jsonEvent.scope == JaegerSpans) {
            readJaegerSpan(jsonEvent);
        } else if (isServiceScope) {
            readServiceNames(value);
        } else if (jsonEvent.scope != Library && jsonEvent.scope != OtherSignals) {
            jsonEvent.throwParseError(value, "an object that holds spans");
        }
    }

    void readServiceNames(const Json& member) {
        if (member.key() == "resource") {
            services_.put(0, builder_.intern(findPairValue(member["attributes"], "service.name").text()));
        } else if (member.key() == "processes") {
            for (const Json& process : member) {
                services_.put(processIds_.intern(process.key()), builder_.intern(process["serviceName"].text()));
            }
        }
    }

    void readJaegerSpan(const JsonEvent& jsonEvent) {
        const NodeId span = addJaegerSpan(spans_, jsonEvent);
        if (span == noNode) {
            return;
        }
        const Json& json = *jsonEvent.value;
        if (const Json& service = json["process"]["serviceName"]; service.exists()) {
            spans_.setService(span, service.text());
        } else {
            pendingSpans_.push_back({span, processIds_.intern(json["processID"].text())});
        }
    }

    void resolveServices() {
        for (const auto [span, process] : pendingSpans_) {
            const StringId service = process < services_.size() ? services_[process] : 0;
            spans_.setService(span, std::string(service != 0 ? builder_.text(service) : processIds_[process]));
        }
        pendingSpans_.clear();
        services_.clear();
    }

    TraceBuilder& builder_;
    SpanBuilder spans_;
    Buffer<PendingSpan> pendingSpans_;
    StringPool processIds_;
    /// By process id: the service's name, within the current trace or resource.
    Buffer<StringId> services_;
    ZipkinReader zipkin_{spans_};
    std::vector<JsonRoute> documentRoutes_ = buildDocumentRoutes();
};

class SpansFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {"spans", "Distributed traces in JSON: OpenTelemetry (OTLP), Jaeger and Zipkin v2"};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        // A collector's file may hold many lines of logs and metrics before its first span.
        const bool hasSpanKeys =
            hasJsonPath(input.head(), {".resourceSpans", ".resourceLogs", ".resourceMetrics", "[].resourceSpans",
                                       ".result.resourceSpans", ".trace.resourceSpans", ".batches[].resource",
                                       ".resource_spans", ".resource_logs", ".scopeSpans", ".batches[].scopeSpans",
                                       ".batches[].instrumentationLibrarySpans", "[].data[].spans", ".spans[].spanID",
                                       "[].spans[].spanID", ".data[].spans"});
        if (hasSpanKeys) {
            return Match::Certain;
        }
        // A log may well have a trace id and an id on each line.
        const bool isSpanList = isZipkin(input.head()) || isConsoleOutput(input.head());
        return isSpanList && !hasJsonPath(input.head(), {".lane", ".node"}) ? Match::Likely : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& /*settings*/, TraceBuilder& builder,
              const Progress& progress) const override {
        Reader reader(builder);
        for (Input& input : inputs) {
            reader.read(input, progress);
        }
        reader.finish();
    }
};

} // namespace
} // namespace orrery::spans

ORRERY_PLUGIN(orrery::spans::SpansFormat, orrery::spans::TracesReport);
