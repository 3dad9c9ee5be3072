orrery_add_plugin(transform-causal)
