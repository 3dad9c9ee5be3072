#include "trace_queries.hpp"

#include <orrery/model/samples.hpp>

#include <protozero/pbf_writer.hpp>

namespace orrery::test {
namespace {

/// Encodes a profile. A function and its location have the index of the function's name as their id.
class ProfileWriter {
public:
    ProfileWriter& addSampleType(const std::string& name, const std::string& unit) {
        return addMessage(1, {addString(name), addString(unit)});
    }
    /// `stack` lists location ids, leaf first.
    ProfileWriter& addSample(const std::vector<std::uint64_t>& stack, const std::vector<std::int64_t>& values) {
        protozero::pbf_writer profile(bytes_);
        protozero::pbf_writer sample(profile, 2);
        sample.add_packed_uint64(1, stack.begin(), stack.end());
        sample.add_packed_int64(2, values.begin(), values.end());
        return *this;
    }
    std::uint64_t addFunction(const std::string& name) {
        const std::uint64_t id = addString(name);
        addMessage(5, {id, id});
        protozero::pbf_writer profile(bytes_);
        protozero::pbf_writer location(profile, 4);
        location.add_uint64(1, id);
        protozero::pbf_writer(location, 4).add_uint64(1, id);
        return id;
    }
    /// Adds a function that starts on line 10 of `file`. Returns a location on `line` of it.
    std::uint64_t addSourceLine(const std::string& name, const std::string& file, std::uint64_t line) {
        const std::uint64_t id = addString(name);
        addMessage(5, {id, id, id, addString(file), 10});
        protozero::pbf_writer profile(bytes_);
        protozero::pbf_writer location(profile, 4);
        location.add_uint64(1, id);
        protozero::pbf_writer lineMessage(location, 4);
        lineMessage.add_uint64(1, id);
        lineMessage.add_uint64(2, line);
        return id;
    }
    /// Adds a location without symbols at `address`, in a mapping of `path` at `start`.
    std::uint64_t addAddress(const std::string& path, std::uint64_t start, std::uint64_t address) {
        const std::uint64_t id = addString(path);
        addMessage(3, {id, start, start + 0x1000, 0, id}).addMessage(4, {id, id, address});
        return id;
    }
    void setFramePatterns(const std::string& drop, const std::string& keep) {
        protozero::pbf_writer(bytes_).add_uint64(7, addString(drop));
        protozero::pbf_writer(bytes_).add_uint64(8, addString(keep));
    }
    [[nodiscard]] std::string encodeProfile() const {
        std::string bytes = bytes_;
        for (const std::string& text : strings_) {
            protozero::pbf_writer(bytes).add_string(6, text);
        }
        return bytes;
    }

private:
    std::uint64_t addString(const std::string& text) {
        strings_.push_back(text);
        return strings_.size() - 1;
    }
    ProfileWriter& addMessage(std::uint32_t field, const std::vector<std::uint64_t>& numbers) {
        protozero::pbf_writer profile(bytes_);
        protozero::pbf_writer message(profile, field);
        for (std::uint32_t index = 0; index < numbers.size(); ++index) {
            message.add_uint64(index + 1, numbers[index]);
        }
        return *this;
    }

