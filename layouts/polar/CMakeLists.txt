orrery_add_plugin(layout-polar)
