#include <orrery/build/label_queue.hpp>
#include <orrery/build/location_table.hpp>
#include <orrery/build/trace_builder.hpp>
#include <orrery/input/cut_short.hpp>
#include <orrery/input/input.hpp>
#include <orrery/input/json_reader.hpp>
#include <orrery/plugin/entry.hpp>
#include <orrery/plugin/format.hpp>
#include <orrery/plugin/value_rule.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace orrery {
namespace {

enum Scope : JsonScope { Node = 1, Children };

bool hasShortKeys(std::string_view head) {
    return hasJsonPath(head, {".c[].n", ".c[].v", ".c[].c", "[].c[].n"}) &&
           !hasJsonPath(head, {".children", "[].children"});
}

/// The candidate keys for each field of a node, in descending priority.
struct NodeKeys {
    NodeKeys(const Settings& settings, bool useShortKeys) {
        const auto selectKeys = [&](std::string_view parameter, const std::vector<std::string>& defaultKeys,
                                    const char* shortKey) {
            if (!settings.text(parameter).empty()) {
                return std::vector{settings.text(parameter)};
            }
            return useShortKeys ? std::vector<std::string>{shortKey} : defaultKeys;
        };
        children = selectKeys("children", {"children"}, "c").front();
        labels = selectKeys("label", {"name", "label", "title", "text", "id"}, "n");
        values = selectKeys("value", {"value", "size"}, "v");
    }

    std::string children;
    std::vector<std::string> labels;
    std::vector<std::string> values;
};

class Reader {
public:
    Reader(TraceBuilder& builder, const Settings& settings) : builder_(builder), settings_(settings) {}

    void read(Input& input, const Progress& progress) {
        locations_.beginFile(input.path());
        const NodeKeys keys(settings_, hasShortKeys(input.head()));
        const std::array routes{JsonRoute{Children, Json::Type::Object, "", Node},
                                JsonRoute{Node, Json::Type::Array, keys.children, Children},
                                JsonRoute{jsonRootScope, Json::Type::Object, "", Node},
                                JsonRoute{jsonRootScope, Json::Type::Array, "", Children}};
        reportIfCutShort(builder_, input,
                         readJson(input, routes, progress, [&](const JsonEvent& event) { handleEvent(event, keys); }));
        values_.endInput();
    }

    void finish() {
        labels_.flush();
        for (const auto& [parameter, isFound] : {std::pair("label", hasLabels_), {"value", !values_.empty()}}) {
            if (!isFound && !settings_.text(parameter).empty()) {
                throw Error("no node has the " + std::string(parameter) + " key '" + settings_.text(parameter) + "'");
            }
        }
        nonNumericValues_.report("value_not_a_number", locations_, builder_);
        values_.finish(settings_.text("unit"));
    }

private:
    static constexpr std::uint8_t noRank = 255;

    struct OpenNode {
        NodeId node;
        /// The ranks of the keys that supplied the current label and value; lower is better.
        std::uint8_t labelRank = noRank;
        std::uint8_t valueRank = noRank;
        float roundingError = 0;
        double value = 0;
    };

    static std::uint8_t findKeyRank(std::string_view key, const std::vector<std::string>& candidates) {
        const auto found = std::ranges::find(candidates, key);
        return found == candidates.end() ? noRank : static_cast<std::uint8_t>(found - candidates.begin());
    }

    NodeId addNode(StringId label) {
        return builder_.addNode(openNodes_.empty() ? noNode : openNodes_.back().node, label);
    }

    void handleEvent(const JsonEvent& event, const NodeKeys& keys) {
        if (event.isRecord(Node)) {
            handleMember(event, *event.value, keys);
        } else if (event.isEnter(Node)) {
            openNodes_.push_back({addNode(0)});
        } else if (event.isLeave(Node)) {
            if (openNodes_.back().valueRank != noRank) {
                values_.add(openNodes_.back().node, openNodes_.back().value, openNodes_.back().roundingError);
            }
            openNodes_.pop_back();
        } else if (event.kind == JsonEvent::Kind::Record) {
            if (openNodes_.empty() || !event.value->isText()) {
                event.throwParseError(*event.value, "an object that describes a node");
            }
            addNode(builder_.intern(event.value->text()));
        }
    }

    void handleMember(const JsonEvent& event, const Json& member, const NodeKeys& keys) {
        OpenNode& current = openNodes_.back();
        if (!member.exists()) {
            return;
        }
        if (member.key() == keys.children) {
            event.throwParseError(member, "a list of nodes");
        }
        const std::uint8_t labelRank =
            member.text().empty() && !member.isText() ? noRank : findKeyRank(member.key(), keys.labels);
        if (labelRank < current.labelRank) {
            current.labelRank = labelRank;
            labels_.setLabel(current.node, member.text());
            hasLabels_ = true;
        }
        std::uint8_t valueRank = findKeyRank(member.key(), keys.values);
        if (valueRank < current.valueRank) {
            if (const auto number = member.real()) {
                current.value = *number;
                current.roundingError = static_cast<float>(getRoundingError(member.text()));
                current.valueRank = valueRank;
            } else {
                nonNumericValues_.add(locations_.packLocation(event.line));
                valueRank = noRank;
            }
        }
        // A higher-priority key may still follow, so a lower-priority member is also kept as an attribute.
        if (labelRank != 0 && valueRank != 0) {
            builder_.addAttribute(makeJsonAttribute(builder_, EventId::startOf(current.node), member.key(), member));
        }
    }

    TraceBuilder& builder_;
    const Settings& settings_;
    ValueCollector values_{builder_, settings_};
    LabelQueue labels_{builder_};
    LocationTable locations_;
    Buffer<OpenNode> openNodes_;
    bool hasLabels_ = false;
    ProblemCounter nonNumericValues_;
};

class TreeJsonFormat : public Format {
public:
    [[nodiscard]] StageInfo info() const override {
        return {
            "tree-json",
            "A hierarchy of nested JSON objects, as for d3",
            {Parameter::text("children", "", "The key of a node's children, if it is not children or c."),
             Parameter::text("label", "", "The key of a node's label, if it is not name, label, title, text, id or n."),
             Parameter::text("value", "", "The key of a node's value, if it is not value, size or v."),
             Parameter::text("unit", "", "The unit of the values, such as bytes, ms or samples."),
             makeValuesParameter()}};
    }

    [[nodiscard]] Match recognise(Input& input) const override {
        const std::string_view head = input.head();
        if (hasJsonPath(head, {".children[]", "[].children[]"}) || hasShortKeys(head)) {
            return Match::Likely;
        }
        return hasJsonPath(head, {".children", "[].children"}) ? Match::Plausible : Match::No;
    }

    void read(std::span<Input> inputs, const Settings& settings, TraceBuilder& builder,
              const Progress& progress) const override {
        Reader reader(builder, settings);
        for (Input& input : inputs) {
            reader.read(input, progress);
        }
        reader.finish();
    }
};

} // namespace
} // namespace orrery

ORRERY_PLUGIN(orrery::TreeJsonFormat);
