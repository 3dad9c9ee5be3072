orrery_add_plugin(transform-focus)
