"""Balance by measurement: many matches, played fairly, to compare or to tune trees."""
