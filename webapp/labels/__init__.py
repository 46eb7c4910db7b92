"""Where a log lies in its well, and what a geologist says the rock there is."""
