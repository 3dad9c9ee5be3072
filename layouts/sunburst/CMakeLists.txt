orrery_add_plugin(layout-sunburst)
