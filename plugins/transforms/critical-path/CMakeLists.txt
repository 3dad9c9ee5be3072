orrery_add_plugin(transform-critical-path)
