orrery_add_plugin(transform-collapse-recursion)
