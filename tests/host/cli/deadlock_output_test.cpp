#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/run.hpp"

namespace orrery::test {

TEST_CASE("stats leads with the cause of a deadlock, also after convert") {
    TempDirectory directory;
    directory.write("bug.st", "main :- out(X), writeln(X).\nout(_).");
    const std::string command =
        GENERATE("orrery stats bug.st", "orrery convert bug.st -o bug.jsonl && orrery stats bug.jsonl");
    const ProcessResult result = runShell(directory.getPath(), command);
    REQUIRE(result.exitStatus == 0);
    CHECK_THAT(result.out.substr(result.out.find('\n')),
               Catch::StartsWith("\n  Warning: out(X) ended without binding X, at bug.st:2; 1 process waits because "
                                 "of it.\n\nDeadlock causes\n"));
}

} // namespace orrery::test
