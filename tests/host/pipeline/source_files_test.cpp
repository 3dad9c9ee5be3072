#include "pipeline/source_files.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

#include <sys/stat.h>

#include <filesystem>

namespace orrery::test {
namespace {

TEST_CASE("a source file is found as recorded, beside the input, or by its longest suffix") {
    TempDirectory directory;
    const std::string recordedPath = directory.write("my app/main.js", "as recorded");
    directory.write("run/lib/util.js", "beside the input");
    directory.write("first/util.js", "short suffix");
    directory.write("second/lib/util.js", "long suffix");
    const auto readText = [&](const std::string& path) {
        return readSourceFile(path, {directory.getPath("run/trace.json")},
                              {directory.getPath("first"), directory.getPath("second")})
            .text;
    };
    CHECK(readText(recordedPath) == "as recorded");
    CHECK(readText("file://" + directory.getPath("my%20app/main.js?v=2")) == "as recorded");
    CHECK(readText("lib/util.js") == "beside the input");
    CHECK(readText("/moved/project/lib/util.js") == "long suffix");
    CHECK(readText("/moved/project/util.js") == "short suffix");
    CHECK(readText(R"(C:\project\lib\util.js)") == "long suffix");
    CHECK(readText("webpack://project/lib/util.js") == "long suffix");
    CHECK_THROWS_WITH(readText("/moved/absent.js"), containsText("was not found; --source-dir"));
    CHECK_THROWS_WITH(readText("webpack://project" + recordedPath), containsText("never downloaded"));
    CHECK_THROWS_WITH(readText(""), containsText("was not found"));
}

TEST_CASE("only a regular text file of bounded size is read as a source file") {
    TempDirectory directory;
    const auto readPath = [](const std::string& path) { return readSourceFile(path, {}, {}); };
    REQUIRE(mkfifo(directory.getPath("fifo").c_str(), 0600) == 0);
    CHECK_THROWS_WITH(readPath(directory.getPath("fifo")), containsText("not a regular file"));
    CHECK_THROWS_WITH(readPath(directory.getPath()), containsText("not a regular file"));
    CHECK_THROWS_WITH(readPath(directory.write("binary", std::string("a\0b", 3))), containsText("not a text file"));
    std::filesystem::resize_file(directory.write("large", ""), 17U << 20U);
    CHECK_THROWS_WITH(readPath(directory.getPath("large")), containsText("the limit for a source file is 16 MiB"));
    CHECK(readPath(directory.write("empty", "")).text.empty());
}

} // namespace
} // namespace orrery::test
