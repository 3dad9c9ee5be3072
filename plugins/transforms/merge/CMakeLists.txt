orrery_add_plugin(transform-merge)
