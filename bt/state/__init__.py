"""What agents and teams hold between ticks: plain data, the same on both engines."""
