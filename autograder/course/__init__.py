"""A course folder: its settings, notebooks, handouts and gradebook."""
