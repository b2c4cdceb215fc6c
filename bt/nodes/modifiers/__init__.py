"""What any node may have besides its kind."""
