orrery_add_plugin(transform-relabel)
