"""Well tests: the page of one interpreted flow period, and an engineer's refits of it."""
