find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
orrery_add_plugin(format-pprof)
target_include_directories(format-pprof SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
