#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 handles the exceptions of the paths that the check reports
int main(int argc, char** argv) {
    // The user's own plugins, views and settings must not change a result.
    unsetenv("ORRERY_PLUGIN_PATH");
    setenv("XDG_DATA_HOME", "/dev/null", 1);
    setenv("XDG_CONFIG_HOME", "/dev/null", 1);
    return Catch::Session().run(argc, argv);
}
