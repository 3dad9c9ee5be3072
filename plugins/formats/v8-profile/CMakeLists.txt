# No plugin: the decoding of V8's profiles, which the chrome and cpuprofile formats share.
add_library(orrery-v8-profile STATIC call_tree.cpp profile_node.cpp)
target_include_directories(orrery-v8-profile PUBLIC ..)
target_link_libraries(orrery-v8-profile PUBLIC Orrery::sdk)
target_precompile_headers(orrery-v8-profile REUSE_FROM orrery-pch)
set_target_properties(orrery-v8-profile PROPERTIES CXX_VISIBILITY_PRESET hidden)
