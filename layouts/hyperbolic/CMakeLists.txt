orrery_add_plugin(layout-hyperbolic)
