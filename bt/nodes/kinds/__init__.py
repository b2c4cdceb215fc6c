"""What a node does. Each node has exactly one kind."""