    std::string bytes_;
    std::vector<std::string> strings_{""};
};

std::string getProfilePath(const std::string& name) {
    return getDataPath("dialects/pprof-" + name + ".pb.gz");
}

} // namespace

TEST_CASE("pprof: the lines of a function share its node, and equal names in two files do not") {
    ProfileWriter writer;
    writer.addSampleType("samples", "count");
    const std::uint64_t caller = writer.addSourceLine("main", "main.c", 11);
    writer.addSample({writer.addSourceLine("parse", "json.c", 12), caller}, {1});
    writer.addSample({writer.addSourceLine("parse", "json.c", 15), caller}, {2});
    writer.addSample({writer.addSourceLine("parse", "yaml.c", 12), caller}, {4});
    const Trace trace = loadContent(writer.encodeProfile());
    CHECK(formatTree(trace) == "main(parse (json.c) parse (yaml.c))");
    CHECK(getNodeValue(trace, "parse (json.c)") == 3);
    const SampleSet& samples = *trace.samples;
    REQUIRE(samples.size() == 3);
    const CallSite leaf = samples.callSites[samples.callSite[1]];
    CHECK(samples.frames[leaf.frame].line == 15);
    CHECK(samples.frames[leaf.frame].functionLine == 10);
    CHECK(samples.frames[samples.callSites[leaf.parent].frame].line == 11);
}

TEST_CASE("pprof: the profiles of a run use one sample type") {
    CHECK_THROWS_WITH(loadFiles({getProfilePath("cpu"), getProfilePath("mutex")}),
                      containsText("include none with the same name"));
    CHECK(loadFiles({getProfilePath("heap"), getProfilePath("allocs")}).nodes.value[0] ==
          2 * loadFile(getProfilePath("heap")).nodes.value[0]);

    TempDirectory directory;
    const std::string both = directory.write("both", ProfileWriter()
                                                         .addSampleType("samples", "count")
                                                         .addSampleType("cpu", "nanoseconds")
                                                         .addSample({}, {1, 50})
                                                         .encodeProfile());
    const std::string counts =
        directory.write("counts", ProfileWriter().addSampleType("samples", "count").addSample({}, {2}).encodeProfile());
    const std::string times = directory.write(
        "times", ProfileWriter().addSampleType("cpu", "microseconds").addSample({}, {3}).encodeProfile());
    CHECK(loadFiles({both, counts}).nodes.value[0] == 3);
    CHECK(loadFiles({both, times}).nodes.value[0] == 3050);
}

TEST_CASE("pprof: a baseline is read with the sample type of the main input") {
    const Trace heap = loadFile(getProfilePath("heap"));
    const Trace compared = runTransform(heap, "compare", {{"baseline", getProfilePath("allocs")}});
    const ExtraColumn* const delta = compared.findColumn("delta");
    REQUIRE(delta != nullptr);
    for (NodeId node = 0; node < compared.tree.size(); ++node) {
        CHECK(delta->value(node).real() == 0);
    }
    CHECK_THROWS_WITH(runTransform(loadFile(getProfilePath("cpu")), "compare", {{"baseline", getProfilePath("mutex")}}),
                      containsText("unknown sample type 'cpu'"));
}

TEST_CASE("pprof: the values of a difference profile are net sums") {
    const Trace trace = loadFile(getProfilePath("diff"));
    CHECK(getNodeValue(trace, "same") == 0);
    CHECK(getNodeValue(trace, "grew") == 200);
}

TEST_CASE("pprof: drop_frames removes a frame and its callees unless keep_frames matches it") {
    const Trace trace = loadFile(getProfilePath("drop"));
    CHECK(formatTree(trace) == "main(load draw)");
    CHECK(getNodeValue(trace, "load") == 700);

    ProfileWriter writer;
    writer.addSampleType("space", "bytes").setFramePatterns("alloc.*|new", "alloc_pool");
    const std::uint64_t caller = writer.addFunction("renew");
    const std::uint64_t allocator = writer.addFunction("new(unsigned long)");
    writer.addSample({writer.addFunction("grow"), allocator, caller}, {1});
    writer.addSample({writer.addFunction("alloc_pool"), caller}, {2}).addSample({allocator}, {4});
    CHECK(formatTree(loadContent(writer.encodeProfile())) == "input(renew(alloc_pool) new(unsigned long))");
}

TEST_CASE("pprof: an address is identified by its binary and offset, and a bad sample is skipped") {
    ProfileWriter writer;
    writer.addSampleType("samples", "count");
    writer.addSample({writer.addAddress("/lib/a.so", 0x1000, 0x1010)}, {1});
    writer.addSample({writer.addAddress("/lib/b.so", 0x1000, 0x1010)}, {2});
    writer.addSample({writer.addAddress("/lib/a.so", 0x5000, 0x5010)}, {4}).addSample({}, {8, 8});
    const Trace trace = loadContent(writer.encodeProfile());
    CHECK(formatTree(trace) == "input(a.so+0x10 b.so+0x10)");
    CHECK(getNodeValue(trace, "a.so+0x10") == 5);
    CHECK(getProblemCount(trace, "bad_record") == 1);
}

} // namespace orrery::test
