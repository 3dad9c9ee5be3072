orrery_add_plugin(transform-invert)
